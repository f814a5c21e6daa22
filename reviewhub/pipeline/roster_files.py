"""Keeps a roster in step with files in the repository."""
