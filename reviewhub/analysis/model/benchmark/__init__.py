"""Measures a model against changes whose defects are known."""
