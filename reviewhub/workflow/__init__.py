"""Whose turn it is, who may do what, and the actions that people take."""
