"""`study create`."""

import operator
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from evenhand.names.levels import find_levels
from evenhand.names.strategies import StrategyLike
from evenhand.parallel import Workers
from evenhand.study.conditions import OWN_LEVELS
from evenhand.study.folder import (
    CHECK_HATS,
    CONTACT_SHEET,
    DATABASE,
    FURTHER_PICTURES,
    SETTINGS,
    Study,
    Video,
    log_path,
    read_study,
    study_folder,
)
from evenhand.study.making.runs import deliveries_in_words, provider_in_words, study_runs
from evenhand.study.making.selection import Selection
from evenhand.study.origins import note_origin
from evenhand.study.settings import MAX_PLAYED, MAX_VIDEOS, Recording, new_settings, read_settings
from evenhand.tables import Row
from game.scores import scores_of
from levels.files import BUILT_IN, as_toml, built_in_level
from levels.level import Level
from levels.userfiles.errors import InputError, log_note
from levels.userfiles.paths import PathLike, listed
from levels.userfiles.writing import check_writable, stem_of, write_new, writing
from recorder.log import HUMAN, Log
from recorder.options import CameraName, Options


def create_study(
    folder: PathLike,
    *,
    levels: Level | PathLike | Iterable[Level | PathLike] = (),
    strategies: StrategyLike | Iterable[StrategyLike] = (),
    logs: Log | PathLike | Iterable[Log | PathLike] = (),
    play: Level | PathLike | Iterable[Level | PathLike] = (),
    select: Selection | None = None,
    count: int | None = None,
    restage: bool = False,
    swap_colours: bool = False,
    seed: int = 0,
    size: tuple[int, int] | None = None,
    fps: int | None = None,
    camera: CameraName | None = None,
    draft: bool | None = None,
    jobs: int | None = None,
    progress: Callable[[int, int], object] | None = None,
    on_warning: Callable[[str], object] | None = None,
) -> list[Row]:
    """Make a study's folder, and return a row for each video. If you call it again, it makes only what is missing.

    It uses the `levels` and the levels of the `logs`, or else the paper's four. Each level gets its `logs`, and a run
    of each of the `strategies`. A level with none of these gets `count` runs (6) that differ as much as possible.
    `select="disagree"` prefers runs on which the metrics disagree. If you give your own runs, `select` and `count`
    choose among those. If two runs would make the same video, it keeps one. `on_warning` hears of that, and of
    whatever else could mislead.

    `restage` lets the scripted provider repeat a person's deliveries. `swap_colours` adds each level with its colours
    exchanged. `size`, `fps`, `camera` and `draft` are as for `record`. `jobs` is the number of processes.

    Participants are the provider on the levels in `play`. If you give only those, the study has no videos. Otherwise
    they replace the paper's four as the default levels.
    """
    folder, workers = study_folder(folder), Workers(jobs)
    levels, strategies, logs, played = listed(levels), listed(strategies), listed(logs), list(find_levels(play))
    chosen = any([levels, strategies, logs, select, count is not None, restage, swap_colours, seed])
    sources = levels if levels or logs else played, strategies, logs
    choose = partial(
        study_runs, *sources, select=select, count=count, restage=restage, swap_colours=swap_colours, seed=seed
    )
    asked: dict[str, Any] = {"size": size, "fps": fps, "camera": camera, "draft": draft}
    looks = {key: value for key, value in asked.items() if value is not None}
    options = Options(**looks)
    runs = {}
    if not os.path.lexists(folder / SETTINGS):
        check_writable(folder)
        if chosen or not played:
            runs = choose(on_warning=on_warning or log_note)
        _refuse_too_much(runs, played)
    with _alone_in(folder):
        if os.path.lexists(folder / SETTINGS):
            settings = read_settings(folder / SETTINGS)
            _refuse_other_looks(folder, settings.videos, looks)
            if played and [level.name for level in played] != settings.play.levels:
                raise InputError(f"{folder}: this study has other levels to play. To change them, edit its {SETTINGS}.")
            _resume(folder, settings.videos, choose, chosen=chosen)
        else:
            _begin(folder, runs, played, options)
        study = read_study(folder)
        _record(study, workers, progress)
    for warning in _what_could_mislead(study):
        (on_warning or log_note)(warning)
    return [
        {"id": video.id, "level": video.level, "provider": video.log.provider}
        | {"plan": deliveries_in_words(video.log), **scores_of(video.log)}
        for video in study.videos.values()
    ]


def _what_could_mislead(study: Study) -> Iterator[str]:
    yield from study.untold()
    first: dict[object, Video] = {}
    for video in study.videos.values():
        if (twin := first.setdefault((video.level, deliveries_in_words(video.log)), video)) is not video:
            yield (
                f"on {video.level}, {twin.log.provider} ({twin.id}) and {video.log.provider} ({video.id}) make the "
                f"same deliveries. Remove one from {SETTINGS}, unless you want that pair as a control."
            )
    if any(video.log.provider == HUMAN for video in study.videos.values()):
        yield "how a person moves may sway the votes. --restage leaves only their deliveries."


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """SQLite's lock works on every system, and ends with its process, even if that is killed."""
    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):  # then nobody's work can be disturbed
        yield
        return
    path = folder / ".creating"
    with closing(sqlite3.connect(path, timeout=0)) as lock:
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise InputError(
                f"{folder}: another `study create` is at work in this folder. Wait until it ends."
            ) from None
        try:
            yield
        finally:
            lock.close()
            with suppress(OSError):
                path.unlink()


