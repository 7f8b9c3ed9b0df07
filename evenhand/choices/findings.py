"""What a report says of many people's runs, before it is drawn."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from evenhand.choices import sentences
from evenhand.choices.contrasts import (
    MOST_CONDITIONS,
    Difference,
    between_conditions,
    between_twins,
    caveats_of,
    differences,
    over_all_levels,
)
from evenhand.choices.crowd import Crowd
from evenhand.choices.entries import Entry, grouped
from evenhand.reports.estimates import SIGNIFICANT
from game.metrics import TIE
from game.scores import Score
from levels.userfiles.wording import counted
from recorder.log import HUMAN

_MOST_LEVELS = 12
_MOST_APART = 6  # conditions


@dataclass(frozen=True)
class Findings:
    crowd: Crowd
    scripts: list[Entry]
    """Those beside people's runs. They are plotted and listed, but not counted."""
    conditions: list[Difference]
    twins: list[Difference]
    """Both have the clearest first."""
    caveats: list[str]
    size: str

    @property
    def apart(self) -> list[str]:
        """The conditions that are shown apart. With too many, none is."""
        return list(self.crowd.conditions) if 1 < len(self.crowd.conditions) <= _MOST_APART else []

    @property
    def typed(self) -> Mapping[str | None, Crowd]:
        """The conditions that have types. If some types reach across conditions, it is everybody, under None."""
        parts: dict[str | None, Crowd] = {
            name: part for name, part in self.crowd.conditions.items() if name in self.apart and part.types
        }
        return parts if sum(len(part.types) for part in parts.values()) == len(self.crowd.types) else {None: self.crowd}

    @property
    def most_chosen(self) -> list[str]:
        """In each of two conditions, or on each of two levels, or else on the level with the most runs."""
        tallies = list(self.crowd.tallies.values())
        if len(tallies) == 1 and len(parts := tallies[0].by_condition()) == 2 and all(parts):
            return [sentences.most_chosen(tally, f"In {name}") for name, tally in parts.items()]
        if len(tallies) > 2:
            tallies = [max(tallies, key=lambda tally: len(tally.entries))]
        return [sentences.most_chosen(tally) for tally in tallies]

    @property
    def headline(self) -> str:
        """Each line is a paragraph. A clear difference comes first."""
        said = [" ".join(self.most_chosen)]
        if self.crowd.types:
            said.append(sentences.commonest_types(self.typed, self.crowd.misfits))
        clear = [verdict for _, verdict, found in self.tests if found[0].test.p_holm < SIGNIFICANT]
        return "\n".join([*clear, *said, *(verdict for _, verdict, _ in self.tests if verdict not in clear), self.size])

    @property
    def tests(self) -> list[tuple[str, str, list[Difference]]]:
        """Of the conditions and of the twins: the question, the answer, and what it rests on."""
        tests = []
        if found := self.conditions:
            tests.append(("Do the conditions differ?", sentences.verdict("the conditions", found), found))
        if found := self.twins:
            names = {tally.name: f"on “{sentences.title(tally)}”" for tally in self.crowd.tallies.values()}
            tests.append(("Do the twins differ?", sentences.verdict("the twin levels", found, names), found))
        return tests


def findings_of(
    entries: list[Entry], metrics: Sequence[str], seed: int, principles: Mapping[str, Score] | None, by: str | None
) -> Findings:
    levels = sorted(grouped(entries, lambda entry: entry.level).values(), key=len, reverse=True)
    counting, scripts, caveats = list[Entry](), list[Entry](), list[str]()
    for some in levels[:_MOST_LEVELS]:
        mixed = by != "provider" and any(entry.provider == HUMAN for entry in some)
        for entry in some:
            (scripts if mixed and entry.provider != HUMAN and entry.columns is None else counting).append(entry)
    if levels[_MOST_LEVELS:]:
        caveats.append(f"The report is about only the {_MOST_LEVELS} levels with the most runs.")
    if scripts:
        caveats.append(f"People are counted. Scripts ({counted(len(scripts), 'run')}) are only plotted and listed.")
    if by == "level":  # every report is split by level, and compares twins
        counting = [replace(entry, condition="") for entry in counting]
    crowd, conditions = Crowd(counting, principles), []
    if (count := len(crowd.conditions.keys() - {""})) > MOST_CONDITIONS:
        caveats.append(f"There are {count:,} conditions. The report tests {MOST_CONDITIONS} at most, so it tests none.")
    elif count > 1:
        conditions = differences(between_conditions(crowd), metrics, seed=seed)
        if not conditions and (conditions := over_all_levels(crowd, metrics or ("mean", "min", "gc"), seed)):
            caveats.append(
                "The conditions played different levels. A difference may come from the levels, not the people."
            )
    tested = set(map(_subject, conditions))  # where the conditions are the twins, the two tests are one
    twins = [each for each in differences(between_twins(crowd), metrics, seed=seed) if _subject(each) not in tested]
    conditions, twins = _clearest_first(conditions), _clearest_first(twins)
    caveats += [*crowd.caveats, *crowd.doubts, *crowd.type_doubts, *caveats_of(crowd, conditions + twins)]
    return Findings(crowd, scripts, conditions, twins, caveats, sentences.size(entries, len(levels)))


def _subject(each: Difference) -> Hashable:
    return frozenset(tally.level for tally in each.tallies), each.test.participants_a + each.test.participants_b


def _clearest_first(found: Iterable[Difference]) -> list[Difference]:
    """It leaves out a group of one receiver, whose row would repeat the receiver's, and what moves with the story."""

    def repeats(each: Difference) -> bool:
        groups = [f"group:{receiver.group}" for tally in each.tallies[:1] for receiver in tally.level.receivers]
        return groups.count(each.test.metric) == 1

    def order(each: Difference) -> tuple[float, float, float]:
        size = abs(each.test.difference) if sentences.is_a_share(each.test.metric) else 0
        return each.test.p_holm, each.test.p, -round(size / TIE)

    return sorted((each for each in found if not repeats(each) and not each.moves_with_the_story), key=order)
