"""Two habits of CPython that cost a Django process much of its time."""

import atexit
import gc
from collections.abc import Callable
from types import FunctionType
from typing import TypeVar

_FunctionT = TypeVar("_FunctionT", bound=Callable[..., object])
_FRAME_SLOTS = 2**15  # Just too many for a block of 256 kB, so it gets 512 kB and half of that stays free.


def collect_less_garbage() -> None:
    """What importing makes lasts to the end, and searching it is a tenth of the start-up."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # Python would search it all again on the way out.


def with_room_for_calls(function: _FunctionT) -> _FunctionT:
    """Frames live in blocks of 16 kB, and each call across a block's end maps and unmaps the next.

    A loop at that depth then takes a third longer. One huge frame gets a block that holds all below it.
    """
    assert isinstance(function, FunctionType)
    function.__code__ = function.__code__.replace(co_stacksize=_FRAME_SLOTS)
    return function
