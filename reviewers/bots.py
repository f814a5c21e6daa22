"""Recognises automation, coding agents included. A first name alone never makes anyone a bot."""

import re

# These are ordinary accounts to GitHub, or lack the "[bot]" in their no-reply address.
_HANDLES = frozenset({"copilot", "cursoragent", "openhands-agent"})
_ADDRESSES = frozenset(
    {
        "action@github.com",
        "actions@github.com",
        "aider@aider.chat",
        "amp@ampcode.com",
        "bot@renovateapp.com",
        "claude@anthropic.com",
        "codex@openai.com",
        "copilot@github.com",
        "cursoragent@cursor.com",
        "github-bot@pyup.io",
        "noreply@aider.chat",
        "noreply@anthropic.com",
        "noreply@openai.com",
        "noreply@opencode.ai",
        "openhands@all-hands.dev",
    }
)
_PRODUCT_NAME = re.compile(
    r"(openai )?codex|(github )?copilot|cursor( agent)?|devin ai|gemini cli|openhands"
    r"|claude (code|(opus|sonnet|haiku) \d.*)",
    re.IGNORECASE,
)


def is_bot_handle(handle: str) -> bool:
    return handle.endswith("[bot]") or handle.lower() in _HANDLES


def is_bot_signature(name: str, email: str) -> bool:
    return name.endswith("[bot]") or email.lower() in _ADDRESSES or bool(_PRODUCT_NAME.fullmatch(name))
