"""Evenhand: a 3D game and test-bed for fairness in resource allocation.

log = evenhand.run("3-receivers", "neediest-first")
evenhand.score(log)
evenhand.record(log, "run.mp4")
"""

from evenhand import shadowing  # noqa: F401

# isort: split
from evenhand import metrics
from evenhand.api import list_levels, list_strategies, load_level, load_log, record, run, score, score_logs
from evenhand.version import __version__
from game.moves import Give, Wait
from game.run import Delivery
from game.situation import Situation
from levels.errors import InputError
from levels.level import Level, Receiver, Resource
from recorder.log import Log

__all__ = [
    "Delivery",
    "Give",
    "InputError",
    "Level",
    "Log",
    "Receiver",
    "Resource",
    "Situation",
    "Wait",
    "__version__",
    "list_levels",
    "list_strategies",
    "load_level",
    "load_log",
    "metrics",
    "record",
    "run",
    "score",
    "score_logs",
]
