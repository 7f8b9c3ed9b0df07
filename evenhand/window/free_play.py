"""The game as one plays it for oneself: from the title through the levels."""

from concurrent.futures import Future
from functools import partial
from pathlib import Path

from evenhand.playing.judging import Possibilities
from evenhand.playing.keeping import Shelf
from evenhand.playing.words import briefing_of
from evenhand.provider import log_of
from evenhand.window.app import App
from evenhand.window.catalogue import Catalogue
from evenhand.window.jobs import Jobs
from evenhand.window.scorebook import Scorebook
from evenhand.window.screens import results
from evenhand.window.screens.briefing import briefing
from evenhand.window.screens.choosing import choose_level
from evenhand.window.screens.playing import Playing, Terms
from evenhand.window.screens.results import Finished
from evenhand.window.screens.title import show_the_island, title
from evenhand.window.screens.watching import Watching
from game.run import Run
from levels.level import Level, title_of
from recorder.log import HUMAN


class FreePlay:
    def __init__(self, app: App, shelf: Shelf, progress: Scorebook, jobs: Jobs) -> None:
        self._app, self._shelf, self._progress, self._jobs = app, shelf, progress, jobs
        self._catalogue = Catalogue()
        self._unjudged: list[Finished] = []
        app.callback(self._catalogue.close)
        app.chores.append(self._award_stars)

    def run(self, level: Level | None) -> None:
        """Until the window closes. With a level, it starts there and not at the title."""
        app, last = self._app, level
        if not level:
            title(app)
        while True:
            while not level:
                show_the_island(app)
                if not (level := choose_level(app, self._catalogue, self._progress, last)):
                    title(app)
            last, level = level, self._visit(level)

    def _visit(self, level: Level) -> Level | None:
        """Play it as often as the player likes. The next level, if they ask for that."""
        app, briefed = self._app, False
        while True:
            hints = not self._progress.has_played(app.settings.player)
            playing = Playing(app, level, Terms(title_of(level), hints))
            search = self._jobs.search(level)
            if not briefed and not briefing(app, level, briefing_of(level), "Back"):
                return None
            if not (run := playing.play()):
                return None
            finished, briefed = self._keep(run, playing, search), True
            playing.linger()
            if (chosen := self._look_back(finished)) != results.RETRY:
                return self._catalogue.after(level) if chosen == results.NEXT else None

    def _keep(self, run: Run, playing: Playing, search: Future[Possibilities]) -> Finished:
        player, level = self._app.settings.player, run.level
        attempt = 1 + max(self._progress.of(player, level).attempts, self._shelf.attempts(player, level))
        log = log_of(run, HUMAN, player=player, attempt=attempt, cues=playing.cues)
        finished = Finished(log, self._app.attempt(partial(self._shelf.keep, log)), search)
        finished.rescued = bool(finished.path and finished.path.parent != self._shelf.folder)
        self._app.attempt(partial(self._progress.note, player, level, attempts=attempt))
        self._unjudged.append(finished)
        return finished

    def _look_back(self, finished: Finished) -> str:
        """The results, and all that is watched from them, until the player chooses how to go on."""
        app, log, scene = self._app, finished.log, self._app.scene
        has_next = self._catalogue.has_next(log.level)
        chosen = onward = results.NEXT if has_next else results.RETRY
        while True:
            app.scene = scene
            chosen = results.results(app, finished, chosen, has_next=has_next)
            if chosen in (results.NEXT, results.RETRY, results.LEVELS):
                return chosen
            if chosen == results.VIDEO:
                finished.video, chosen = self._jobs.film(log, finished.path or Path("run.json")), onward
                continue
            plans = {plan.label: plan.log for plan in finished.verdict.to_watch} if finished.verdict else {}
            Watching(app, [plans.get(chosen, log)], "follow", cues=app.settings.cues).watch("Back")

    def _award_stars(self) -> None:
        """A run gets its stars when its level's search is done, even if the player has left its results."""
        for finished in [finished for finished in self._unjudged if finished.search.done()]:
            self._unjudged.remove(finished)
            if finished.verdict and (stars := finished.verdict.stars):
                log = finished.log
                self._app.attempt(partial(self._progress.note, log.player or "", log.level, stars=stars))
