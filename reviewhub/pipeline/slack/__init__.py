"""Words messages for Slack, and sends them."""
