"""The parts of a study's report that are about its participants: who they were, and what they answered and wrote."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean, median, stdev

import numpy as np

from evenhand.preferences import plots
from evenhand.preferences.contrast import contrasts
from evenhand.reports.cells import figure
from evenhand.reports.estimates import estimate_of
from evenhand.reports.page import Plot, Section, Table
from evenhand.study.records import Participant
from evenhand.study.results.analysis import grouped, places_to_compare
from evenhand.study.results.cells import condition_in_words, contrast_tables
from evenhand.study.results.findings import Findings
from evenhand.study.settings import Question
from evenhand.tables import Row
from levels.userfiles.wording import counted

Answers = Mapping[str, Sequence[str | int]]
"""By condition."""

_EVERYBODY = "everybody"


def participants(findings: Findings) -> Section:
    if findings.simulation is not None:
        return Section("Participants", ["None: the votes are simulated, so there are no demographics or comments."])
    everybody, people = findings.participants, _counted_in(findings)
    failed = sum(person.status == "failed-check" for person in everybody)
    did = "voted or played" if findings.runs else "cast the votes"
    text = (
        f"Of {len(everybody):,} who consented, {len(people):,} {did} in this report, and the tables describe "
        f"those. Excluded: {sum(person.excluded for person in everybody):,}. Failed the hat check: {failed:,}."
    )
    questions = [question for question in findings.study.settings.questions if not _is_an_outcome(question)]
    return Section("Participants", [text], tables=[_table(each, _answers(each, people)) for each in questions])


def ratings(findings: Findings, seed: int) -> list[Section]:
    people, tables, drawn, numbers = _counted_in(findings), [], [], {}
    for question in filter(_is_an_outcome, findings.study.settings.questions):
        if not (answers := _answers(question, people)):
            continue
        tables.append(_table(question, answers))
        if rated := _numbers(answers):
            numbers[question.name] = np.array([person.answers.get(question.name) for person in people], dtype=float)
        if rated and question.scale:
            drawn.append(_plot(question, question.scale, rated))
            counts = _counts(list(map(str, range(1, question.scale[2] + 1))), answers)
            tables.append(Table(f"{question.name}: how many gave each rating", counts, folded=True))
    text = ["The answers of those who voted or played, without excluded people."]
    places = places_to_compare([person.condition for person in people])
    if found := contrasts(numbers, np.arange(len(people)), places, seed=seed):
        text.append("The conditions' means are compared by shuffling the participants between them.")
        tables = [*contrast_tables("The mean answer", "question", found), *tables]
    return [Section("Ratings and closing questions", text, plots=drawn, tables=tables)] if tables else []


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
        | {name: f"{some[answer]:,} ({some[answer] / some.total():.0%})" for name, some in counts.items()}
        for answer in given
    ]


def _plot(question: Question, scale: tuple[str, str, int], rated: Mapping[str, Sequence[int]]) -> Plot:
    means = {name: estimate_of([np.array(some, float)], (1, scale[2])) for name, some in rated.items()}
    rows: list[Row] = [
        {"condition": name, "answered": len(rated[name]), "mean": each.mean, "low": each.low, "high": each.high}
        for name, each in means.items()
    ]
    return plots.rating(question.name, f"“{question.text}” The mean, with its 95% interval.", scale, rows)
