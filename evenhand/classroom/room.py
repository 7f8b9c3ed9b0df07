"""A class: its players, their rounds and the teacher's switches. Each change is stored before it is seen."""

import hmac
import itertools
import math
import sys
import threading
import time
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from evenhand.choices.entries import Entry, entry_of
from evenhand.classroom.store import Player, Round, Store
from evenhand.classroom.syllabus import Syllabus
from evenhand.playing.keeping import log_name, save_for_good
from evenhand.playing.rounds import Due
from levels.userfiles.errors import InputError
from levels.userfiles.reading import folded
from levels.userfiles.wording import counted
from recorder.log import Log, read_log

MOST_PLAYERS = 500
MOST_RUNS = 100  # of one player, outside an experiment
SCORES, REASONS, NAMES = "scores", "reasons", "names"
"""Three of the teacher's switches. The others are the levels' keys. All start as on."""
REMOVED = ".removed"
"""The folder for the logs of removed players. It is hidden, so `score` does not count them."""


class RefusedError(Exception):
    """Its message is for the player."""


class Finished(NamedTuple):
    id: int
    """The id of its round."""
    player: int
    level: str
    file: str
    log: Log
    """Without its track, which is most of a log's size."""
    entry: Entry


class Room:
    def __init__(self, folder: Path, store: Store, syllabus: Syllabus) -> None:
        self.folder, self.syllabus = folder, syllabus
        self._store, self._lock, self._facts = store, threading.RLock(), store.facts()
        self.token, self.id = self._facts["token"], self._facts["id"]
        self._players = {player.cookie: player for player in store.players()}
        self._rounds: defaultdict[int, dict[int, Round]] = defaultdict(dict)
        self._finished: dict[int, Finished] = {}
        self._moved: dict[int, float] = {}
        self._names = {folded(player.name) for player in self.players()}
        stored = store.rounds()
        self._set_aside()
        self._rename_switches()
        self._ids = itertools.count(1 + max((one.id for one in stored), default=0))
        self._recall([replace(one, level=syllabus.key_for(one.level)) for one in stored])

    def is_on(self, switch: str) -> bool:
        return self._facts.get(f"switch {switch}") != "off"

    @property
    def are_all_open(self) -> bool:
        return all(map(self.is_on, self.syllabus.levels))

    def set(self, switch: str, *, on: bool) -> None:
        name, value = f"switch {switch}", "on" if on else "off"
        with self._lock:
            self._store.put_fact(name, value)
            self._facts[name] = value

    def player(self, cookie: str | None) -> Player | None:
        return self._players.get(cookie or "")

    def player_with_code(self, typed: str) -> Player | None:
        code = "".join(filter(str.isalnum, typed)).upper().encode()
        return next((p for p in self.players() if hmac.compare_digest(p.code.replace("-", "").encode(), code)), None)

    def players(self, *, removed_too: bool = False) -> list[Player]:
        with self._lock:
            return [player for player in self._players.values() if removed_too or not player.removed]

    def join(self, cookie: str, name: str) -> Player:
        """The second Anna becomes "Anna (2)", also in her logs. A cookie that has a player keeps that player."""
        with self._lock:
            if cookie not in self._players:
                if len(self._players) >= MOST_PLAYERS:
                    raise RefusedError(f"This class is full. It can have {MOST_PLAYERS} players at most.")
                names = itertools.chain([name], (f"{name} ({number})" for number in itertools.count(2)))
                free = next(each for each in names if folded(each) not in self._names)
                self._put(Player(len(self._players) + 1, cookie, free))
                self._names.add(folded(free))
            return self._players[cookie]

    def remove(self, player: Player) -> None:
        """Their name is free again, and their logs leave the class. So whoever joins again is counted once."""
        with self._lock:
            self._put(replace(self._players[player.cookie], removed=True))
            self._names.discard(folded(player.name))
            self._set_aside()

    def rounds_of(self, player: Player) -> list[Round]:
        with self._lock:
            return list(self._rounds[player.id].values())

    def current(self, player: Player) -> Round | None:
        """The round that their page shows. If its level is closed, they can go on only if they have begun."""
        with self._lock:
            now = None if player.removed else self._rounds[player.id].get(player.current or 0)
        return now if now and (now.stage != "playing" or now.moves or self.is_on(now.level)) else None

    def seconds_since_a_move(self, player: Player) -> float:
        return time.monotonic() - self._moved.get(player.id, float("-inf"))

    def begin(self, player: Player, level: str, *, due: Due | None = None) -> None:
        """Start a round, or go on with one that the player left unfinished. `due` is for an experiment."""
        trial = due.trial if due else None
        with self._lock:
            own = [one for one in self.rounds_of(player) if one.level == level]
            if not self.is_on(level):
                raise RefusedError("Your teacher has closed this level.")
            now = next((one for one in own if (one.stage == "playing" if trial is None else one.trial == trial)), None)
            if not now:
                if trial is None and len(self._rounds[player.id]) >= MOST_RUNS:
                    raise RefusedError(f"A player can have {MOST_RUNS} runs at most.")
                experiment = self.syllabus.experiment_name
                attempt = due.attempt if due else 1 + max((one.attempt for one in own), default=0)
                file = log_name(player.name, self.syllabus.playable[level].name)
                self._put(now := Round(next(self._ids), player.id, level, attempt, experiment, trial, file))
            self.show(player, now)

    def show(self, player: Player, now: Round) -> None:
        with self._lock:
            player = self._players[player.cookie]
            if (before := self.current(player)) and before.id != now.id and before.stage != "playing":
                self._put(replace(before, moves=""))
            self._put(replace(player, current=now.id))

    def keep_moves(self, now: Round, moves: str) -> None:
        self._put(replace(now, moves=moves))
        self._moved[now.player] = time.monotonic()

    def keep_log(self, now: Round, log: Log, *, ask: bool) -> None:
        save_for_good(log, self.folder / now.file)
        with self._lock:
            self._put(replace(now, stage="asking" if ask else "done"))
            self._note(now, log)
            if now.player not in {player.id for player in self.players()}:
                self._set_aside()

    def log_of(self, now: Round | Finished) -> Log:
        return read_log(self.folder / now.file)

    def finished(self) -> list[Finished]:
        """The runs of the present players, in the order in which they were finished."""
        with self._lock:
            present = {player.id for player in self.players()}
            return [run for run in self._finished.values() if run.player in present]

    def logs(self) -> list[Path]:
        return [self.folder / run.file for run in self.finished()]

    def _put(self, record: Player | Round) -> None:
        with self._lock:
            self._store.put(record)
            if isinstance(record, Player):
                self._players[record.cookie] = record
            else:
                self._rounds[record.player][record.id] = record

    def _note(self, now: Round, log: Log) -> None:
        light = replace(log, level=self.syllabus.playable[now.level], track=())
        self._finished[now.id] = Finished(
            now.id, now.player, now.level, now.file, light, entry_of(light, path=str(now.id))
        )

    def _set_aside(self) -> None:
        removed = {player.id for player in self._players.values() if player.removed}
        for path in [self.folder / one.file for one in self._store.rounds() if one.player in removed]:
            try:
                if path.exists():
                    (self.folder / REMOVED).mkdir(exist_ok=True)
                    path.replace(self.folder / REMOVED / path.name)
            except OSError as error:
                print(f"Warning: a removed player's log stays among the others for now: {error}", file=sys.stderr)

    def _rename_switches(self) -> None:
        """A level that was closed under its key of an earlier release stays closed."""
        for switch in [name.removeprefix("switch ") for name in self._facts if name.startswith("switch ")]:
            if f"switch {(key := self.syllabus.key_for(switch))}" not in self._facts:
                self.set(key, on=self.is_on(switch))

    def _recall(self, stored: list[Round]) -> None:
        """The logs say what is finished: the server may have been killed just after it saved one."""
        experiment, by_file = self.syllabus.experiment, {one.file: one for one in stored}
        name, players = self.syllabus.experiment_name, {player.id: player for player in self._players.values()}
        for one in stored:
            if one.stage == "playing" and one.experiment == name and one.level in self.syllabus.playable:
                trials = dict(enumerate(experiment.trials_of(players[one.player].name))) if experiment else {}
                if one.trial is None or (one.trial in trials and self.syllabus.key_of(trials[one.trial]) == one.level):
                    self._rounds[one.player][one.id] = one
        hidden, others, begun = Counter[str](), 0, {one.file: one.id for one in stored}
        for path in sorted(self.folder.glob("*.json"), key=lambda path: begun.get(path.name, math.inf)):
            try:
                log = read_log(path)
            except InputError as error:
                print(f"Warning: {error}", file=sys.stderr)
                continue
            self._names.add(folded(log.player or ""))
            if experiment and log.experiment == name:
                experiment.refuse_if_changed(path, log)
            now, key = by_file.get(path.name) or self._adopt(path, log), self.syllabus.key_of(log.level)
            if not now or now.experiment != name:
                others += 1
            elif key in self.syllabus.playable:
                asking = now.stage != "done" and now.trial != 0 and not log.answer
                now = replace(now, level=key, stage="asking" if asking else "done")
                self._rounds[now.player][now.id] = now
                self._note(now, log)
            else:
                hidden[log.level.name] += 1
        self._warn_of_hidden_runs(hidden, others)

    def _adopt(self, path: Path, log: Log) -> Round | None:
        """After a backup was restored, the store does not know a player's later runs. They count all the same."""
        player = next((player for player in self.players() if player.name == log.player), None)
        if not player or not log.attempt:
            return None
        about = self.syllabus.key_of(log.level), log.attempt, log.experiment, log.trial
        self._store.put(now := Round(next(self._ids), player.id, *about, path.name, "done"))
        return now

    def _warn_of_hidden_runs(self, by_level: Counter[str], others: int) -> None:
        hosted = {level.name for level in self.syllabus.playable.values()}
        causes = {
            f"the rules of {name} have changed" if name in hosted else f"{name} is not among today's levels": runs
            for name, runs in by_level.items()
        }
        if others:
            causes["some logs are of other players or of another experiment"] = others
        for cause, runs in causes.items():
            print(
                f"Warning: {cause}, so the class's pages leave out {counted(runs, 'earlier run')}. "
                f"The logs are still in {self.folder}.",
                file=sys.stderr,
            )
