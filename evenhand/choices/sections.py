"""The sections of the report: the types, each level with its twins, and the tests."""

from collections import Counter, UserString
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from evenhand.choices import plots, sentences
from evenhand.choices.contrasts import Difference
from evenhand.choices.findings import Findings
from evenhand.choices.plots import Series
from evenhand.choices.score_sections import scores_section
from evenhand.choices.tallies import Stance, Tally, Twins
from evenhand.reports.cells import figure, p_value, percent, span
from evenhand.reports.drawing import colour_of
from evenhand.reports.estimates import Share
from evenhand.reports.page import Bar, Column, Gallery, Plot, Section, Table, cut_short
from evenhand.tables import Row
from game.allocation import Allocation
from game.scores import Score
from game.view.allocations import picture_of
from levels.userfiles.wording import counted, in_words

_MOST_DRAWN = 6  # allocations
_MOST_STANCES = 12
_LEAST_PUBLISHED = 0.05  # the share for which an allocation is drawn although nobody here chose it
_MOST_OPEN = 2  # levels, with their twins. Of more, only the one with the most runs is not folded
_MOST_OPEN_ROWS = 4
_GREYS = "#7d8c88", "#c3ccc9", "#4d5957"
_NOTHING = "(gave nothing)"
_UNITS = (
    "The tests compare averages. A receiver's share is of all the value that there was to give. Differences between "
    "shares are in percentage points."
)
_METHOD = (
    "The test shuffles people between the two sides, 9,999 times or more. p is the share of the shuffles with so clear "
    "a difference. Holm's p allows for the number of tests, and the intervals do not. Use the plain p only for a "
    "comparison that you planned before you saw the data. Two kinds of test are counted but not listed: a group of "
    "one receiver, and a principle that asks for other allocations on each twin."
)
_TYPES = (
    "A person's type is the principle that they were nearest to on most of their levels, among the principles that "
    "those levels share. Principles that fit equally well are named together."
)


class _Part(NamedTuple):
    """The people of one bar."""

    name: str
    colour: str
    size: int
    stances: Sequence[Stance]

    @property
    def legend(self) -> str:
        return f"{self.name} (n = {self.size:,})"


def sections_of(findings: Findings, metrics: Sequence[Score]) -> list[Section]:
    crowd = findings.crowd
    sections = [_types(findings)] if crowd.types else []
    largest = max(crowd.families, key=lambda family: sum(len(tally.entries) for tally in family))
    for family in crowd.families:
        section = _levels(findings, family, metrics)
        if crowd.families[_MOST_OPEN:] and family is not largest:
            rest = replace(section, title="The allocations, and more", paragraphs=section.paragraphs[: len(family)])
            section = Section(section.title, section.paragraphs[len(family) :], folded=[rest])
        sections.append(section)
    sections += (_tests(*test) for test in findings.tests)
    if limits := [caveat for caveat in findings.caveats if caveat not in crowd.type_doubts]:
        sections.append(Section("Limits of these results", notes=limits))
    return sections


def _part(findings: Findings, condition: str | None, size: int, stances: Sequence[Stance]) -> _Part:
    """The condition is None for everybody together."""
    if condition is None:
        return _Part("these runs", colour_of(0), size, stances)
    return _Part(condition or sentences.NO_CONDITION, colour_of(findings.apart.index(condition)), size, stances)


def _parts(findings: Findings, tally: Tally) -> list[tuple[_Part, Tally]]:
    parts = tally.by_condition().items() if findings.apart else [(None, tally)]
    return [(_part(findings, name, len(some.entries), some.stances), some) for name, some in parts]


def _types(findings: Findings) -> Section:
    crowd = findings.crowd
    parts = [_part(findings, name, len(some.types), some.type_stances) for name, some in findings.typed.items()]
    followed: list[Row] = [
        {"principle": name, "offered": share.of, "followed": share.count} | _share_cells(share)
        for name, share in crowd.followed.items()
    ]
    tables = [
        Table("The types, as numbers", _stance_rows(parts), folded=True),
        Table("In how many runs each principle was followed exactly", followed, folded=True),
    ]
    misfits = f" ({crowd.misfits.count:,} of {crowd.misfits.of:,} are nearer to another principle)"
    plot = _stance_plot(
        "principles over all levels", "Types" + misfits * bool(crowd.misfits.count), "The share of each type", parts
    )
    return Section("Types", [_TYPES], crowd.type_doubts, plots=[plot], tables=tables)


