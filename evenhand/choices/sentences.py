"""What a report says in words. Each sentence is made from the records that fill its tables."""

import re
from collections.abc import Mapping, Sequence

from evenhand.choices.contrasts import Difference
from evenhand.choices.crowd import Crowd
from evenhand.choices.entries import Entry
from evenhand.choices.tallies import Tally, Twins
from evenhand.reports.cells import holm_in_words, percent
from evenhand.reports.estimates import SIGNIFICANT, Share
from game.allocation import Allocation
from game.principles import Nearest
from levels.level import title_of
from levels.userfiles.wording import counted, in_words
from recorder.log import HUMAN

NO_CONDITION = "no condition"
_LONGEST = 90  # letters of an allocation in a sentence
_SHARES = {"share": "{}'s share", "group": "the share of the group {}", "follows": "the share who follow “{}”"}


def title(tally: Tally) -> str:
    return title_of(tally.level) + tally.name.removeprefix(tally.level.name)


def size(entries: Sequence[Entry], levels: int) -> str:
    players = {entry.person for entry in entries if entry.person}
    runs = f"{counted(len(entries), 'run')} of {counted(levels, 'level')}"
    return f"In all: {runs}, by {counted(len(players), 'player')}." if players else f"In all: {runs}."


def most_chosen(tally: Tally, where: str = "") -> str:
    """`where` starts the sentence, as in "In control". By default it names the level."""
    where = where or f"On “{title(tally)}”"
    first, noun = tally.chosen[0], _noun(tally)
    gave = _gave(first.allocation)
    if first.follows and first.nearest:
        gave += f", which follows {_quoted(first.nearest.names)}"
    if len(tally.entries) == 1:
        return f"{where}, the only run {gave}."
    if len(first.entries) == 1:
        return f"{where}, no two of the {len(tally.entries):,} {noun} made the same allocation."
    if tied := [each for each in tally.chosen[1:] if len(each.entries) == len(first.entries)]:
        each = f"{1 + len(tied):,} were each chosen by {_of(first.share)} {noun}"
        return f"{where}, no allocation was the commonest: {each}."
    if first.share.count == first.share.of:
        return f"{where}, all {first.share.of:,} {noun} {gave}."
    if first.share.value > 0.5:
        return f"{where}, most {noun} ({_of(first.share)}) {gave}."
    return f"{where}, the largest group ({_of(first.share)} {noun}) {gave}."


def commonest_types(parts: Mapping[str | None, Crowd], misfits: Share) -> str:
    """`parts` are the conditions, or everybody under None."""
    said = []
    for name, part in parts.items():
        most = max(stance.share.count for stance in part.type_stances)
        first, *tied = top = [stance for stance in part.type_stances if stance.share.count == most]
        where = "" if name is None else f" in {name or NO_CONDITION}"
        labels = _quoted([stance.label or "" for stance in top])
        said.append(f"{'a tie of ' * bool(tied)}{labels}{where} ({_of(first.share)}{' each' * bool(tied)})")
    doubt = f" But {_of(misfits)} were nearer to a principle that only some levels offer." if misfits.count else ""
    return f"Over several levels, the commonest type was {', and '.join(said)}.{doubt}"


def changed_minds(twins: Twins) -> str:
    both = f"both “{title(twins.a)}” and “{title(twins.b)}”"
    if not twins.pairs:
        return f"Nobody played {both}."
    return f"Of the {twins.changed.of:,} who played {both}, {twins.changed.count:,} chose differently on the two."


def verdict(who: str, found: Sequence[Difference], names: dict[str, str] | None = None) -> str:
    """`who` is compared, as in "the conditions". `found` has the clearest first. `names` puts the sides into words."""
    clearest, test = found[0], found[0].test
    p = holm_in_words(test.p_holm)
    if test.p_holm >= SIGNIFICANT:
        despite = ", once the number of tests is allowed for" if test.p < SIGNIFICANT else ""
        return f"There is no clear difference between {who}{despite} (the lowest {p})."
    a, b = ((names or {}).get(side, f"in {side}") for side in (test.a, test.b))
    where = f"on “{title(clearest.tallies[0])}”, " if len(clearest.tallies) == 1 else ""
    if not clearest.tallies:
        who += ", which played different levels,"
    means = f"{amount(test.metric, test.c_a)} {a} and {amount(test.metric, test.c_b)} {b}"
    return f"{who[0].upper()}{who[1:]} differ: {where}{measure(test.metric)} was {means} ({p})."


def measure(key: str) -> str:
    kind, _, name = key.partition(":")
    return _SHARES[kind].format(name) if is_a_share(key) else f"the average of the score {key}"


def is_a_share(key: str) -> bool:
    return key.startswith(tuple(f"{kind}:" for kind in _SHARES))


def amount(key: str, mean: float) -> str:
    return percent(mean) if is_a_share(key) else f"{mean:z.3f}"


def principle(nearest: Nearest | None) -> str:
    if not nearest:
        return ""
    return nearest.label if nearest.follows else f"near: {nearest.label}"


def _quoted(names: Sequence[str]) -> str:
    return in_words([f"“{name}”" for name in names])


def _of(share: Share) -> str:
    return f"{share.count:,} of {share.of:,}"


def _noun(tally: Tally) -> str:
    people = {entry.participant for entry in tally.entries if entry.provider == HUMAN}
    return "people" if len(people) == len(tally.entries) else "runs"


def _gave(allocation: Allocation) -> str:
    if allocation.is_empty:
        return "gave nothing"
    gifts = [f"{_bundle(allocation, name)} to {name}" for name, bundle in allocation.bundles.items() if bundle]
    if len(gifts) > 6 or len(", ".join(gifts)) > _LONGEST:
        return "made the same allocation"
    return f"gave {in_words(gifts)}"


def _bundle(allocation: Allocation, receiver: str) -> str:
    """As its drawing shows it: there, a ball with no name of its own has only its value."""
    level, bundle = allocation.level, allocation.bundles[receiver]
    if len(allocation.counts) == 1 < len(level.resources):
        return str(len(bundle))
    if not level.tastes_differ and all(re.fullmatch(r"ball-\d+", one.name) and not one.kind for one in bundle):
        return " + ".join(f"{resource.value:g}" for resource in bundle)
    return allocation.text_of(receiver)
