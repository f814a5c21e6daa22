"""Reads a source, and stores what it says as facts."""
