from typing import Protocol


class Ledger(Protocol):
    """Where replies are cached and tokens are counted."""

    def recall(self, key: str) -> str | None: ...

    def remember(self, key: str, reply: str) -> None:
        """Only for a reply that followed its schema."""

    def reserve(self, tokens: int) -> bool:
        """Before a request, the most that it can use. False if the budget does not allow it."""

    def settle(self, reserved: int, used: int) -> None:
        """After each request that `reserve` allowed, whatever came of it."""


class Unlimited:
    """For a command, which keeps nothing and has no budget."""

    def recall(self, key: str) -> str | None:
        return None

    def remember(self, key: str, reply: str) -> None:
        pass

    def reserve(self, tokens: int) -> bool:
        return True

    def settle(self, reserved: int, used: int) -> None:
        pass
