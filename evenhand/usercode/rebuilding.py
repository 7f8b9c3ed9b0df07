"""Carrying a result from one run to the next, although each run has new modules, and so new classes.

The parts of it that lead to the user's classes or functions are pickled, and rebuilt for each run. All other parts,
such as arrays, tables and connections, are shared as they are.
"""

import enum
import gc
import importlib
import io
import pickle
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from types import CellType, CodeType, FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

_PLAIN = {type(None), bool, int, float, complex, str, bytes}
_CONTAINERS = {tuple, list, dict, set, frozenset}
_MOST_ATTRIBUTES = 1_000


class Frozen(NamedTuple):
    pickled: bytes
    shared: Sequence[Any]

    def thawed(self) -> Any:
        """The result, with the classes and functions of the modules that are imported now."""
        shared = self.shared

        class Thawing(pickle.Unpickler):
            def persistent_load(self, place: int) -> object:
                """A dict may be an object's state, which `__setstate__` is free to use up."""
                part = shared[place]
                return dict(part) if type(part) is dict and len(part) < _MOST_ATTRIBUTES else part

        return Thawing(io.BytesIO(self.pickled)).load()


class Own:
    """What belongs to one run. `modules` are the user's, by name. `others` are further things that it has made."""

    def __init__(self, modules: Mapping[str, ModuleType], others: Sequence[object] = ()) -> None:
        self._modules, self._others = modules, others
        self._free: dict[int, object] = {}
        """By id, what is known to lead to nothing of the run's."""

    def is_in(self, thing: object) -> bool:
        seen: dict[int, object] = {}
        if any(map(self._is_own, self._parts([thing], seen))):
            return True
        self._free |= seen
        return False

    def frozen(self, thing: object) -> Frozen:
        """It raises an exception if `thing` cannot be rebuilt."""
        own, file, shared = self, io.BytesIO(), list[object]()

        class Freezing(pickle.Pickler):
            def persistent_id(self, part: object) -> int | None:
                if type(part) in _PLAIN or own.is_in(part):
                    return None
                shared.append(part)
                return len(shared) - 1

            def reducer_override(self, part: Any) -> Any:
                return own._reduced(part)

        Freezing(file, pickle.HIGHEST_PROTOCOL).dump(thing)
        return Frozen(file.getvalue(), shared)

    def _reduced(self, part: Any) -> Any:
        """What pickle does not find by its name is copied. But a copy would not be the next run's own constant."""
        if isinstance(part, ModuleType):
            return importlib.import_module, (part.__name__,)
        is_local = "<" in getattr(part, "__qualname__", "") if type(part) is FunctionType else None
        if is_local is False or isinstance(part, type | enum.Enum) or not self._is_own(part):
            return NotImplemented
        if id(part) in self._constants:
            raise pickle.PicklingError(f"it holds a {type(part).__name__} that was made outside the function")
        if is_local and part.__globals__.get("__name__") in self._modules:
            held = [cell.cell_contents for cell in part.__closure__ or ()]
            makings = part.__code__, part.__globals__["__name__"], part.__defaults__, part.__kwdefaults__, held
            return _function, makings, vars(part) or None
        return NotImplemented

    def _is_own(self, thing: Any) -> bool:
        """Whether it is one of the modules, their class or function, an instance of such a class, or a sentinel."""
        kind = type(thing)  # `isinstance` would wake a library's lazy stand-in
        if kind is object:
            return any(thing is value for value in self._globals)
        if kind is FunctionType:
            return thing.__module__ in self._modules or thing.__globals__.get("__name__") in self._modules
        if kind is ModuleType:
            return thing in self._modules.values()
        return getattr(thing if issubclass(kind, type) else kind, "__module__", None) in self._modules

    @cached_property
    def _globals(self) -> list[object]:
        """With the attributes of the user's classes."""
        values = [value for module in self._modules.values() for key, value in vars(module).items() if key[:2] != "__"]
        classes = [value for value in values if issubclass(type(value), type) and self._is_own(value)]
        return [*values, *(value for one in classes for value in vars(one).values())]

    @cached_property
    def _constants(self) -> set[int]:
        return set(map(id, self._parts([*self._globals, *self._others], {})))

    def _parts(self, things: Sequence[object], seen: dict[int, object]) -> Iterator[object]:
        """The objects that the things hold, the nearest first. It does not go on into code, classes or modules."""
        layer: list[Any] = list(things)
        while layer:
            new = {id(part): part for part in layer if type(part) not in _PLAIN}
            new = {key: part for key, part in new.items() if key not in seen and key not in self._free}
            seen |= new
            layer = gc.get_referents(*(part for part in new.values() if type(part) in _CONTAINERS))
            for part in (part for part in new.values() if type(part) not in _CONTAINERS):
                yield part
                layer += self._held_by(part)

    def _held_by(self, part: Any) -> list[object]:
        kind = type(part)
        if kind is FunctionType:
            return [] if self._is_own(part) else [part.__closure__, part.__defaults__]
        if issubclass(kind, np.ndarray):  # the collector does not see into an array
            return list(np.asarray(part).ravel().tolist()) if part.dtype.hasobject else []
        return [] if issubclass(kind, type | ModuleType | CodeType | FrameType) else gc.get_referents(part)


def _function(code: CodeType, module: str, defaults: Any, keyword_defaults: Any, held: list[object]) -> FunctionType:
    """A lambda or an inner function, with the globals that its module has now."""
    function = FunctionType(code, vars(importlib.import_module(module)), None, defaults, tuple(map(CellType, held)))
    function.__kwdefaults__ = keyword_defaults
    return function
