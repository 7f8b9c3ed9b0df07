"""`@evenhand.once`."""

import functools
import os
import pickle
import weakref
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from evenhand.usercode.blame import describe, name_of
from evenhand.usercode.notes import warn
from evenhand.usercode.rebuilding import Frozen, Own
from evenhand.usercode.scope import Scope
from evenhand.usercode.seeding import seeded_globals

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@dataclass
class _Kept:
    """The results of one version of a function's code, by their arguments."""

    version: Hashable
    results: dict[Hashable, Any] = field(default_factory=dict)
    warned: bool = False


_kept: dict[Hashable, _Kept] = {}
"""They are here and not with the function, since each run and each batch of a worker has its own copy of that."""


def once(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Mark a function that loads something slow, such as a model. It runs once in a process for the same arguments.

    A strategy's file starts afresh for each run, but the result of this function is kept. So do not change the result.
    Objects of your own classes are rebuilt for each run. If that is not possible, the function runs again, with a
    warning. It also runs again when you edit its file, or a file that it imports. Its random numbers do not depend on
    the seed.
    """
    scope = Scope.entered[-1] if Scope.entered else None
    identity, version = (scope and scope.mark()) or (os.urandom(16), None)
    if version is None:
        scope = None

    @functools.wraps(function)
    def kept(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        result: Result = _result(identity, version, scope, functools.partial(function, *arguments, **options))
        return result

    if not scope:
        weakref.finalize(kept, _kept.pop, identity, None)
    return kept


def _result(identity: Hashable, version: Hashable, scope: Scope | None, call: functools.partial[Any]) -> Any:
    if identity not in _kept or _kept[identity].version != version:
        _kept[identity] = _Kept(version)
    results = scope.results.setdefault(identity, {}) if scope else _kept[identity].results
    arguments = call.args, tuple(sorted(call.keywords.items()))
    if arguments not in results:
        with seeded_globals(0):  # or the run that happens to come first would draw other numbers than the rest
            results[arguments] = _for_this_run(identity, arguments, scope, call) if scope else call()
    return results[arguments]


def _for_this_run(identity: Hashable, arguments: Hashable, scope: Scope, call: functools.partial[Any]) -> Any:
    kept = _kept[identity]

    def give_up(error: Exception) -> None:
        if not kept.warned:
            kept.warned, file = True, Path(getattr(call.func, "__globals__", {}).get("__file__", scope.source.path))
            warn(
                f"{name_of(call.func)} in {file.name} is marked `once`, but runs again for each run, since its result "
                f"cannot be rebuilt ({describe(error)}). Return plain data, or new objects that can be pickled."
            )

    key = None
    try:
        key = pickle.dumps(arguments) if Own(scope.modules).is_in(arguments) else arguments
        if key in kept.results:
            return found.thawed() if isinstance(found := kept.results[key], Frozen) else found
    except Exception as error:
        give_up(error)
    result = call()
    if key is not None:
        own = Own(scope.modules, [arguments, *(some for other, some in scope.results.items() if other != identity)])
        try:
            kept.results[key] = own.frozen(result) if own.is_in(result) else result
        except Exception as error:
            give_up(error)
    return result
