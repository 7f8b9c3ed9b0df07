"""Votes, as arrays."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from evenhand.tables import Row

Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

CHOICES = ("left", "right", "both-fair", "both-unfair")
ANSWERS = (*CHOICES, "tie")
"""A study offers the CHOICES. Other people's votes may also be a tie."""
LEFT, RIGHT, BOTH_FAIR, BOTH_UNFAIR, TIED = range(5)
TOTAL = "total"


class Vote(NamedTuple):
    left: str
    right: str
    choice: str
    participant: str = ""
    level: str = ""
    family: str = ""
    """Levels of one family are too alike for one to test what was learned on another."""
    condition: str = ""


@dataclass(frozen=True, eq=False)
class Votes:
    """Each array has an entry per vote: an index into `ids`, ANSWERS, `levels` or `conditions`, or a number that alike
    ones share.
    """

    ids: Sequence[str]
    levels: Sequence[str]
    """The name "" stands for no level."""
    conditions: Sequence[str]
    """The values of whichever column the votes are split by. Here too, "" stands for none."""
    left: Ints
    right: Ints
    choice: Ints
    participant: Ints
    level: Ints
    family: Ints
    condition: Ints
    named: bool
    """Whether the votes say who cast them."""
    simulated: bool

    @classmethod
    def of(cls, votes: Iterable[Vote], *, simulated: bool = False) -> Self:
        columns = list(zip(*votes, strict=True)) or [()] * len(Vote._fields)
        return cls.of_columns(*columns, simulated=simulated)

    @classmethod
    def of_columns(cls, *columns: Sequence[str], counts: Sequence[int] | int = 1, simulated: bool = False) -> Self:
        """A column for each field of a Vote, and how many such votes each row stands for.

        A vote without a participant counts as somebody's only vote.
        The votes are sorted, so that no seeded result depends on the order in which they came.
        """
        left, right, choice, participant, level, family, condition = columns
        ids, items = _numbered([*left, *right])
        levels, level_numbers = _numbered(level, _by_number)
        names, people = _numbered(participant)
        conditions, arms = _numbered(condition, _by_number)
        answers = _numbered([*ANSWERS, *choice], ANSWERS.index)[1][len(ANSWERS) :]
        families = _numbered([kin or name for kin, name in zip(family, level, strict=True)])[1]
        arrays = np.array([arms, items[: len(left)], items[len(left) :], answers, people, level_numbers, families])
        order = np.lexsort(arrays)
        order = order.repeat(counts if isinstance(counts, int) else np.array(counts)[order])
        arms, lefts, rights, answers, people, level_numbers, families = arrays[:, order]
        if "" in names:
            people = np.where(people, people, len(names) + np.arange(len(people)))
        return cls(
            ids,
            levels,
            conditions,
            lefts,
            rights,
            answers,
            people,
            level_numbers,
            families,
            arms,
            any(names),
            simulated,
        )

    def __len__(self) -> int:
        return len(self.choice)

    def __getitem__(self, which: Mask | Ints) -> Self:
        arrays = {name: column[which] for name, column in vars(self).items() if isinstance(column, np.ndarray)}
        return replace(self, **arrays)  # type: ignore[arg-type]

    def by_condition(self) -> dict[str, Ints]:
        """Where each condition's votes stand."""
        places = zip(self.conditions, members(self.condition, len(self.conditions)), strict=True)
        return {name: which for name, which in places if name}

    def without_other_items(self) -> Self:
        """With only the ids that these votes name."""
        items, (left, right) = np.unique([self.left, self.right], return_inverse=True)
        return replace(self, ids=[self.ids[item] for item in items], left=left, right=right)

    def rows(self, records: Iterable[object]) -> list[Row]:
        """Results from simulated votes say so in every row."""
        mark = {"simulated": True} if self.simulated else {}
        return [vars(record) | mark for record in records]

    @property
    def people(self) -> int:
        return len(np.unique(self.participant))

    @property
    def clear(self) -> Mask:
        """Where one of the two was called fairer."""
        return self.choice <= RIGHT

    @property
    def winner(self) -> Ints:
        return np.where(self.choice == LEFT, self.left, self.right)

    @property
    def loser(self) -> Ints:
        return np.where(self.choice == LEFT, self.right, self.left)


def _numbered(keys: Sequence[str], order: Callable[[str], Any] | None = None) -> tuple[list[str], Ints]:
    """The distinct keys, sorted, and each key's index among them."""
    index = {key: number for number, key in enumerate(sorted(dict.fromkeys(keys), key=order))}
    return list(index), np.fromiter(map(index.__getitem__, keys), np.intp, len(keys))


def _by_number(name: str) -> tuple[str, str]:
    """So that level 2 comes before level 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name


def members(groups: Ints, count: int) -> list[Ints]:
    """For each of `count` groups, the indices at which it stands."""
    return np.split(np.argsort(groups, kind="stable"), np.bincount(groups, minlength=count).cumsum())[:count]
