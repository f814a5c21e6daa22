"""Rosters, people, areas and the ranking of reviewers."""
