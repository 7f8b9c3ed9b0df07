"""Logs as one web page that needs no other file."""

import base64
import functools
import hashlib
import html
from collections.abc import Callable, Sequence
from string import Template
from typing import NamedTuple

from game.clock import to_seconds, to_ticks
from game.promises import pace_of
from game.timeless import is_timeless
from game.view.allocations import picture_of
from game.view.cameras import CAMERAS
from game.view.last_card import heading_of, summary_of
from game.view.playback import Playback
from game.view.staging import Staging
from levels.level import Level, title_of
from levels.userfiles.errors import InputError
from recorder.log import Log
from recorder.options import MOST_LOGS, Options
from recorder.page.bundle import FONTS, STATIC, script_of, style_of
from recorder.page.cast import cast_of, course_of
from recorder.page.stage import PageScene, tables_of
from recorder.page.tables import Json, packed

_SIDES, _DRAFT_SIDES = 28, 16
_CARD_WIDTHS = 330, 560  # of the allocation, in a narrow panel and in a wide one


class Page(NamedTuple):
    html: str
    policy: str
    """Its content security policy, which lets it load nothing."""


def replay_page(
    logs: Sequence[Log],
    labels: Sequence[str],
    options: Options,
    progress: Callable[[int, int], object] | None = None,
    *,
    autoplay: bool = False,
) -> Page:
    if not 1 <= len(logs) <= MOST_LOGS:
        raise InputError(f"a page shows from 1 to {MOST_LOGS} logs, not {len(logs)}.")
    levels = list(dict.fromkeys(log.level for log in logs))
    stages, scenes = zip(*(_staged(level, _DRAFT_SIDES if options.draft else _SIDES) for level in levels), strict=True)
    runs = []
    for log, label in zip(logs, labels, strict=True):
        scene = levels.index(log.level)
        captions = None if options.plain else _captions(log, label)
        runs.append(_filmed(log, stages[scene], options) | {"scene": scene, "captions": captions})
        if progress:
            progress(len(runs), len(logs))
    contents = {
        "scenes": scenes,
        "runs": runs,
        "autoplay": autoplay,
        "speed": _speed_for(logs) if autoplay else 1,
        "font": base64.b64encode(FONTS["text"].read_bytes()).decode(),
    }
    script, style = script_of(STATIC / "replay.js"), style_of(STATIC / "replay.css")
    policy = f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; img-src data:"
    page = Template((STATIC / "replay.html").read_text("utf-8")).substitute(
        title="Replay" if options.plain else html.escape(f"Replay: {', '.join(labels)}"),
        policy=policy,
        style=style,
        script=script,
        contents=base64.b64encode(packed(contents)).decode(),
    )
    return Page(page, policy)


def _speed_for(logs: Sequence[Log]) -> float:
    """Where time does not matter, nobody needs to watch the walking at its own pace."""
    return max(pace_of(log)[1] for log in logs) if all(is_timeless(log.level) for log in logs) else 1


@functools.lru_cache(maxsize=4)  # a class asks for many replays of a few levels
def _staged(level: Level, sides: int) -> tuple[PageScene, Json]:
    stage = PageScene(level, sides)
    return stage, stage.meshes() | cast_of(level)


def _filmed(log: Log, stage: PageScene, options: Options) -> Json:
    playback, end = Playback(log), to_ticks(log.duration)
    camera = CAMERAS[options.camera](playback, options.size)

    def staging_at(tick: float) -> Staging:
        time = tick * to_seconds(1)
        return Staging(log.level, playback.at(time), camera.at(time))

    # A narrow page gives up the picture's sides, as far as nobody stands there.
    (width, height), (x, y) = options.size, camera.home.centre
    reach = max(abs(edge - width / 2) for box in staging_at(0).reach() for edge in (box.left, box.right))
    half = min(reach + (camera.pan_limit or (0, 0))[0], width / 2)
    return {
        "clip": {"start": 0, "end": end, "tracks": tables_of(stage.film(staging_at, end))},
        "frame": [width / 2 - half - x, -y, width / 2 + half - x, height - y],
        "pan": camera.pan_limit,
        "course": course_of(log),
    }


def _captions(log: Log, label: str) -> Json:
    headline, scores = summary_of(log)
    return {
        "title": label,
        "level": title_of(log.level),
        "headline": headline,
        "allocation": [picture_of(log, width, compact=True).svg() for width in _CARD_WIDTHS],
        "scores": [(heading_of(key), number) for key, number in scores],
        "whys": [{"start": to_ticks(why.time), "end": to_ticks(why.until), "text": why.text} for why in log.whys],
    }


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
