"""The pages about the whole installation."""
