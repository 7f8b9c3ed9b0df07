"""`study export`."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path

from evenhand.choices.entries import receiver_rows
from evenhand.names.metrics import MetricLike
from evenhand.preferences.features import NEUTRAL, PAPER, RIVALS
from evenhand.provider import ending_of
from evenhand.study.folder import log_path
from evenhand.study.making.runs import deliveries_in_words, provider_in_words
from evenhand.study.records import PlayedRun
from evenhand.study.results.earlier import Exported, remove, with_added_columns
from evenhand.study.results.findings import OF_A_RUN, Findings, has_conditions, has_play, level_of, read_findings
from evenhand.study.settings import PROLIFIC
from evenhand.tables import Columns, Row, csv_file, name_clashes
from game.principles import nearest_principles, principles_to_show
from levels.userfiles.errors import InputError, log_note
from levels.userfiles.paths import PathLike
from levels.userfiles.wording import in_words
from levels.userfiles.writing import check_writable, stem_of, writing
from recorder.log import as_json

_VOTES, _ITEMS, _FEATURES, _PEOPLE, _RUNS = "votes.csv", "items.csv", "features.csv", "participants.csv", "runs.csv"
RECEIVERS, _LOGS = "receivers.csv", "logs"
_LOG = re.compile(r"p\d+-\d+-.*\.json")
_VOTE = ("participant", "level", "left", "right", "choice", "comment", "time", "seconds", "left_plays", "right_plays")
_PARTICIPANT = ("participant", "status", "excluded", "votes", "joined")
_OF_A_CHOICE = ("attempt", "delivered", "thinking_seconds", "allocation", "principle", "distance")
_RECEIVER = ("receiver", "group", "got", "count", "share", "worth", "start", "final")
_FILE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".json", ".html", ".zip")
_YES_OR_NO = {True: "yes", False: "no"}  # Excel would save true and false in its own language


def export_study(
    folder: PathLike,
    out: PathLike,
    *,
    metrics: MetricLike | Iterable[MetricLike] = (),
    simulated: bool = False,
    neutral: bool = False,
    on_warning: Callable[[str], object] | None = None,
) -> list[Path]:
    """Write votes.csv, items.csv, features.csv and participants.csv into the folder `out`, and return their paths.

    If participants play, it also writes and returns runs.csv and the folder logs, and writes receivers.csv beside
    them. It replaces only an earlier export of this study, and keeps the columns that you added to that.

    It uses the real votes and runs, without those of excluded people. With `simulated`, or until a real participant
    has consented, it uses the simulated votes and marks them so.

    `metrics` are further columns for items.csv and runs.csv. `neutral` chooses the group-neutral features, even where
    the paper's fit. `on_warning` gets notes on simulated votes, replaced videos and kept columns.
    """
    out = Path(out)
    if not os.path.isdir(out) and (os.path.lexists(out) or out.suffix.lower() in _FILE_SUFFIXES):  # noqa: PTH112
        raise InputError(f"{out}: the export is several CSV files, so name a folder for them, not a file.")
    check_writable(out)
    findings = read_findings(folder, metrics, simulated=simulated, neutral=neutral)
    tables = _tables(findings)
    earlier = {name: found for name, table in tables.items() if (found := table.earlier_at(out / name))}
    if not _is_of_this_study(earlier, findings) or (simulated and _is_real(earlier)):
        earlier = {}
    elif findings.simulation is not None and _is_real(earlier):  # everybody in it has been deleted
        findings = findings.without_simulation()
        tables = _tables(findings)
    if not (findings.runs or has_play(findings.study) or _RUNS in earlier):
        del tables[_RUNS], tables[RECEIVERS]
    warnings, files = findings.warnings(), {}
    if findings.runs:
        warnings += [f"{out / _RUNS}: {note}" for note in name_clashes(_score_names(findings), _OF_A_CHOICE)]
    for name, table in tables.items():
        rows, columns = table.rows, table.columns
        if name in earlier:
            rows, columns = with_added_columns(table, earlier[name], out / name, warnings.append)
        files[out / name] = csv_file(rows, columns)
    files |= {out / _log_name(run): as_json(run.log).encode() for run in findings.runs}
    old_logs = _logs_in(out, findings) if earlier else set()
    ours = {out / name for name in earlier} | old_logs
    if taken := [path.name for path, contents in files.items() if path not in ours and _holds_other(path, contents)]:
        raise InputError(f"{out}: the export would replace {in_words(taken)} there. Choose a new or empty folder.")
    remove(old_logs - files.keys())
    for path, contents in files.items():
        with writing(path) as draft:
            draft.write_bytes(contents)
    for warning in warnings:
        (on_warning or log_note)(warning)
    # Programs unpack this list, so it does not grow.
    return [out / name for name in ([*tables, _LOGS] if findings.runs else tables) if name != RECEIVERS]


def _is_of_this_study(earlier: Mapping[str, Columns], findings: Findings) -> bool:
    """It compares the videos. If there are none, or people's logs are at stake, also when each person joined."""
    if _VOTES not in earlier or _ITEMS not in earlier:
        return False
    ids = earlier[_ITEMS].cells["id"]
    if ids and findings.study.videos.keys().isdisjoint(ids):
        return False
    if _PEOPLE not in earlier or (ids and _RUNS not in earlier):
        return bool(ids)
    joined, people = {person.id: person.joined for person in findings.participants}, earlier[_PEOPLE].cells
    then = zip(people["participant"], people.get("joined", ()), strict=False)
    return all(_is_same_time(joined[name], time) for name, time in then if name in joined)


