"""A level's answers, checked against its receivers and resources: its principles, and what real people chose."""

import functools
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from frozendict import frozendict

from levels.parts import Receiver, Resource
from levels.schema import LevelKeys, PublishedKeys
from levels.stock import Stock
from levels.userfiles.errors import InputError

Gives: TypeAlias = Mapping[str, str]
"""A bundle for each receiver who gets something."""

_MOST_SHARE = 1.02  # published shares are rounded


def answers_of(
    given: LevelKeys, raw: Mapping[str, Any], receivers: Sequence[Receiver], resources: Sequence[Resource]
) -> dict[str, Any]:
    """The fields `principles` and `published`.

    `dataclasses.replace` hands over another level's answers, which are frozen. If such answers do not fit the
    variant, it goes without them. Answers that the user wrote must fit.
    """
    stock = functools.cache(lambda: Stock(receivers, resources))

    def read(gives: Mapping[str, object], place: str) -> tuple[Gives, object]:
        """The allocation as it is kept, and in a form that is equal for equal allocations."""
        try:
            owners = stock().owners(gives)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        bundles = {r.name: stock().text(k for k in owners if owners[k] == index) for index, r in enumerate(receivers)}
        counts = Counter((stock().heap_of[resource], owner) for resource, owner in owners.items())
        return frozendict({name: text for name, text in bundles.items() if text}), frozenset(counts.items())

    def principles() -> Mapping[str, Any]:
        return frozendict(
            (name, answer if isinstance(answer, str) else tuple(read(one, f"principles, {name}")[0] for one in answer))
            for name, answer in given.principles.items()
        )

    def sample(number: int, keys: PublishedKeys) -> Mapping[str, Any]:
        choices: dict[object, Mapping[str, Any]] = {}
        for count, choice in enumerate(keys.choices, 1):
            gives, same = read(choice.gives, place := f"published #{number}, choices #{count}")
            if same in choices:
                raise InputError(f"{place}: this allocation is listed twice. Add up its shares.")
            choices[same] = frozendict(gives=gives, share=choice.share)
        if (total := sum(choice.share for choice in keys.choices)) > _MOST_SHARE:
            raise InputError(f"published #{number}: the shares add up to {total:.3g}. They can be 1 at most.")
        return frozendict(who=keys.who, source=keys.source, choices=tuple(choices.values()))

    def published() -> tuple[Mapping[str, Any], ...]:
        return tuple(sample(number, keys) for number, keys in enumerate(given.published, 1))

    samples = raw.get("published", ())
    return {
        "principles": _fitting(principles, frozendict(), handed_over=isinstance(raw.get("principles"), frozendict)),
        "published": _fitting(published, (), handed_over=all(isinstance(one, frozendict) for one in samples)),
    }


def _fitting(answers: Callable[[], object], none: object, *, handed_over: bool) -> object:
    try:
        return answers()
    except InputError:
        if handed_over:
            return none
        raise
