"""Evenhand: a 3D game and test-bed for fairness in resource allocation.

log = evenhand.run("3-receivers", "neediest-first")
evenhand.score(log)
evenhand.record(log, "run.mp4")
"""

import importlib
import sys
from typing import TYPE_CHECKING

from evenhand import shadowing  # noqa: F401
from evenhand.version import __version__

if TYPE_CHECKING:
    from evenhand import metrics
    from evenhand.choices.analysing import choices_contrast, choices_count, choices_principles
    from evenhand.choices.scoring import score_logs
    from evenhand.classroom.hosting import host
    from evenhand.comparison.comparing import compare
    from evenhand.doctor import diagnose
    from evenhand.importing.importing import import_level
    from evenhand.negotiation.turn import Turn
    from evenhand.preferences.voting import votes_agree, votes_contrast, votes_learn, votes_scale
    from evenhand.scripting.listing import generate_levels, list_levels, list_strategies
    from evenhand.scripting.recording import record
    from evenhand.scripting.running import best, load_level, load_log, run, score
    from evenhand.study.making.creating import create_study
    from evenhand.study.results.export import export_study
    from evenhand.study.results.report import report_study
    from evenhand.study.results.simulation import simulate_study
    from evenhand.study.web.serving import serve_study
    from evenhand.tournaments.negotiating import negotiate, solve_negotiation, tournament
    from evenhand.usercode.keeping import once
    from evenhand.usercode.marks import metric
    from evenhand.window.launching import play, watch
    from game.moves import Give, Wait
    from game.run import Delivery
    from game.situation import Situation
    from levels.level import Level, Receiver, Resource
    from levels.userfiles.errors import InputError
    from recorder.log import Log
else:

    def __getattr__(name: str) -> object:
        """A name is imported when it is first used, so that a command or a worker starts with only what it needs."""
        if name not in __all__:
            raise AttributeError(f"module 'evenhand' has no attribute {name!r}")
        if name == "metrics":
            return importlib.import_module("evenhand.metrics")
        home = next(module for module, names in _HOMES.items() if name in names.split())
        globals()[name] = getattr(importlib.import_module(home), name)
        return globals()[name]


def __dir__() -> list[str]:
    return __all__


_HOMES = {
    "evenhand.choices.analysing": "choices_contrast choices_count choices_principles",
    "evenhand.choices.scoring": "score_logs",
    "evenhand.classroom.hosting": "host",
    "evenhand.comparison.comparing": "compare",
    "evenhand.doctor": "diagnose",
    "evenhand.importing.importing": "import_level",
    "evenhand.negotiation.turn": "Turn",
    "evenhand.preferences.voting": "votes_agree votes_contrast votes_learn votes_scale",
    "evenhand.scripting.listing": "generate_levels list_levels list_strategies",
    "evenhand.scripting.recording": "record",
    "evenhand.scripting.running": "best load_level load_log run score",
    "evenhand.study.making.creating": "create_study",
    "evenhand.study.results.export": "export_study",
    "evenhand.study.results.report": "report_study",
    "evenhand.study.results.simulation": "simulate_study",
    "evenhand.study.web.serving": "serve_study",
    "evenhand.tournaments.negotiating": "negotiate solve_negotiation tournament",
    "evenhand.usercode.keeping": "once",
    "evenhand.usercode.marks": "metric",
    "evenhand.window.launching": "play watch",
    "game.moves": "Give Wait",
    "game.run": "Delivery",
    "game.situation": "Situation",
    "levels.level": "Level Receiver Resource",
    "levels.userfiles.errors": "InputError",
    "recorder.log": "Log",
}

if "gymnasium" in sys.modules:  # so that gymnasium.make("evenhand:Evenhand-v0") works, and nobody else pays for it
    importlib.import_module("evenhand.gym")

__all__ = [
    "Delivery",
    "Give",
    "InputError",
    "Level",
    "Log",
    "Receiver",
    "Resource",
    "Situation",
    "Turn",
    "Wait",
    "__version__",
    "best",
    "choices_contrast",
    "choices_count",
    "choices_principles",
    "compare",
    "create_study",
    "diagnose",
    "export_study",
    "generate_levels",
    "host",
    "import_level",
    "list_levels",
    "list_strategies",
    "load_level",
    "load_log",
    "metric",
    "metrics",
    "negotiate",
    "once",
    "play",
    "record",
    "report_study",
    "run",
    "score",
    "score_logs",
    "serve_study",
    "simulate_study",
    "solve_negotiation",
    "tournament",
    "votes_agree",
    "votes_contrast",
    "votes_learn",
    "votes_scale",
    "watch",
]
