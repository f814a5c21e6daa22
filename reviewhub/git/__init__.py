"""Mirrors, diffs and blobs. The only package that runs git."""
