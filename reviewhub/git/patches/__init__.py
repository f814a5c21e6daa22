"""Patch files as people save them: `reading` takes one apart, and `applying` rebuilds its files."""
