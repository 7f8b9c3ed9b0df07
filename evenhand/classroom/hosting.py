"""`host`. It checks all its input before anybody can join."""

import sys
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from pathlib import Path

from evenhand.browser.addresses import address_of, is_private_to_this_machine
from evenhand.browser.serving import HOST, PORT, listening, serve
from evenhand.names.levels import find_levels
from levels.files import THE_FOUR
from levels.level import Level
from levels.userfiles.errors import InputError
from levels.userfiles.paths import PathLike, listed
from levels.userfiles.writing import check_writable

FOLDER = "class"
_MOST_LEVELS = 30


def host(
    levels: Level | PathLike | Iterable[Level | PathLike] = (),
    *,
    experiment: PathLike | None = None,
    out: PathLike = FOLDER,
    host: str = HOST,
    port: int = PORT,
    ready: Callable[[str, str], object] | None = None,
) -> list[Path]:
    """Let a class play in their browsers, until this is interrupted. Then return the class's logs, which are in `out`.

    The levels are the four by default, or those of an `experiment`'s file. With the same `out`, a class goes on from
    where it was. `host="0.0.0.0"` lets in other machines, and port 0 is any free one. Once it listens, it prints the
    players' address and the teacher's secret one, or calls `ready` with them.
    """
    from evenhand.browser.cinema import MOST_WAITING, open_cinema  # these load Flask and Panda3D
    from evenhand.browser.pages import prepare, rehearsing
    from evenhand.classroom.app import class_app, teacher_path
    from evenhand.classroom.room import MOST_PLAYERS, Room
    from evenhand.classroom.store import Store
    from evenhand.classroom.syllabus import Syllabus
    from evenhand.playing.experiment import read_experiment
    from game.timeless import is_timeless

    given, folder = listed(levels), Path(out)
    if experiment is None:
        syllabus = Syllabus(find_levels(given or THE_FOUR))
    elif given:
        raise InputError("an experiment has its own levels. Leave out --level, or --experiment.")
    else:
        trials = read_experiment(Path(experiment))
        syllabus = Syllabus(trials.levels, trials)
    if len(syllabus.levels) > _MOST_LEVELS:
        raise InputError(f"a class can have {_MOST_LEVELS} levels at most, not {len(syllabus.levels):,}.")
    check_writable(folder)
    if choose_first := not syllabus.experiment or syllabus.experiment.design.choose_first:
        _note_clocks(syllabus.levels.values())
    with listening(host, port) as listener, closing(Store(folder)) as store, closing(syllabus):
        room, address = Room(folder.absolute(), store, syllabus), address_of(host, listener)
        syllabus.search()
        announce = partial(ready or _announce, address, address + teacher_path(room))
        walked = [level for level in syllabus.playable.values() if not (choose_first and is_timeless(level))]
        with open_cinema(), rehearsing(walked):
            prepare(syllabus.playable.values())
            # A request may wait for a clip or a replay. With a thread for each, no other request waits behind it.
            serve(class_app(room, address), listener, announce, threads=MOST_PLAYERS + MOST_WAITING)
        return [folder / path.name for path in room.logs()]


def _note_clocks(levels: Iterable[Level]) -> None:
    from game.timeless import limit_needed  # loads NumPy

    for level in levels:
        if limit := limit_needed(level):
            print(
                f"Note: {level.name} is played against the clock, only because some plans take longer than its "
                f"{level.time_limit:g} seconds. With time_limit = {limit}, players choose first, with no clock.",
                file=sys.stderr,
            )


def _announce(players: str, teacher: str) -> None:
    print(f"For the players:  {players}\nFor you alone:    {teacher}", flush=True)
    print("That second page has the QR code, and shows the runs as they come in. Ctrl+C stops.", file=sys.stderr)
    if is_private_to_this_machine(players):
        print("Only this machine can connect. To let in a class, add --host 0.0.0.0", file=sys.stderr)
