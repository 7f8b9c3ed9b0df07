"""What a class or a study must provide, so that its people can play a level in a page."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

from evenhand.playing.judging import Possibilities
from game.run import Run
from levels.level import Level
from recorder.log import Log
from recorder.log_schema import Cueing

LONGEST_ANSWER = 2_000  # characters


class Link(NamedTuple):
    """A button under the results. Its address is relative to the game's page."""

    label: str
    address: str
    post: bool = False
    leads_on: bool = False
    """It stays in view, however long the results are."""


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """One player's try at one level: what the page shows and allows, and how far the player has come."""

    key: str
    """Unique to the player and the attempt, and the same after the server restarts. It is no secret."""
    level: Level
    moves: str = ""
    """What `Owner.keep` was last given."""
    log: Log | None = None
    heading: str = ""
    """By default the level's title."""
    story: str = ""
    task: str = ""
    """By default a task that names no principle of fairness."""
    cues: Cueing = "full"
    choose_first: bool = False
    """If the level is timeless, there is no clock. The run for `Owner.finish` then brings its own keys for the log."""
    may_restart: bool = True
    """A restart stays within the attempt, and leaves no log."""
    question: str | None = None
    """Asked after the run, before any score is shown."""
    scores: Literal["shown", "later", "never"] = "never"
    known: Possibilities | None = None
    """The level's plans, for the stars. Until they are there, the results refresh themselves."""
    search_failed: bool = False
    onward: tuple[Link, ...] = ()
    leave: str | None = None
    """The label of a link to the owner's page, if the player may leave before the end."""
    words: Mapping[str, str] = field(default_factory=dict)
    """These replace entries of `PLAY_WORDS`."""
    language: str = "en"
    rtl: bool = False
    banner: str = ""
    """A line in English above every page, followed by `banner_links`."""
    banner_links: tuple[Link, ...] = ()


class Owner(Protocol):
    """Each method is called within the player's request. Calls that change one attempt never overlap."""

    def attempt(self) -> Attempt | None:
        """This player's current attempt. With None, they are sent to the owner's page."""

    def keep(self, attempt: Attempt, moves: str) -> None:
        """Store this text in place of the last, before returning."""

    def finish(self, attempt: Attempt, run: Run) -> None:
        """Store the run's log before returning. It is called again for as long as the attempt has no log."""

    def answer(self, attempt: Attempt, text: str) -> None:
        """Store the reply to the question, which may be empty. The attempt then has no question."""
