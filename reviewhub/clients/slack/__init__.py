"""Slack's incoming webhooks."""

from reviewhub.clients.slack.errors import Outlook, SlackError
from reviewhub.clients.slack.messages import Block, Line, Message, Span, Style
from reviewhub.clients.slack.payloads import fitted
from reviewhub.clients.slack.webhooks import TIMEOUT_SECONDS, check_url, send

__all__ = [
    "TIMEOUT_SECONDS",
    "Block",
    "Line",
    "Message",
    "Outlook",
    "SlackError",
    "Span",
    "Style",
    "check_url",
    "fitted",
    "send",
]
