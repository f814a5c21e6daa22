"""Signing in: one-use links and API tokens."""
