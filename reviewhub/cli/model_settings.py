"""The model that the commands ask. There is no default: code goes only where its owner sends it."""

from reviewhub import environment
from reviewhub.clients.model import LEAST_CONTEXT_TOKENS, Endpoint, check_url
from reviewhub.errors import BadInput


def endpoint_from_environment() -> Endpoint:
    url, model = environment.text("REVIEWHUB_MODEL_URL"), environment.text("REVIEWHUB_MODEL_NAME")
    if not (url and model):
        raise BadInput(
            "Set REVIEWHUB_MODEL_URL to an OpenAI-compatible endpoint, such as http://127.0.0.1:8001/v1, "
            "and REVIEWHUB_MODEL_NAME to a model that it serves."
        )
    try:
        url = check_url(url)
    except BadInput as error:
        raise BadInput(f"REVIEWHUB_MODEL_URL: {error}") from None
    bounds = {
        name: environment.number(f"REVIEWHUB_MODEL_{name.upper()}", getattr(Endpoint, name))
        for name in ("context_tokens", "timeout_seconds", "run_seconds", "most_parts")
    }
    if bounds["context_tokens"] < LEAST_CONTEXT_TOKENS:
        raise BadInput(f"REVIEWHUB_MODEL_CONTEXT_TOKENS must be at least {LEAST_CONTEXT_TOKENS}.")
    return Endpoint(url=url, model=model, key=environment.secret("REVIEWHUB_MODEL_KEY"), **bounds)
