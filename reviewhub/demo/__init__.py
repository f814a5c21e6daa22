"""A sample project of our own, for trying ReviewHub with no network."""
