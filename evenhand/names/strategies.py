"""STRATEGY: a built-in name, a plan, a Python file or a function."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from evenhand.names.agents import find_pair
from evenhand.names.metrics import find_metric
from evenhand.names.optimal import Optimal
from evenhand.names.plans import Plan, plan_of_rows, read_plan
from evenhand.negotiation.level_domain import domain_of, plan_of
from evenhand.negotiation.protocol import Agent, bargain
from evenhand.provider import Provider
from evenhand.usercode.blame import Watched, first_line
from evenhand.usercode.code import Code, Passed, python_file
from game import strategies
from game.allocation import Allocation
from game.moves import Give, MoveError, Wait
from game.run import Run
from game.script import play
from game.search.objectives import Objective
from game.situation import Situation, Strategy
from game.strategies import SIMPLE
from levels.level import Level
from levels.userfiles.errors import InputError, brief, suggest
from levels.userfiles.paths import PathLike
from levels.userfiles.reading import folded, tidy
from recorder.log import HUMAN

StrategyLike: TypeAlias = Strategy | PathLike | Mapping[str, Any] | list[dict[str, Any]]
_Playing: TypeAlias = Callable[[Level, int], Run]


def find_provider(given: StrategyLike, *, seeded: bool = False) -> Provider:
    """With `seeded`, a function gets seeded global random numbers too, as a file always does."""
    if callable(given):
        return _users(Passed(given, seeded))
    if isinstance(given, Mapping):
        return Provider("allocation", partial(_play_allocation, dict(given)), "An allocation.")
    if isinstance(given, list) and all(isinstance(row, Mapping) for row in given):
        return Provider("plan", partial(_play_plan, plan_of_rows(given)), "A plan.")
    if not isinstance(given, str | os.PathLike):
        raise InputError(
            f"a strategy is a built-in name, a path or a function, or an allocation or a plan, not {brief(given)}."
        )
    text = os.fspath(given)
    name, colon, argument = text.partition(":")
    if name in SIMPLE:
        if colon:
            raise InputError(f"the strategy {name} takes no argument. Write just {name}.")
        return Provider(name, lambda level, seed: play(level, SIMPLE[name], seed), first_line(SIMPLE[name]))
    if name in WITH_ARGUMENT:
        if not argument.strip():
            raise InputError(f"the strategy {name} needs an argument, as in {name}:{WITH_ARGUMENT[name].example}.")
        playing = WITH_ARGUMENT[name].make(argument)
        provider = Provider(f"{name}:{tidy(argument)}", playing, WITH_ARGUMENT[name].description)
        if isinstance(playing, Optimal):
            return replace(provider, caveats=playing.caveats, proves=playing.proves)
        return provider
    if code := python_file(text, "strategy"):
        return _users(code)
    if text.lower().endswith((".csv", ".tsv")):
        return Provider(tidy(Path(text).name), partial(_play_plan, read_plan(Path(text))), "A plan.")
    if os.path.isdir(text):  # noqa: PTH112 (is_dir raises on a long name)
        raise InputError(f"{text}: this is a folder. Name one strategy in it; only `compare` takes a whole folder.")
    examples = [f"{name}:{entry.example}" for name, entry in WITH_ARGUMENT.items()]
    nearby = [path.name for pattern in ("*.py", "*.csv") for path in Path().glob(pattern)]
    hint = suggest(text, [*SIMPLE, *examples, *nearby])
    raise InputError(f"{brief(text)} is not a built-in strategy, a plan (.csv) or a Python file (.py). {hint}")


def _play_plan(plan: Plan, level: Level, seed: int) -> Run:
    return play(level, strategies.follow(plan.on(level)), seed)


def _play_allocation(gives: Mapping[str, Any], level: Level, seed: int) -> Run:
    if {"plan", "exact"} <= gives.keys():
        raise InputError('this is the whole row that `best` returns. Give its plan, as in row["plan"].')
    return Allocation.read(level, gives).delivered(seed)


def _play_favour(wanted: str, level: Level, seed: int) -> Run:
    for group in level.groups:
        if folded(group) == folded(wanted):
            return play(level, strategies.favour(group), seed)
    raise InputError(f"{level.name} has no group {brief(wanted)}. {suggest(wanted, level.groups)}")


def _play_deal(agents: list[Agent], level: Level, seed: int) -> Run:
    deal = bargain(domain_of(level), agents, seed).deal
    return play(level, strategies.follow(() if deal is None else plan_of(deal, level)), seed)


@dataclass(frozen=True)
class WithArgument:
    argument: str
    example: str
    description: str
    make: Callable[[str], _Playing]


WITH_ARGUMENT = {
    "favour": WithArgument("GROUP", "red", first_line(strategies.favour), lambda group: partial(_play_favour, group)),
    "best": WithArgument(
        "KEY",
        "min",
        "The best complete plan by a score, leximin, nash-welfare or mine.py:name.",
        lambda key: Optimal(Objective(find_metric(key, leximin=True))),
    ),
    "worst": WithArgument(
        "KEY",
        "gc",
        "The worst complete plan by one of those.",
        lambda key: Optimal(Objective(find_metric(key, leximin=True), worst=True)),
    ),
    "deal": WithArgument(
        "AGENT,AGENT",
        "boulware,tit-for-tat",
        "What two agents agree on for the two groups, the largest resource first.",
        lambda agents: partial(_play_deal, find_pair([agent.strip() for agent in agents.split(",")])),
    ),
}


def _users(code: Code) -> Provider:
    name = code.name
    return Provider(f"{name}()" if name == HUMAN else name, partial(_play_users, code), code.description)


def _play_users(code: Code, level: Level, seed: int) -> Run:
    """Play a user's strategy, and report its mistakes with their file, line and moment."""
    moment = 0.0

    def when() -> str:
        return f"at {moment:.2f} s of {level.name}"

    def ask(now: Situation) -> Give | Wait | None:
        nonlocal moment
        moment = now.time
        answer: Give | Wait | None = watched.ask(now, when)
        return answer

    with code.ready(seed) as (function, scope), scope:
        watched = Watched(function)
        try:
            return play(level, ask, seed)
        except MoveError as error:
            raise watched.mistake(error.with_traceback(None), when()) from None