def _refuse_too_much(runs: Mapping[str, Log], played: Sequence[Level]) -> None:
    find_levels([*played, *{log.level for log in runs.values()}])  # refuses two of one name
    if len(played) > MAX_PLAYED:
        raise InputError(f"that makes {len(played):,} levels to play, and a study may have {MAX_PLAYED} at most.")
    if len(runs) > MAX_VIDEOS:
        raise InputError(f"that makes {len(runs):,} videos, and a study may have {MAX_VIDEOS:,} at most.")


def _begin(folder: Path, runs: Mapping[str, Log], played: Sequence[Level], options: Options) -> None:
    for taken in (name for name in (DATABASE, "videos", "pictures", CONTACT_SHEET) if os.path.lexists(folder / name)):
        raise InputError(f"{folder}: it holds {taken}, but no {SETTINGS}. Put that file back, or use a new folder.")
    for name, log in runs.items():
        log.save(log_path(folder, name))
    for level in played:
        if level.name not in BUILT_IN or level != built_in_level(level.name):
            write_new(folder / OWN_LEVELS, stem_of([level.name]), ".toml", as_toml(level).encode())
    notes = {
        name: f"{log.level.name}, {provider_in_words(log)}: {deliveries_in_words(log)[:200]}"
        for name, log in runs.items()
    }
    with writing(folder / SETTINGS) as draft:
        draft.write_text(new_settings(options, notes, [level.name for level in played]), encoding="utf-8")


def _resume(folder: Path, recording: Recording, choose: Callable[..., dict[str, Log]], *, chosen: bool) -> None:
    lost = [name for name in recording.ids if not log_path(folder, name).exists()]
    runs = choose() if chosen or lost else {}
    if runs and set(runs) != set(recording.ids):
        runs = choose(keep_twins=True)
    if chosen and set(runs) != set(recording.ids):
        raise InputError(
            f"{folder}: it already holds a study of other runs. Use a new folder for these, or name just the folder "
            "to finish that study."
        )
    for name in runs.keys() & lost:
        runs[name].save(log_path(folder, name))
    for unfinished in folder.glob("videos/.evenhand-*"):  # left by workers that were killed
        with suppress(OSError):
            unfinished.unlink()


def _refuse_other_looks(folder: Path, recording: Recording, looks: Mapping[str, Any]) -> None:
    try:
        recording.options()
    except InputError as error:
        raise InputError(f"{folder / SETTINGS}: videos: {error}") from None
    for key, value in looks.items():
        if (kept := getattr(recording, key)) != (tuple(value) if key == "size" else value):
            shown = "{}x{}".format(*kept) if key == "size" else str(kept).lower()
            raise InputError(
                f"{folder}: this study's {key} is {shown}, and all its videos must look alike. Leave that option out, "
                "or use a new folder."
            )


def _record(study: Study, workers: Workers, progress: Callable[[int, int], object] | None) -> None:
    from evenhand.study.making.pictures import (  # loads Panda3D
        draw_check,
        draw_contact_sheet,
        draw_further,
        draw_instructions,
    )
    from evenhand.study.making.videos import missing_recordings

    levels = {name: {video.path: video.log for video in videos} for name, videos in study.levels.items()}
    options = study.settings.videos.options()
    tasks = [task for videos in levels.values() for task in missing_recordings(videos, options)]
    missing = [video for videos in study.levels.values() for video in videos if not video.path.exists()]
    sheet_is_stale = bool(tasks) or not (study.folder / CONTACT_SHEET).exists()
    met = [videos[0].log.level for videos in study.levels.values()]
    met += [level for condition in study.conditions.values() for level in condition.played]
    like, still = met[0], replace(options, kind=".png")
    pictures = {
        "instructions": partial(draw_instructions, like, still),
        "check": partial(draw_check, like, CHECK_HATS, still),
    }
    used = {key for level in met for key in level.further_keys}
    pictures |= {key: partial(draw_further, like, key, still) for key in FURTHER_PICTURES if key in used}
    tasks += [
        partial(draw, path) for name, draw in pictures.items() if not (path := study.picture(name).absolute()).exists()
    ]
    report = progress if progress and tasks else lambda done, total: None
    report(0, len(tasks))
    for done, _ in enumerate(workers.map(operator.call, tasks), 1):
        if done <= len(missing):
            note_origin(study, missing[done - 1])
        report(done, len(tasks))
    if levels and sheet_is_stale:
        draw_contact_sheet(levels, study.folder / CONTACT_SHEET)
