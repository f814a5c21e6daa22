"""Gives new pull requests their first reviewer, where an admin has asked for that."""
