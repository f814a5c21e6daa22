class Refused(Exception):
    """An action did not happen and changed nothing. The message says why."""


class NotAllowed(Refused):
    pass


class Outdated(Refused):
    """The pull request has moved on since the person looked."""


class Invalid(Refused):
    pass


class Missing(Refused):
    pass


def forbid(reason: str | None) -> None:
    if reason:
        raise NotAllowed(reason)
