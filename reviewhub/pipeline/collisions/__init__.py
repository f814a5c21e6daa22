"""Finds the pull requests that conflict with each other, or break imports together."""
