"""Reads GitHub. The only package that uses PyGithub."""
