from collections import OrderedDict
from typing import Generic, TypeVar

T = TypeVar("T")


class Recent(Generic[T]):
    """A cache that drops what was used longest ago once its entries weigh more than `capacity`."""

    def __init__(self, capacity: int) -> None:
        self._room = capacity
        self._entries: OrderedDict[str, tuple[T, int]] = OrderedDict()

    def get(self, key: str) -> T | None:
        if (entry := self._entries.pop(key, None)) is None:
            return None
        self._entries[key] = entry
        return entry[0]

    def put(self, key: str, value: T, weight: int) -> None:
        if key not in self._entries:
            self._entries[key] = value, weight
            self._room -= weight
        while self._room < 0:
            _, (_, freed) = self._entries.popitem(last=False)
            self._room += freed
