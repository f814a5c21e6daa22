"""What can go wrong with a webhook, in words, and what trying again would do."""

import re
from enum import Enum, auto
from http import HTTPStatus

from reviewhub.clients.posting import Answer, Trouble

USUAL_PAUSE_SECONDS = 60
LONGEST_PAUSE_SECONDS = 86_400

_CODE = re.compile(r"[a-z_]{1,40}")
_REVOKED = "The webhook has been removed or switched off in Slack"
_NO_WORKSPACE = "The Slack workspace is gone or switched off"
_FORBIDDEN = "The workspace does not let this webhook post there"
_DEAD_ENDS = {
    "no_service": _REVOKED,
    "no_service_id": _REVOKED,
    "no_active_hooks": _REVOKED,
    "invalid_token": _REVOKED,
    "no_team": _NO_WORKSPACE,
    "team_disabled": _NO_WORKSPACE,
    "action_prohibited": _FORBIDDEN,
    "posting_to_general_channel_denied": _FORBIDDEN,
    "channel_is_archived": "The channel has been archived",
    "channel_not_found": "The channel no longer exists",
    "user_not_found": "The person whom the webhook writes to is gone",
}


class Outlook(Enum):
    PASSING = auto()  # It did not arrive, and may next time.
    LIMITED = auto()  # It did not arrive, and Slack says how long to wait.
    UNSURE = auto()  # It may have arrived, so sending it again may show it twice.
    BAD_MESSAGE = auto()  # This message will never be taken.
    DEAD_WEBHOOK = auto()  # No message will.


class SlackError(Exception):
    """The message is written for people, and never holds the webhook's address."""

    def __init__(self, message: str, outlook: Outlook, *, retry_after: int = 0) -> None:
        super().__init__(message)
        self.outlook, self.retry_after = outlook, retry_after


def for_trouble(trouble: Trouble) -> SlackError:
    match trouble:
        case Trouble.UNREACHABLE:
            return SlackError("Slack could not be reached.", Outlook.PASSING)
        case Trouble.INSECURE:
            return SlackError("No secure connection to Slack could be made.", Outlook.PASSING)
        case Trouble.REDIRECTED:
            return SlackError("The address redirects, so it is no webhook.", Outlook.DEAD_WEBHOOK)
        case Trouble.TIMED_OUT:
            return SlackError("Slack did not answer in time.", Outlook.UNSURE)
        case Trouble.BROKE_OFF | Trouble.TOO_LARGE:
            return SlackError("Slack's answer could not be read.", Outlook.UNSURE)


def for_answer(answer: Answer) -> SlackError:
    """Of the body only a code is kept: an error page may repeat the address."""
    status, code = answer.status, answer.body.decode(errors="replace").strip()
    said = f"(`{code}`)" if _CODE.fullmatch(code) else f"(HTTP {status})"
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        pause = _seconds(answer.headers.get("Retry-After", "").strip())
        return SlackError(f"Slack asked for a pause of {pause:,} s.", Outlook.LIMITED, retry_after=pause)
    if code in _DEAD_ENDS:
        return SlackError(f"{_DEAD_ENDS[code]} {said}.", Outlook.DEAD_WEBHOOK)
    if status == HTTPStatus.GATEWAY_TIMEOUT:
        return for_trouble(Trouble.TIMED_OUT)
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.REQUEST_TIMEOUT:
        return SlackError(f"Slack failed {said}.", Outlook.PASSING)
    if status in (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE):
        return SlackError(f"Slack refused the message {said}.", Outlook.BAD_MESSAGE)
    if status < HTTPStatus.MULTIPLE_CHOICES:
        return SlackError(f"The answer was not Slack's `ok` {said}.", Outlook.UNSURE)
    return SlackError(f"The address takes no messages {said}.", Outlook.DEAD_WEBHOOK)


def _seconds(header: str) -> int:
    is_number = re.fullmatch(r"[0-9]{1,20}", header)
    return min(int(header), LONGEST_PAUSE_SECONDS) if is_number else USUAL_PAUSE_SECONDS
