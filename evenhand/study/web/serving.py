"""`study serve`."""

import sys
from collections.abc import Callable
from contextlib import nullcontext

from evenhand.browser.addresses import address_of
from evenhand.browser.serving import HOST, PORT, listening, serve
from levels.userfiles.errors import InputError, log_note
from levels.userfiles.paths import PathLike

_THREADS = 16  # so many requests can share one wait for the disk


def serve_study(
    folder: PathLike,
    *,
    host: str = HOST,
    port: int = PORT,
    ready: Callable[[str, str], object] | None = None,
    on_warning: Callable[[str], object] | None = None,
) -> None:
    """Run a study's web survey until it is interrupted. Port 0 is any free one.

    Once it listens, it prints the participants' address and the researcher's secret one, or calls `ready` with them.
    Before that, `on_warning` gets what you should mend before people come.
    """
    from evenhand.browser.cinema import open_cinema
    from evenhand.study.folder import DATABASE, PICTURES, read_study
    from evenhand.study.records import read_votes
    from evenhand.study.store import Store
    from evenhand.study.web.app import researcher_path, survey_app
    from evenhand.study.web.notices import notices, refuse_lost_conditions

    study = read_study(folder)
    for path in (*(video.path for video in study.videos.values()), *map(study.picture, PICTURES)):
        if not path.is_file():
            raise InputError(f"{path}: this file is missing. To make it, run: evenhand study create {study.folder}")
    with (
        listening(host, port) as listener,
        Store(study.folder / DATABASE) as store,
        store.busy(),
        Store(None) as scratch,
        open_cinema() if any(each.played for each in study.conditions.values()) else nullcontext(),
    ):
        refuse_lost_conditions(study)
        for notice in notices(study, read_votes(study)):
            (on_warning or log_note)(notice)
        address, announce = address_of(host, listener), ready or _announce
        app = survey_app(study, store, scratch)
        serve(app, listener, lambda: announce(address, address + researcher_path(store)), threads=_THREADS)


def _announce(survey: str, researcher: str) -> None:
    print(f"For participants:  {survey}\nFor you alone:     {researcher}", flush=True)
    print("That second page has the progress, and a preview that stores nothing. Ctrl+C stops.", file=sys.stderr)
