"""`@evenhand.metric`."""

import functools
import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple, TypeVar, overload

from levels.userfiles.errors import InputError, brief

Function = TypeVar("Function", bound=Callable[..., Any])

_MARKS = "_evenhand_metric"


class Marks(NamedTuple):
    lower_is_better: bool = False
    costly: bool = False
    end_state: bool = False


@overload
def metric(function: Function, /) -> Function: ...
@overload
def metric(
    *, lower_is_better: bool = False, costly: bool = False, end_state: bool = False
) -> Callable[[Function], Function]: ...
def metric(
    function: Any = None, /, *, lower_is_better: bool = False, costly: bool = False, end_state: bool = False
) -> Any:
    """Say more about your own metric, as in `@evenhand.metric(lower_is_better=True)`.

    A `costly` metric is called once for each run that you ask for, and only `best` searches by it.

    An `end_state` metric depends only on who got what and on the final satisfactions, and treats equal resources
    alike. That lets `best` skip the order of the deliveries.
    """
    marks = Marks(lower_is_better, costly, end_state)
    for name, value in marks._asdict().items():
        if not isinstance(value, bool):
            raise InputError(f"{name} should be True or False, not {brief(value)}.")

    def mark(function: Any) -> Any:
        if not callable(function):
            raise InputError("`metric` takes its options by name, as in @evenhand.metric(lower_is_better=True).")
        marked = functools.update_wrapper(_copy(function), function)
        setattr(marked, _MARKS, marks)
        return marked

    return mark if function is None else mark(function)


def marks_of(function: Callable[..., Any]) -> Marks:
    while isinstance(function, functools.partial) and not hasattr(function, _MARKS):
        function = function.func
    marks = getattr(function, _MARKS, None) or getattr(type(function).__call__, _MARKS, None)
    return marks if isinstance(marks, Marks) else Marks()


def _copy(function: Any) -> Any:
    """So that marking leaves the original as it is."""
    if not inspect.isfunction(function):
        return functools.partial(function)
    copy = FunctionType(function.__code__, function.__globals__, None, function.__defaults__, function.__closure__)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy
