"""The game as one plays it for oneself: from the title through the levels."""

from concurrent.futures import Future
from functools import partial
from pathlib import Path

from evenhand.playing.judging import Possibilities
from evenhand.playing.keeping import FirstChoices, Shelf
from evenhand.playing.portrait import LEVELS_NEEDED, Portrait, portrait_of
from evenhand.playing.words import briefing_of
from evenhand.provider import log_of
from evenhand.window.app import App
from evenhand.window.catalogue import Catalogue
from evenhand.window.jobs import Jobs
from evenhand.window.scorebook import Scorebook
from evenhand.window.screens import results
from evenhand.window.screens.choosing import choose_level
from evenhand.window.screens.playing import Playing, Terms
from evenhand.window.screens.portrait import PORTRAIT, portrait
from evenhand.window.screens.promising import playing_of
from evenhand.window.screens.results import Finished
from evenhand.window.screens.title import show_the_island, title
from evenhand.window.screens.watching import Watching
from game.allocation import Allocation
from game.run import Run
from game.timeless import is_timeless
from levels.level import Level
from recorder.log import HUMAN


class FreePlay:
    def __init__(self, app: App, shelf: Shelf, progress: Scorebook, jobs: Jobs) -> None:
        self._app, self._shelf, self._progress, self._jobs = app, shelf, progress, jobs
        self._catalogue = Catalogue()
        self._firsts = FirstChoices(shelf)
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
                if not (level := choose_level(app, self._catalogue, self._progress, last, self._portrait())):
                    title(app)
            last, level = level, self._visit(level)

    def _visit(self, level: Level) -> Level | None:
        """Play it as often as the player likes. The next level, if they ask for that."""
        app, briefed, first = self._app, False, is_timeless(level)
        while True:
            hints = not self._progress.has_stars(app.settings.player)
            playing = playing_of(app, level, Terms(briefing_of(level, choose_first=first), hints, first))
            search = self._jobs.search(level)
            if not briefed and not playing.brief("Back"):
                return None
            if not (run := playing.play()):
                return None
            finished, briefed = self._keep(run, playing, search), True
            playing.linger(run)
            if (chosen := self._look_back(finished)) != results.RETRY:
                return self._after(finished) if chosen == results.NEXT else None

    def _after(self, finished: Finished) -> Level | None:
        """The next level. The portrait comes between when it is new, and after the last level with principles."""
        following, own = self._catalogue.after(finished.log.level), self._portrait()
        is_new = len(self._firsts.of(self._app.settings.player)) == LEVELS_NEEDED
        if own and finished.is_first and (is_new or not (following and following.principles)):
            portrait(self._app, own, results.NEXT)
        return following

    def _portrait(self) -> Portrait | None:
        return portrait_of(map(Allocation.of, self._firsts.of(self._app.settings.player)))

    def _keep(self, run: Run, playing: Playing, search: Future[Possibilities]) -> Finished:
        player, level = self._app.settings.player, run.level
        attempt = 1 + max(self._progress.of(player, level).attempts, self._shelf.attempts(player, level))
        log = log_of(run, HUMAN, player=player, attempt=attempt, cues=playing.cues)
        is_first = self._firsts.note(log)
        finished = Finished(log, self._app.attempt(partial(self._shelf.keep, log)), search, is_first=is_first)
        finished.rescued = bool(finished.path and finished.path.parent != self._shelf.folder)
        self._app.attempt(partial(self._progress.note, player, level, attempts=attempt))
        self._unjudged.append(finished)
        return finished

    def _look_back(self, finished: Finished) -> str:
        """The results, and all that is watched from them, until the player chooses how to go on."""
        app, log, scene = self._app, finished.log, self._app.scene
        has_next, own = self._catalogue.has_next(log.level), self._portrait()
        chosen = onward = results.NEXT if has_next else results.RETRY
        while True:
            app.scene = scene
            chosen = results.results(app, finished, chosen, has_next=has_next, has_portrait=bool(own))
            if chosen in (results.NEXT, results.RETRY, results.LEVELS):
                return chosen
            if chosen == results.VIDEO:
                finished.video, chosen = self._jobs.film(log, finished.path or Path("run.json")), onward
                continue
            if own and chosen == PORTRAIT:
                portrait(app, own, "Back")
                chosen = onward
                continue
            plans = {plan.label: plan.log for plan in finished.to_watch}
            Watching(app, [plans.get(chosen, log)], "follow", cues=app.settings.cues).watch("Back")

    def _award_stars(self) -> None:
        """A run gets its stars when its level's search is done, even if the player has left its results."""
        for finished in [finished for finished in self._unjudged if finished.search.done()]:
            self._unjudged.remove(finished)
            if finished.verdict and (stars := finished.verdict.stars):
                log = finished.log
                self._app.attempt(partial(self._progress.note, log.player or "", log.level, stars=stars))
