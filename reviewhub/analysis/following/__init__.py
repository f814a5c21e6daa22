"""Follows findings from one head of a change to the next."""
