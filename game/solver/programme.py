"""An integer programme, and one call of the solver. Its limit is in nodes and never in time, so results repeat."""

import ctypes
import math
import os
import re
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from game.bundles import Ints
from game.metrics import Floats

TOLERANCE = 1e-6
"""A score is proved the best if none can be better by this much."""

_ONE_AT_A_TIME = threading.Lock()


class Answer(NamedTuple):
    values: Floats | None
    """Of the variables, in the best solution found. They may be slightly off, so check what is made of them."""
    bound: float
    """No solution gains more. Minus infinity proves that there is none."""
    is_finished: bool = False

    def whole(self, variables: Ints) -> Ints:
        assert self.values is not None
        return self.values[variables].round().astype(np.int64)


class Programme:
    """Variables that are 0 or more, linear limits on them, and a sum to make as great as possible."""

    def __init__(self) -> None:
        self._variables: list[Floats] = []
        self._limits: list[Floats] = []
        self._entries: list[Floats] = []

    def variables(self, most: ArrayLike, *, gain: ArrayLike = 0, whole: ArrayLike = True) -> Ints:
        """New variables in the shape of `most`, as their indices."""
        return _appended(self._variables, most, gain, whole)

    def limit(self, *terms: tuple[Ints, ArrayLike], least: ArrayLike = -np.inf, most: ArrayLike = np.inf) -> None:
        """A term is variables and their factors, (limits, summands). Each limit holds for the sum of its row in all."""
        parts = [np.broadcast_arrays(*term) for term in terms]
        rows = _appended(self._limits, np.broadcast_to(least, len(parts[0][0])), most)
        for variables, factors in parts:
            used = np.nonzero(factors)
            _appended(self._entries, rows[used[0]], variables[used], factors[used])

    def solve(self, nodes: int, *, any_will_do: bool = False, presolve: bool = True) -> Answer:
        from scipy.optimize import milp  # most commands never need SciPy
        from scipy.sparse import csc_array

        (most, gain, whole), limits, (rows, columns, factors) = map(
            np.hstack, (self._variables, self._limits, self._entries)
        )
        matrix = csc_array((factors, (rows.astype(np.int32), columns.astype(np.int32))), (limits.shape[1], len(most)))
        options = {"node_limit": nodes, "mip_rel_gap": 1e9 if any_will_do else 0, "presolve": presolve}
        call = partial(milp, -gain, integrality=whole, bounds=(0, most), constraints=(matrix, *limits), options=options)
        with _ONE_AT_A_TIME, _kept_quiet():
            found = _interruptibly(call)
        if found.x is None:
            return Answer(None, -math.inf if is_infeasible(found) else math.inf)
        return Answer(found.x, -found.mip_dual_bound, found.success)


def is_infeasible(result: Any) -> bool:
    """SciPy gives the same status to a programme that the solver refuses, and that proves nothing."""
    return bool(result.status == 2 and "infeasible" in result.message)


def _appended(blocks: list[Floats], *fields: ArrayLike) -> Ints:
    start, arrays = sum(block.shape[1] for block in blocks), np.broadcast_arrays(*fields)
    blocks.append(np.array([array.ravel() for array in arrays], float))
    return np.arange(start, start + arrays[0].size).reshape(arrays[0].shape)


def _interruptibly(call: Callable[[], Any]) -> Any:
    """The solver does not look for Ctrl-C. So it gets a thread that the process need not wait for."""
    from concurrent.futures import Future

    outcome: Future[Any] = Future()

    def work() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return outcome.result()


@contextmanager
def _kept_quiet() -> Iterator[None]:
    """The solver's C++ code prints stray lines on standard output. What other threads print there is passed on."""
    with tempfile.TemporaryFile() as caught, os.fdopen(os.dup(1), "wb") as output:
        os.dup2(caught.fileno(), 1)
        try:
            yield
        finally:
            ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)
            os.dup2(output.fileno(), 1)
            caught.seek(0)
            output.write(re.sub(rb"Highs\w*::.*\n", b"", caught.read()))
