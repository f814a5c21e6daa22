"""Ranks people for a change. Plain values in and out: nothing here needs Django or a database."""
