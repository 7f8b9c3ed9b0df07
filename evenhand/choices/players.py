"""Who is who among hand-ins, and which of their runs count."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Literal

from evenhand.choices.entries import Entry, grouped
from levels.userfiles.reading import folded
from levels.userfiles.wording import counted, in_words

Attempt = Literal["first", "last", "all"]


def told_apart(entries: list[Entry]) -> list[Entry]:
    """Fill in `person`. One name is one person, unless two folders have different runs for the same attempt."""
    entries, persons = _counted_by_trial(entries), dict[int, str | None]()
    for namesakes in _grouped((entry for entry in entries if entry.player), lambda entry: folded(entry.player or "")):
        people = _people(namesakes, 0)
        steps = zip(*(entry.folder for entry in namesakes), strict=False)
        shared = len(list(takewhile(lambda names: len(set(names)) == 1, steps)))
        places = [own[0].folder[shared:] or own[0].folder[-1:] for own in people]
        if len({place[:1] for place in places}) == len(places):
            places = [place[:1] for place in places]
        for own, place in zip(people, places, strict=True):
            name = f"{own[0].player} ({'/'.join(place)})" if people[1:] else own[0].player
            persons |= dict.fromkeys(map(id, own), name)
    return [replace(entry, person=persons.get(id(entry))) for entry in entries]


def without_zipped_copies(entries: list[Entry]) -> tuple[list[Entry], list[str]]:
    """People often hand in a folder and a zip file of it."""
    copies = [copy for same in _grouped(entries, _run) for copy in _ranked(same)[1:] if copy.zipped]
    warnings = [
        f"A zip file repeats {counted(len(own), 'log')} from elsewhere. Each counts once. See {own[0].path}."
        for own in _grouped(copies, lambda entry: entry.folder)
    ]
    dropped = set(map(id, copies))
    return [entry for entry in entries if id(entry) not in dropped], warnings


def once_each(entries: list[Entry]) -> list[Entry]:
    return [_ranked(same)[0] for same in _grouped(entries, _run)]


def one_attempt(entries: list[Entry], attempt: Attempt) -> tuple[list[Entry], list[str]]:
    """Keep each person's first or last attempt, and every run that has no player.

    Different runs with one attempt number may come from people with the same name, so all of those are kept.
    """
    if attempt == "all":
        return entries, []
    kept = {id(entry) for entry in entries if not entry.person}
    for own in _grouped(once_each([entry for entry in entries if entry.person]), _task):
        people = 0
        for same in _grouped(sorted(own, key=_number, reverse=attempt == "last"), _number):
            if len(same) > people:
                people = len(same)
                kept.update(map(id, same))
    chosen = [entry for entry in entries if id(entry) in kept]
    shown = {entry.run for entry in chosen}
    warnings = [
        f"No run of {own[0].who} in the folder of {_place(own[0])} counts, because another folder holds their "
        f"{attempt} attempts. If these are two people, score that folder apart."
        for own in _grouped(entries, lambda entry: (entry.person, entry.folder))
        if not any(entry.run in shown for entry in own)
    ]
    return chosen, warnings


def one_each(entries: Sequence[Entry], attempt: Attempt) -> list[Entry]:
    """`one_attempt`, where each name is known to be one person. Runs with the same attempt number go by their order."""
    if attempt == "all":
        return list(entries)
    place = 0 if attempt == "first" else -1
    kept = {id(sorted(own, key=_number)[place]) for own in _grouped(entries, _task)}
    return [entry for entry in entries if id(entry) in kept or not entry.person]


def oddities(entries: list[Entry]) -> list[str]:
    warnings = [
        f"{_place(same[0])} and {_place(copy)} are duplicates." for same in _grouped(entries, _run) for copy in same[1:]
    ]
    people = [entry for entry in once_each(entries) if entry.person]
    for namesakes in _grouped(people, lambda entry: folded(entry.player or "")):
        if len(persons := list(dict.fromkeys(entry.who for entry in namesakes))) > 1:
            warnings.append(f"{len(persons)} players have the same name. They are shown as {in_words(persons)}.")
    warnings += [
        f"{in_words([_place(entry) for entry in same])} are different runs with the same player, level and attempt. "
        "If they are different people's, give each person a folder."
        for same in _grouped(people, lambda entry: (entry.person, _slot(entry)))
        if same[1:]
    ]
    for namesakes in _grouped((same[0] for same in _grouped(entries, lambda e: e.level)), lambda e: e.level.name):
        if namesakes[1:]:
            where = ", ".join(map(_place, namesakes))
            warnings.append(
                f"{len(namesakes)} different levels have the name {namesakes[0].level.name!r}: see {where}."
            )
    return warnings


def _counted_by_trial(entries: list[Entry]) -> list[Entry]:
    """Before release 0.3, a study called every run attempt 1. Its trials say which came first."""
    attempts: dict[int, int] = {}
    in_studies = (entry for entry in entries if entry.trial and not entry.experiment)
    for own in _grouped(in_studies, lambda entry: (entry.folder, entry.player, entry.level)):
        trials = sorted({entry.trial or 0 for entry in own})
        attempts |= {id(entry): 1 + trials.index(entry.trial or 0) for entry in own if entry.attempt == 1}
    return [replace(entry, attempt=attempts[id(entry)]) if id(entry) in attempts else entry for entry in entries]


def _people(namesakes: list[Entry], depth: int) -> list[list[Entry]]:
    """Go down the folders until nobody has an attempt twice. Folders that share a run are one person's."""
    clash = max(Counter(map(_slot, once_each(namesakes))).values()) > 1
    if not clash or all(len(entry.folder) <= depth for entry in namesakes):
        return [namesakes]
    people: list[list[Entry]] = []
    for own in _grouped(namesakes, lambda entry: entry.folder[depth : depth + 1]):
        runs = set(map(_run, own))
        if earlier := next((person for person in people if not runs.isdisjoint(map(_run, person))), None):
            earlier += own
        else:
            people.append(own)
    return [person for own in people for person in _people(own, depth + 1)]


def _grouped(entries: Iterable[Entry], key: Callable[[Entry], Hashable]) -> list[list[Entry]]:
    return list(grouped(entries, key).values())


def _ranked(copies: list[Entry]) -> list[Entry]:
    """The one to keep comes first."""
    return sorted(copies, key=lambda entry: (not entry.answer, entry.zipped))


def _run(entry: Entry) -> bytes:
    return entry.run


def _number(entry: Entry) -> int:
    return entry.attempt or 0


def _task(entry: Entry) -> Hashable:
    return entry.person, entry.level, entry.condition


def _slot(entry: Entry) -> Hashable:
    """One player has one run for each of these. An experiment counts attempts by itself."""
    return entry.level, entry.experiment, entry.attempt


def _place(entry: Entry) -> str:
    return entry.path or entry.who
