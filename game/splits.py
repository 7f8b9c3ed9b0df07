"""The ways to give out resources, where swapping two equal resources does not make a new way."""

import functools
import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from game.metrics import Floats

Indices: TypeAlias = NDArray[np.integer[Any]]


class Splits:
    """A grid with an axis for each heap of equal resources. Along it lie the ways to split that heap among the owners.

    A split is a row with each resource's owner. Within a heap, the owners come in rising order.
    """

    def __init__(self, heaps: Sequence[list[int]], owners: int) -> None:
        self._heaps, self.owners, self.resources = heaps, owners, sum(map(len, heaps))
        self.shape = tuple(math.comb(len(heap) + owners - 1, len(heap)) for heap in heaps)
        self.count = math.prod(self.shape)

    def numbered(self, numbers: Indices) -> Indices:
        """(splits, resources): the splits at these places of the flattened grid."""
        found = np.empty((self.resources, len(numbers)), np.uint8)
        for heap, ways in zip(self._heaps[::-1], self.shape[::-1], strict=True):
            numbers, places = np.divmod(numbers, ways)
            found[heap] = self._ways(len(heap), places)
        return found.T

    def cells(self, splits: Indices) -> tuple[Indices, ...]:
        """Where splits lie in the grid, as an index. Their owners may come in any order."""
        if len(self._heaps) == self.resources:
            return tuple(splits.T)
        return tuple(
            _terms(self.owners, len(heap))[np.arange(len(heap)), np.sort(splits[..., heap])].sum(-1)
            for heap in self._heaps
        )

    def worth_to(self, owner: int, worths: Sequence[float]) -> Floats:
        """The grid of what that owner's bundle is worth to them."""
        gifts = [worths[heap[0]] * (ways == owner).sum(0) for heap, ways in zip(self._heaps, self._axes, strict=True)]
        grid: Floats = functools.reduce(np.add.outer, gifts)
        return grid

    @functools.cached_property
    def _axes(self) -> list[Indices]:
        return [self._ways(len(heap), np.arange(ways)) for heap, ways in zip(self._heaps, self.shape, strict=True)]

    def _ways(self, size: int, places: Indices) -> Indices:
        """(resources, places): the owners of a heap, at these places along its axis."""
        owners, terms = np.empty((size, len(places)), np.uint8), _terms(self.owners, size)
        for resource in range(size - 1, 0, -1):
            owners[resource] = np.searchsorted(terms[resource], places, "right") - 1
            places = places - terms[resource].take(owners[resource])
        owners[0] = places
        return owners


@functools.lru_cache(maxsize=64)
def _terms(owners: int, size: int) -> Indices:
    """(resources, owners). By the combinatorial number system, a way's place is the sum of a term for each resource."""
    return np.array([[math.comb(owner + i, i + 1) for owner in range(owners)] for i in range(size)], np.int64)
