"""Arranges what a pull request's page shows, one module for each part of it."""
