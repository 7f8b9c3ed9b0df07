"""A player's place in the class, as the game in a page needs it."""

from dataclasses import replace

from flask import abort

from evenhand.browser.attempts import Attempt, Link
from evenhand.browser.site import cookie_named
from evenhand.classroom.room import REASONS, SCORES, Room
from evenhand.classroom.store import Player, Round
from evenhand.playing.experiment import QUESTION, Experiment
from evenhand.playing.portrait import LEVELS_NEEDED
from evenhand.playing.words import briefing_of
from evenhand.provider import log_of
from game.principles import principles_to_show
from game.run import Run
from levels.userfiles.reading import tidy
from recorder.log import HUMAN

_ALL_LEVELS = "All levels"


class Seats:
    """The `Owner` of a class's attempts. Each method is about the player whose request this is."""

    def __init__(self, room: Room) -> None:
        self._room, self.cookie_name = room, f"evenhand-class-{room.id}"

    def player(self) -> Player | None:
        return self._room.player(cookie_named(self.cookie_name))

    def attempt(self) -> Attempt | None:
        room, player = self._room, self.player()
        if not player or not (now := room.current(player)):
            return None
        attempt = Attempt(
            key=f"{room.id}-{now.id}",
            level=room.syllabus.playable[now.level],
            moves=now.moves,
            log=None if now.stage == "playing" else room.log_of(now),
        )
        experiment = room.syllabus.experiment
        return self._as_trial(attempt, now, experiment) if experiment else self._as_free_play(attempt, now, player)

    def has_portrait(self, player: Player) -> bool:
        return self._room.is_on(SCORES) and len(self._questions_answered(player)) >= LEVELS_NEEDED

    def keep(self, attempt: Attempt, moves: str) -> None:
        self._room.keep_moves(self._round_of(attempt)[1], moves)

    def finish(self, attempt: Attempt, run: Run) -> None:
        player, now = self._round_of(attempt)
        about = {"attempt": now.attempt, "cues": attempt.cues, "experiment": now.experiment, "trial": now.trial}
        ask = self._room.is_on(REASONS) if now.trial is None else now.trial > 0
        self._room.keep_log(now, log_of(run, HUMAN, player=player.name, **about), ask=ask)

    def answer(self, attempt: Attempt, text: str) -> None:
        assert attempt.log
        log = replace(attempt.log, answer=attempt.log.answer or tidy(text) or None)
        self._room.keep_log(self._round_of(attempt)[1], log, ask=False)

    def _questions_answered(self, player: Player) -> list[Round]:
        """The first finished round on each level with principles. An experiment has none, as it shows no results."""
        levels, first = self._room.syllabus.levels, dict[str, Round]()
        for one in self._room.rounds_of(player):
            if one.stage != "playing" and one.trial is None and principles_to_show(levels[one.level]):
                first.setdefault(one.level, one)
        return list(first.values())

    def _round_of(self, attempt: Attempt) -> tuple[Player, Round]:
        """The round is found by the attempt's key, since another tab may have begun another level meanwhile."""
        player = self.player() or abort(409)
        return player, next(one for one in self._room.rounds_of(player) if attempt.key.endswith(f"-{one.id}"))

    def _as_trial(self, attempt: Attempt, now: Round, experiment: Experiment) -> Attempt:
        return replace(
            attempt,
            heading=experiment.heading(now.trial or 0),
            story=attempt.level.description,
            cues=experiment.design.cues,
            choose_first=experiment.design.choose_first,
            may_restart=not now.trial,
            question=experiment.design.question if now.stage == "asking" else None,
        )

    def _onward(self, now: Round, player: Player) -> tuple[Link, ...]:
        """The portrait comes first when this run has earned it, and after the last level."""
        room, keys = self._room, list(self._room.syllabus.levels)
        later = [key for key in keys[keys.index(now.level) + 1 :] if room.is_on(key)]
        links = [Link("Next", f"../begin/{key}", post=True, leads_on=True) for key in later[:1]]
        if self.has_portrait(player):
            comes_first = not later or self._questions_answered(player)[LEVELS_NEEDED - 1 :] == [now]
            links.insert(0 if comes_first else 1, Link("Your portrait", "../portrait", leads_on=comes_first))
        is_last = not links
        if room.is_on(now.level):
            links.append(Link("Try again", f"../begin/{now.level}", post=True))
        return (*links, Link(_ALL_LEVELS, "../", leads_on=is_last))

    def _as_free_play(self, attempt: Attempt, now: Round, player: Player) -> Attempt:
        room = self._room
        return replace(
            attempt,
            story=attempt.level.description,
            task=briefing_of(attempt.level, stars=room.is_on(SCORES)).task,
            choose_first=True,
            question=QUESTION if now.stage == "asking" else None,
            scores="shown" if room.is_on(SCORES) else "later",
            known=room.syllabus.known.get(now.level),
            search_failed=now.level in room.syllabus.failed,
            onward=self._onward(now, player) if attempt.log else (),
            leave=_ALL_LEVELS,
        )