def _is_same_time(ours: str, saved: str) -> bool:
    """R and pandas write a time back in their own way, some without its zone."""
    try:
        moment = datetime.fromisoformat(saved)
    except ValueError:
        return False
    return moment.replace(tzinfo=moment.tzinfo or UTC) == datetime.fromisoformat(ours)


def _is_real(earlier: Mapping[str, Columns]) -> bool:
    people = earlier[_PEOPLE].cells["status"] if _PEOPLE in earlier else []
    return _YES_OR_NO[False] in earlier[_VOTES].cells["simulated"] or any(status != "simulated" for status in people)


def _logs_in(out: Path, findings: Findings) -> set[Path]:
    """Those that an export wrote. `out` may be the study's own folder."""
    filmed = {log_path(out, video) for video in findings.study.videos}
    return {path for path in (out / _LOGS).glob("*.json") if _LOG.fullmatch(path.name)} - filmed


def _log_name(run: PlayedRun) -> str:
    return f"{_LOGS}/{run.participant}-{run.trial}-{stem_of([run.log.level.name])}.json"


def _holds_other(path: Path, contents: bytes) -> bool:
    try:
        return path.stat().st_size != len(contents) or path.read_bytes() != contents
    except OSError:
        return os.path.lexists(path)


def _tables(findings: Findings) -> dict[str, Exported]:
    videos, shown_in = _videos(findings), ["condition"] if has_conditions(findings.study) else []
    scores, features, ours = findings.scores, findings.features, _score_names(findings)
    items = [row | {name: scores[name][video] for name in scores} for video, row in videos.items()]
    described = [row | {name: features[name][video] for name in features} for video, row in videos.items()]
    return {
        _VOTES: _votes(findings),
        _ITEMS: Exported(
            items, ["id", "level", "provider", "plan", *scores, *shown_in], ["id"], ["provider", "plan"], ours
        ),
        _FEATURES: Exported(described, ["id", "level", *features, *shown_in], ["id"], ["level"], (*PAPER, *NEUTRAL)),
        _PEOPLE: _participants(findings),
        _RUNS: _runs(findings),
        RECEIVERS: _receivers(findings),
    }


def _score_names(findings: Findings) -> list[str]:
    return [*(metric.name.casefold() for metric in findings.metrics), *RIVALS]


