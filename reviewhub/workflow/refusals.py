from http import HTTPStatus


class Refused(Exception):
    """An action did not happen and changed nothing. The message says why."""

    status: HTTPStatus


class Unidentified(Refused):
    status = HTTPStatus.UNAUTHORIZED


class NotAllowed(Refused):
    status = HTTPStatus.FORBIDDEN


class Missing(Refused):
    status = HTTPStatus.NOT_FOUND


class Outdated(Refused):
    """The pull request has moved on since the person looked."""

    status = HTTPStatus.CONFLICT


class Invalid(Refused):
    status = HTTPStatus.UNPROCESSABLE_ENTITY


def forbid(reason: str | None) -> None:
    if reason:
        raise NotAllowed(reason)
