"""A model behind an OpenAI-compatible endpoint."""

from reviewhub.clients.model.chat import Client, Prompt, Reply, check_endpoint
from reviewhub.clients.model.endpoint import LEAST_CONTEXT_TOKENS, Endpoint, check_url
from reviewhub.clients.model.errors import ModelError

__all__ = [
    "LEAST_CONTEXT_TOKENS",
    "Client",
    "Endpoint",
    "ModelError",
    "Prompt",
    "Reply",
    "check_endpoint",
    "check_url",
]
