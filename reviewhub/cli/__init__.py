"""The `reviewhub` command."""