def _levels(findings: Findings, family: Sequence[Tally], metrics: Sequence[Score]) -> Section:
    """One level, or twins side by side. The first paragraphs are the stories, one for each level."""
    crowd, titles = findings.crowd, [sentences.title(tally) for tally in family]
    twins = [pair for pair in crowd.twins if any(pair.a is tally for tally in family)]
    paragraphs = [_story(tally, named=bool(twins)) for tally in family]
    paragraphs += [text for text in map(sentences.most_chosen, family) if text not in findings.most_chosen]
    paragraphs += map(sentences.changed_minds, twins)
    drawn, tables, folded = [], [table for pair in twins for table in _changes(pair)], []
    for tally, title in zip(family, titles, strict=True):
        parts, on = _parts(findings, tally), f" on “{title}”" if twins else ""
        if tally.principles:
            bars, caption = [part for part, _ in parts], "The share who are nearest to each principle"
            drawn.append(_stance_plot(f"principles on {tally.name}", title, caption, bars))
            tables.append(Table(f"The principles{on}, as numbers", _stance_rows(bars), folded=True))
        tables.append(cut_short(f"Every allocation{on}", _allocation_rows(parts)))
        reasons: list[Row] = [
            {"who": entry.who, "reason": entry.answer, "who got what": str(entry.allocation)}
            | ({"condition": entry.condition} if crowd.conditions.keys() - {""} else {})
            for entry in tally.reasons
        ]
        tables.append(cut_short(f"{counted(len(reasons), 'reason')}{on}", reasons))
        scripts = [entry for entry in findings.scripts if entry.level == tally.level]
        folded.append(scores_section(f"Scores{on}", tally, scripts, metrics, crowd))
    return Section(
        in_words(titles), paragraphs, plots=drawn, tables=tables, gallery=_gallery(findings, family), folded=folded
    )


def _story(tally: Tally, *, named: bool) -> str:
    level = tally.level
    story = (
        level.description
        or f"It has {counted(len(level.receivers), 'receiver')} and {counted(len(level.resources), 'resource')}."
    )
    return f"{sentences.title(tally)}: {story}" if named else story


def _gallery(findings: Findings, family: Sequence[Tally]) -> Gallery:
    runs = Counter[Allocation]()
    for tally in family:
        runs.update({each.allocation: len(each.entries) for each in tally.chosen})
    # Each bar's own commonest allocation is drawn, also if its condition is small.
    tops = {one.chosen[0].allocation for tally in family for _, one in [(None, tally), *_parts(findings, tally)]}
    most = _MOST_DRAWN if len(family[0].level.receivers) <= _MOST_DRAWN else _MOST_DRAWN // 2  # many need several lines
    drawn = [one for place, (one, _) in enumerate(runs.most_common()) if place < most or one in tops]
    named = [each for tally in family for each in tally.named if each.follows]
    named += [e for tally in family for e in tally.named if any(s >= _LEAST_PUBLISHED for _, s in e.published)]
    drawn = list(dict.fromkeys([*drawn, *(each.allocation for each in named)]))[: max(len(drawn), most + 1)]
    headings, columns, figures = [], [], []
    for tally in family:
        chosen, title = [tally.of(allocation) for allocation in drawn], sentences.title(tally)
        series = [
            Series(part.legend, part.colour, [some.of(one).share for one in drawn])
            for part, some in _parts(findings, tally)
        ]
        series += [
            Series(f"published: {sample.who}", grey, [sample.shares.get(one) for one in drawn])
            for sample, grey in zip(tally.published, _GREYS, strict=False)
        ]
        labels = [each.follows or "" for each in chosen]
        headings.append(Column(title if family[1:] else "", [Bar(one.name, None, one.colour) for one in series]))
        columns.append([Column(label, [_bar(one, row) for one in series]) for row, label in enumerate(labels)])
        figures.append(plots.allocations(title, [each.allocation for each in chosen], labels, series))
    caption = ["The bar under a receiver is their satisfaction afterwards, if nothing decays."]
    if any(tally.principles for tally in family):
        caption.append("The principle that an allocation follows is named under its shares.")
    if others := [count for allocation, count in runs.items() if allocation not in drawn]:
        caption.append(f"Not drawn: {counted(len(others), 'more allocation')}, from {counted(sum(others), 'run')}.")
    if sources := list(dict.fromkeys(sample.source for tally in family for sample in tally.published)):
        caption.append(f"Published figures: {'; '.join(sources)}.")
    rows = [(picture_of(one, 350, compact=True).svg(), beside) for one, *beside in zip(drawn, *columns, strict=True)]
    return Gallery(headings, rows, " ".join(caption), figures)