def _votes(findings: Findings) -> Exported:
    rows: list[Row] = []
    for vote in findings.records:
        video = findings.study.videos[vote.left]
        marks = {"replaced": " ".join(vote.replaced), "simulated": _YES_OR_NO[findings.simulation is not None]}
        rows.append(vars(vote) | {"level": level_of(video), "family": video.scenario} | marks)
    columns = [*_VOTE, "family", "replaced", "simulated", "condition"]
    return Exported(rows, columns, ["participant", "left", "right"], [*_VOTE, "simulated"])


def _videos(findings: Findings) -> dict[str, Row]:
    conditions = findings.study.conditions.values()
    return {
        video.id: {"id": video.id, "level": level_of(video)}
        | {"provider": provider_in_words(video.log), "plan": deliveries_in_words(video.log)}
        | {"condition": " | ".join(condition.name for condition in conditions if video.level in condition.levels)}
        for video in findings.study.videos.values()
    }


def _participants(findings: Findings) -> Exported:
    """A question or a parameter that has since left study.toml keeps its column."""
    questions = [question.name for question in findings.study.settings.questions]
    real = findings.participants if findings.simulation is None else []
    questions += [name for person in real for name in person.answers]
    further = ["condition", "empty_runs", "runs"] if findings.runs or has_play(findings.study) else ["condition"]
    further = [name for name in further if name not in map(str.casefold, questions)]
    kept = [*PROLIFIC, *map(str.lower, findings.study.settings.id_parameters)]
    kept += [name for person in real for name in person.parameters]
    taken = {*_PARTICIPANT, *further, *map(str.casefold, questions)}
    links = {f"link_{name}" if name in taken else name: name for name in kept}
    people: list[Row] = [
        {name: vars(person)[name] for name in (*_PARTICIPANT[1:], *further)}
        | {column: person.parameters.get(name) for column, name in links.items()}
        | {"participant": person.id, "excluded": _YES_OR_NO[person.excluded], **person.answers}
        for person in real
    ]
    if findings.simulation is not None:
        counts = Counter((vote.participant, vote.condition) for vote in findings.records)
        people = [
            {"participant": name, "status": "simulated", "votes": count, "condition": condition}
            for (name, condition), count in counts.items()
        ]
    blank: Row = dict.fromkeys([*_PARTICIPANT, *links, *questions, *further])
    newer = [name for name in further if name == "empty_runs"]
    return Exported([blank | person for person in people], list(blank), ["participant"], ["status"], newer=newer)


def _runs(findings: Findings) -> Exported:
    scores = findings.run_scores
    names = [name for first in scores[:1] for name in first if any(row[name] is not None for row in scores)]
    rows: list[Row] = []
    for run, entry, scored in zip(findings.runs, findings.entries, scores, strict=True):
        log, nearest = run.log, nearest_principles(entry.allocation, principles_to_show(entry.level))
        row = _place_of(run) | {"time": run.time, **ending_of(log), "plan": deliveries_in_words(log)}
        row |= {"attempt": entry.attempt, "thinking_seconds": log.thinking_seconds, "allocation": str(entry.allocation)}
        row |= {"principle": nearest and nearest.label, "distance": nearest and nearest.distance}
        rows.append(row | {"reason": log.answer} | scored)
    newer = [name for name in _OF_A_CHOICE if name not in _score_names(findings)]
    key, marks = ["participant", "trial"], ["condition", "log", "reason"]
    return Exported(rows, [*OF_A_RUN[:-1], *newer, OF_A_RUN[-1], *names], key, marks, _score_names(findings), newer)


def _receivers(findings: Findings) -> Exported:
    rows = [_place_of(run) | row for run in findings.runs for row in receiver_rows(run.log)]
    columns = ["participant", "condition", "trial", "level", "log", *_RECEIVER]
    return Exported(rows, columns, ["participant", "trial", "receiver"], ["log", "got"])


def _place_of(run: PlayedRun) -> Row:
    who: Row = {"participant": run.participant, "condition": run.condition, "trial": run.trial}
    return who | {"level": run.log.level.name, "log": _log_name(run)}
