"""What one of the teacher's screens shows, and what it calls the players."""

import random
from dataclasses import asdict, dataclass, replace
from urllib.parse import urlencode

from evenhand.choices.anonymity import name_hider
from evenhand.choices.entries import Entry
from evenhand.classroom.room import MOST_PLAYERS, Finished, Room


@dataclass(frozen=True)
class View:
    """It is kept in the address, so a phone can show names while the projector does not."""

    level: str = ""
    """A tab's key. Left empty, it is the level with the most players, once there is a run."""
    attempt: str = ""
    """Left empty, it is "first" where there are principles, and otherwise "all"."""
    names: str = ""
    first: str = ""
    """The run that waits for a second to be put beside it."""
    upto: str = ""
    """The rows are sorted by so many of the class's runs, so that later ones do not move them."""
    like: str = ""
    """Only those who chose as in this run are shown, with all their reasons."""
    stayed: str = ""
    """On twins: those who did not change their mind are shown, in place of those who did."""
    written: str = ""
    """The run whose reason is shown as it was written, although names are hidden."""
    code: str = ""
    """The player whose code is shown."""

    def link(self, page: str = "./", **changes: object) -> str:
        query = urlencode({key: value for key, value in (asdict(self) | changes).items() if value})
        return f"{page}?{query}" if query else page

    def watch(self, *runs: object) -> str:
        """One run is put beside the one that waits."""
        shown = dict.fromkeys(map(str, runs if runs[1:] else filter(None, [self.first, *runs])))
        return "replay?" + urlencode({"run": list(shown), "names": self.names}, doseq=True)


class Naming:
    """The players' names, or numbers in their place. A number stays the same, and says nothing about who came first."""

    def __init__(self, room: Room, view: View) -> None:
        self.is_hiding, players = view.names != "shown", room.players(removed_too=True)
        self.names = {player.id: player.name for player in players}
        self._hide = name_hider(self.names.values() if self.is_hiding else ())
        if self.is_hiding:
            numbers = random.Random(room.token).sample(range(100, 100 + MOST_PLAYERS), MOST_PLAYERS)
            self.names = {player.id: f"Player {numbers[player.id - 1]}" for player in players}

    def reason(self, run: Finished) -> str | None:
        return run.log.answer and self._hide(run.log.answer, run.log.level)

    def entry(self, run: Finished) -> Entry:
        name = self.names[run.player]
        return replace(run.entry, player=name, person=name, answer=self.reason(run))
