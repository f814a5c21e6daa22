from collections import OrderedDict
from threading import Lock
from typing import Generic, TypeVar

T = TypeVar("T")

MOST_ENTRIES = 2_000  # However light an entry is, keeping it takes a kilobyte or two.


class Recent(Generic[T]):
    """A cache that drops what was used longest ago once its entries weigh more than `capacity`.

    It always keeps the newest one.
    """

    def __init__(self, capacity: int) -> None:
        self._lock = Lock()
        self._capacity = self._room = capacity
        self._entries: OrderedDict[str, tuple[T, int]] = OrderedDict()

    def get(self, key: str) -> T | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: str, value: T, weight: int) -> None:
        with self._lock:
            if key not in self._entries:
                self._entries[key] = value, weight
                self._room -= weight
            while len(self._entries) > (1 if self._room < 0 else MOST_ENTRIES):
                _, (_, freed) = self._entries.popitem(last=False)
                self._room += freed

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._room = self._capacity
