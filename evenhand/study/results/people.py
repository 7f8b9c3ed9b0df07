"""The parts of a study's report that are about its participants: who they were, and what they answered and wrote."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from statistics import fmean, median, stdev
from typing import NamedTuple

import numpy as np

from evenhand.choices.entries import grouped
from evenhand.preferences import plots
from evenhand.preferences.contrast import Contrast, contrasts
from evenhand.reports.cells import figure, holm_in_words, percent
from evenhand.reports.estimates import SIGNIFICANT, estimate_of
from evenhand.reports.page import Plot, Section, Table
from evenhand.study.records import Participant
from evenhand.study.results.cells import clearest, condition_in_words, contrast_tables
from evenhand.study.results.findings import Findings, places_to_compare
from evenhand.study.settings import Question
from evenhand.tables import Row
from game.metrics import Floats
from levels.userfiles.wording import counted

Answers = Mapping[str, Sequence[str | int]]
"""By condition."""

_EVERYBODY = "everybody"
_METHOD = (
    "The conditions are compared by shuffling the participants between them. Holm's p is corrected for all the tests "
    "in this section."
)


class Ratings(NamedTuple):
    sections: list[Section]
    """One, or none if nobody answered."""
    verdict: str
    """Whether the conditions answered differently. Empty if there are none to compare."""


def participants(findings: Findings) -> Section:
    if findings.simulation is not None:
        return Section("Participants", ["None: the votes are simulated, so there are no demographics or comments."])
    everybody, people = findings.participants, _counted_in(findings)
    failed = sum(person.status == "failed-check" for person in everybody)
    did = "played" if not findings.study.pairs else "voted or played" if findings.runs else "cast the votes"
    text = (
        f"Of {len(everybody):,} who consented, {len(people):,} {did} in this report, and the tables describe "
        f"those. Excluded: {sum(person.excluded for person in everybody):,}."
    )
    if failed or findings.study.settings.hat_check:
        text += f" Failed the hat check: {failed:,}."
    questions = [question for question in findings.study.settings.questions if not _is_an_outcome(question)]
    return Section("Participants", [text], tables=[_table(each, _answers(each, people)) for each in questions])


def ratings(findings: Findings, seed: int) -> Ratings:
    people, tables, drawn = _counted_in(findings), [], []
    numbers, shares = dict[str, Floats](), dict[str, Floats]()
    for question in filter(_is_an_outcome, findings.study.settings.questions):
        if not (answers := _answers(question, people)):
            continue
        tables.append(_table(question, answers))
        given = [person.answers.get(question.name) for person in people]
        if rated := _numbers(answers):
            numbers[question.name] = np.array(given, dtype=float)
        elif question.choices:
            shares |= {f"{question.name}: {choice}": chose for choice, chose in who_chose(question.choices, given)}
        if rated and question.scale:
            drawn.append(_plot(question, question.scale, rated))
            counts = _counts(list(map(str, range(1, question.scale[2] + 1))), answers)
            tables.append(Table(f"{question.name}: how many gave each rating", counts, folded=True))
    verdict, text = "", ["The answers of those who voted or played, without excluded people."]
    places = places_to_compare([person.condition for person in people])
    if found := contrasts(numbers | shares, np.arange(len(people)), places, seed=seed):
        verdict = _difference(found, shares)
        text = [verdict, f"{text[0]} {_METHOD}"]
        tables = [
            *contrast_tables("The mean answer", "question", [each for each in found if each.metric not in shares]),
            *contrast_tables("The share who chose it", "answer", [c for c in found if c.metric in shares], shares=True),
            *tables,
        ]
    sections = [Section("Ratings and closing questions", text, plots=drawn, tables=tables)] if tables else []
    return Ratings(sections, verdict)


def who_chose(offered: Sequence[str], given: Sequence[str | int | None]) -> Iterator[tuple[str, Floats]]:
    """For each answer that is worth a test: 1 for those who gave it, 0 for the others, NaN for those who gave none."""
    chosen = [str(answer) for answer in dict.fromkeys([*offered, *given]) if answer is not None and answer in given]
    for choice in chosen[:1] if len(chosen) == 2 else chosen:  # of two, the second would repeat the first's test
        yield choice, np.array([None if answer is None else str(answer) == choice for answer in given], dtype=float)


def _difference(found: Sequence[Contrast], shares: Collection[str]) -> str:
    if not (best := clearest(found)):
        return "The ratings and closing questions do not show that the conditions differ."
    what = "share" if best.metric in shares else "mean"
    a, b = (percent(one) if best.metric in shares else f"{one:z.2f}" for one in (best.c_a, best.c_b))
    return (
        f"The conditions differ in their answers, most clearly in “{best.metric}”: the {what} is {a} in "
        f"{best.a} and {b} in {best.b} ({holm_in_words(best.p_holm)})."
    )


def comments(findings: Findings) -> list[Section]:
    written = [vote for vote in findings.records if vote.comment.strip()]
    rows: list[Row] = [
        {"level": v.level, "left": v.left, "right": v.right, "answer": v.choice, "by": v.participant} for v in written
    ]
    conditioned = any(vote.condition for vote in written)
    for row, vote in zip(rows, written, strict=True):
        if conditioned:
            row["condition"] = vote.condition
        row["comment"] = vote.comment
    text = (
        f"{counted(len(rows), 'comment')}, as written. Video A was on the left. Read them before you share this page."
    )
    return [Section("Comments", [text], tables=[Table("", rows)])] if rows else []


def _counted_in(findings: Findings) -> list[Participant]:
    names = {vote.participant for vote in findings.records} | {run.participant for run in findings.runs}
    return [person for person in findings.participants if person.id in names]


def _is_an_outcome(question: Question) -> bool:
    return question.when == "after" or question.scale is not None


def _answers(question: Question, people: Sequence[Participant]) -> Answers:
    groups = grouped((person for person in people if question.name in person.answers), lambda person: person.condition)
    return {
        condition_in_words(name) if any(groups) else _EVERYBODY: [person.answers[question.name] for person in some]
        for name, some in sorted(groups.items())
    }


def _numbers(answers: Answers) -> dict[str, list[int]]:
    """It is empty unless all the answers are numbers."""
    numbers = {name: [answer for answer in some if isinstance(answer, int)] for name, some in answers.items()}
    return numbers if numbers == answers else {}


def _table(question: Question, answers: Answers) -> Table:
    if not (numbers := _numbers(answers)):
        return Table(question.text, _counts(question.choices or (), answers), folded=not question.choices)
    rows: list[Row] = [
        {"who": name, "answered": len(some), "mean": figure(fmean(some), ".1f")}
        | {"standard deviation": figure(stdev(some) if some[1:] else None, ".1f"), "median": figure(median(some), "g")}
        | {"lowest": min(some), "highest": max(some)}
        for name, some in numbers.items()
    ]
    return Table(question.text, rows)


def _counts(offered: Sequence[str], answers: Answers) -> list[Row]:
    counts = {name: Counter(map(str, some)) for name, some in answers.items()}
    given = dict.fromkeys([*offered, *(answer for some in counts.values() for answer in some)]) if answers else {}
    return [
        {"their answer": answer}
        | {name: f"{some[answer]:,} ({percent(some[answer] / some.total())})" for name, some in counts.items()}
        for answer in given
    ]


def rating_interval(given: Sequence[int], points: int) -> tuple[float, float] | tuple[None, None]:
    """Student's 95% interval of the mean. It also allows for a share of people at either end that so few could miss."""
    found, missed = estimate_of([np.array(given, float)], (1, points)), 1 - SIGNIFICANT ** (1 / len(given))
    if found.low is None or found.high is None:
        return None, None
    towards_1, towards_top = (found.mean + missed * (end - found.mean) for end in (1, points))
    return min(found.low, towards_1), max(found.high, towards_top)


def _plot(question: Question, scale: tuple[str, str, int], rated: Mapping[str, Sequence[int]]) -> Plot:
    rows: list[Row] = []
    for name, some in rated.items():
        low, high = rating_interval(some, scale[2])
        rows.append({"condition": name, "answered": len(some), "mean": fmean(some), "low": low, "high": high})
    return plots.rating(question.name, f"“{question.text}” The mean, with its 95% interval.", scale, rows)
