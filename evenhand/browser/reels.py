"""Clips and replays that are already filmed. A class asks for the same ones again and again, often at once."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from typing import Generic, TypeVar

Reel = TypeVar("Reel")


class Reels(Generic[Reel]):
    """It keeps the `most` that were used last."""

    def __init__(self, most: int) -> None:
        self._most, self._lock = most, threading.Lock()
        self._kept: OrderedDict[Hashable, Reel] = OrderedDict()

    def get(self, key: Hashable, film: Callable[[], Reel], turn: AbstractContextManager[object]) -> Reel:
        """Only a new reel waits for its `turn`. If somebody else films it meanwhile, it is not filmed again."""
        if (reel := self._find(key)) is not None:
            return reel
        with turn:
            if (reel := self._find(key)) is not None:
                return reel
            reel = film()
            with self._lock:
                self._kept[key] = reel
                if len(self._kept) > self._most:
                    self._kept.popitem(last=False)
        return reel

    def _find(self, key: Hashable) -> Reel | None:
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
            return self._kept.get(key)
