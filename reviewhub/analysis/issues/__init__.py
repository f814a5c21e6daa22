"""Reads an issue's text: its errors, the files that it names, and which other issues it is like."""