def _bar(series: Series, row: int) -> Bar:
    share = series.shares[row]
    return Bar(series.name, share.value if isinstance(share, Share) else share, series.colour)


def _changes(twins: Twins) -> list[Table]:
    rows: list[Row] = [
        {f"on {sentences.title(twins.a)}": str(change.before), f"but on {sentences.title(twins.b)}": str(change.after)}
        | {"people": len(change.pairs), "who": in_words([entry.participant for entry, _ in change.pairs], 12)}
        for change in twins.changes
    ]
    return _top_of("The commonest changes of mind", "Every change of mind", rows)


def _top_of(top: str, whole: str, rows: Sequence[Row], also: Collection[int] = ()) -> list[Table]:
    """The first few rows with those at the places `also`, and all of them folded."""
    if len(rows) <= _MOST_OPEN_ROWS:
        return [Table(whole, rows)]
    return [Table(top, [rows[place] for place in sorted({*range(_MOST_OPEN_ROWS - 1), *also})]), cut_short(whole, rows)]


def _stance_plot(name: str, title: str, caption: str, parts: Sequence[_Part]) -> Plot:
    people = Counter[str | None]()
    for part in parts:
        people.update({stance.label: stance.share.count for stance in part.stances})
    in_ties = {part for label, count in people.items() if label and count for part in label.split(" | ")}
    labels = [label for label, count in people.most_common() if count or label not in in_ties]
    caption += ", with its 95% interval." + f" These are the {_MOST_STANCES} commonest." * bool(labels[_MOST_STANCES:])
    labels, series = labels[:_MOST_STANCES], []
    for part in parts:
        shares = {stance.label: stance.share for stance in part.stances}
        series.append(Series(part.legend, part.colour, [shares.get(label, Share(0, part.size)) for label in labels]))
    return plots.principles(name, title, caption, [label or _NOTHING for label in labels], series)


def _stance_rows(parts: Sequence[_Part]) -> list[Row]:
    return [
        {"principle": stance.label or _NOTHING, **({"condition": part.name} if parts[1:] else {})}
        | {"people": stance.share.count, "exactly": stance.exactly}
        | _share_cells(stance.share)
        for part in parts
        for stance in part.stances
    ]


def _allocation_rows(parts: Sequence[tuple[_Part, Tally]]) -> list[Row]:
    return [
        {"who got what": str(each.allocation), **({"condition": part.name} if parts[1:] else {})}
        | {"runs": len(each.entries)}
        | _share_cells(each.share)
        | ({"principle": sentences.principle(each.nearest)} if tally.principles else {})
        for part, tally in parts
        for each in tally.chosen
    ]


def _share_cells(share: Share) -> Row:
    return {"share": UserString(percent(share.value)), "95% interval": span(share.low, share.high, ".0%")}


def _tests(title: str, verdict: str, found: Sequence[Difference]) -> Section:
    """The clearest come first. Each level's clearest is shown, so that one level cannot hide another."""
    one_pair = len({(each.test.a, each.test.b) for each in found}) == 1
    first_on = {each.level: place for place, each in reversed(list(enumerate(found)))}
    rows: list[Row] = []
    for each in found:
        test = each.test
        a, b = (UserString(sentences.amount(test.metric, mean)) for mean in (test.c_a, test.c_b))
        scale, form = (100, "z.1f") if sentences.is_a_share(test.metric) else (1, "z.3f")
        difference, low, high = (None if x is None else scale * x for x in (test.difference, test.low, test.high))
        rows.append(
            {"what": sentences.measure(test.metric) + (f", on {each.level}" if len(first_on) > 1 else "")}
            | ({f"in {test.a}": a, f"in {test.b}": b} if one_pair else {"a": test.a, "b": test.b, "in a": a, "in b": b})
            | {"difference": figure(difference, form), "95% interval": span(low, high, form)}
            | {"p": p_value(test.p), "p, Holm": p_value(test.p_holm)}
        )
    tables = _top_of("The clearest differences", "Every test", rows, first_on.values())
    return Section(title, [verdict, _UNITS], tables=tables, folded=[Section("How the test works", [_METHOD])])
