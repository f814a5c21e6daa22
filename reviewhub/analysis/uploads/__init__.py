"""Reads the SARIF that other tools write, and sets their results against a diff."""
