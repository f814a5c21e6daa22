"""Decides what goes to which Slack channel, and when. `pipeline.slack` words and sends it."""
