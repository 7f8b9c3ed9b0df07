"""The game as an experiment: a set list of levels, a question after each, and no scores."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from evenhand.playing.experiment import Experiment
from evenhand.playing.keeping import Shelf
from evenhand.playing.rounds import next_round
from evenhand.playing.words import briefing_of
from evenhand.provider import log_of
from evenhand.window.app import App
from evenhand.window.screens import dialogs
from evenhand.window.screens.playing import Terms
from evenhand.window.screens.promising import playing_of
from evenhand.window.screens.title import show_the_island
from game.timeless import is_timeless
from recorder.log import HUMAN, Log


class Trials:
    """A player's logs show how far they have come. So there is no other file that a crash could leave out of date."""

    def __init__(self, experiment: Experiment, player: str, shelf: Shelf) -> None:
        self._design, self._levels = experiment.design, experiment.trials_of(player)
        self._player, self._shelf, self._heading_of = player, shelf, experiment.heading
        self._done: dict[int, tuple[Path, Log]] = {}
        for path, log in shelf.runs_of(player):
            if log.experiment != self._design.name or log.trial is None:
                continue
            experiment.refuse_if_changed(path, log)
            if log.answer or log.trial not in self._done:  # after a rescue, a trial can be in two folders
                self._done[log.trial] = path, log

    def run(self, app: App) -> None:
        design, greeted = self._design, False
        show_the_island(app)
        while due := next_round(self._levels, self._ended()):
            trial, level, attempt = due
            path, log = self._done.get(trial, (None, None))
            heading = self._heading_of(trial)
            first = design.choose_first and is_timeless(level)
            told = briefing_of(level, stars=False, choose_first=first)._replace(title=heading)
            playing = playing_of(app, level, Terms(told, not trial, first, design.cues, design.camera, not trial))
            if not greeted:
                words = f"You will go on from where you were: {heading.lower()}." if self._done else design.welcome
                dialogs.choose(app, "Welcome back" if self._done else "Welcome", words, [("Continue", "enter")])
                greeted = True
            if not log:
                playing.brief(leave=None)
                run = playing.play()
                assert run  # an experiment offers no way to the other levels
                about: dict[str, Any] = {
                    "player": self._player,
                    "attempt": attempt,
                    "cues": design.cues,
                }
                log = log_of(run, HUMAN, experiment=design.name, trial=trial, **about)
                path = self._keep(log)
                playing.linger(run)
            if trial:
                dialogs.ask(app, design.question, partial(self._keep, log, path))
        folders = dict.fromkeys(str(path.parent.absolute()) for path, _ in self._done.values())
        dialogs.choose(app, "Thank you", f"{design.thanks}\n\nSaved in {' and in '.join(folders)}", [("Close", "")])

    def _ended(self) -> dict[int, str]:
        """A trial is over once its question is answered. The practice has none."""
        return {trial: log.level.name for trial, (_, log) in self._done.items() if log.answer or not trial}

    def _keep(self, log: Log, path: Path | None = None, answer: str | None = None) -> Path:
        log = replace(log, answer=answer)
        self._done[log.trial or 0] = (path := self._shelf.keep(log, path)), log
        return path
