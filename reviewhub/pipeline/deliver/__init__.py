"""Writes to GitHub: what people did here, and what we keep in step."""
