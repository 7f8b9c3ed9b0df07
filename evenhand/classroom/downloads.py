"""The files that the teacher's page offers. They hold no removed player, and no name that the screen hides."""

import io
import zipfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial

from evenhand.choices.players import one_each
from evenhand.choices.report import report_page
from evenhand.choices.table import choices_table
from evenhand.classroom.room import Finished, RefusedError, Room
from evenhand.classroom.view import Naming
from evenhand.parallel import Background
from evenhand.tables import csv_file
from game.scores import scores_of
from levels.userfiles.writing import stem_of
from recorder.log import as_json


def _table(room: Room, naming: Naming) -> bytes:
    rows = choices_table(map(naming.entry, _runs(room, naming)))
    return csv_file(rows, list(rows[0]))


def _logs(room: Room, naming: Naming) -> bytes:
    """They get new names, since a log's own holds its player's name and the time of day."""
    contents = io.BytesIO()
    with zipfile.ZipFile(contents, "w", zipfile.ZIP_DEFLATED) as logs:
        for number, run in enumerate(_runs(room, naming), 1):
            log = replace(room.log_of(run), player=naming.names[run.player], answer=naming.reason(run))
            logs.writestr(f"{stem_of([naming.names[run.player], log.level.name])}-{number}.json", as_json(log))
    return contents.getvalue()


def _report(room: Room, naming: Naming) -> bytes:
    """Of the first tries. Drawing it takes seconds, so another process does that."""
    entries = [replace(naming.entry(run), scores=scores_of(room.log_of(run))) for run in _runs(room, naming)]
    with closing(Background()) as other:
        return other.start(partial(report_page, one_each(entries, "first"))).result().encode()


def _runs(room: Room, naming: Naming) -> list[Finished]:
    if not (runs := [run for run in room.finished() if run.level in room.syllabus.levels]):
        raise RefusedError("Nobody has finished a level yet, so there is nothing to download.")
    return sorted(runs, key=lambda run: (naming.names[run.player].casefold(), run.id))


DOWNLOADS: dict[str, tuple[Callable[[Room, Naming], bytes], str]] = {
    "table.csv": (_table, "text/csv"),
    "logs.zip": (_logs, "application/zip"),
    "report.html": (_report, "text/html"),
}
"""By name: what makes the file, and its type."""
