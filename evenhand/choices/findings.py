"""What a report says of many people's runs, before it is drawn."""

from collections.abc import Iterable, Mapping, Sequence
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
            said.append(sentences.commonest_type(self.crowd.type_stances))
        verdicts = (
            [(self.conditions[0], sentences.verdict("the conditions", self.conditions))] if self.conditions else []
        )
        verdicts += [(self.twins[0], self.on_twins(self.twins))] if self.twins else []
        clear = [text for clearest, text in verdicts if clearest.test.p_holm < SIGNIFICANT]
        return "\n".join([*clear, *said, *(text for _, text in verdicts if text not in clear), self.size])

    def on_twins(self, found: Sequence[Difference]) -> str:
        names = {tally.name: f"on “{sentences.title(tally)}”" for tally in self.crowd.tallies.values()}
        return sentences.verdict("the twin levels", found, names)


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
    twins = differences(between_twins(crowd), metrics, seed=seed)
    caveats += [
        *crowd.caveats,
        *crowd.doubts,
        *crowd.type_doubts,
        *caveats_of(crowd, conditions),
        *caveats_of(Crowd([]), twins),
    ]
    # Where the conditions are the twins, the two tests are one.
    tested = {
        (frozenset(t.level for t in d.tallies), d.test.participants_a + d.test.participants_b) for d in conditions
    }
    twins = [
        each
        for each in twins
        if (frozenset(t.level for t in each.tallies), each.test.participants_a + each.test.participants_b) not in tested
    ]
    size = sentences.size(entries, len(levels))
    return Findings(
        crowd, scripts, _clearest_first(conditions), _clearest_first(twins), list(dict.fromkeys(caveats)), size
    )


def _clearest_first(found: Iterable[Difference]) -> list[Difference]:
    """A group of one receiver is left out: its row would repeat the receiver's."""

    def repeats(each: Difference) -> bool:
        groups = [f"group:{receiver.group}" for tally in each.tallies[:1] for receiver in tally.level.receivers]
        return groups.count(each.test.metric) == 1

    def order(each: Difference) -> tuple[float, float, float]:
        size = abs(each.test.difference) if sentences.is_a_share(each.test.metric) else 0
        return each.test.p_holm, each.test.p, -round(size / TIE)

    return sorted((each for each in found if not repeats(each)), key=order)
