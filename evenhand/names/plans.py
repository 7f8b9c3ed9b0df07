"""Plans: a list of deliveries as a CSV file or as rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from evenhand.tables import Line, as_number, read_table, write_csv
from game.metrics import TIE
from game.strategies import Step
from levels.level import Level, Resource
from levels.userfiles.errors import InputError, brief, suggest
from levels.userfiles.reading import folded

_COLUMNS = ("resource", "receiver")


@dataclass(frozen=True)
class Plan:
    place: str
    """For a message, before the number of a line."""
    lines: list[Line]

    def on(self, level: Level) -> list[Step]:
        """The steps, all checked against the level before any is played."""
        left = {folded(resource.name): resource for resource in level.resources}
        receivers = {folded(receiver.name): receiver.name for receiver in level.receivers}
        steps = []
        for line in self.lines:
            try:
                resource = _resource(line.cells["resource"], left, level)
                steps.append(Step(resource.name, _receiver(line.cells["receiver"], receivers), _start(line)))
            except InputError as error:
                raise InputError(f"{self.place} {line.number}: {error}") from None
            del left[folded(resource.name)]
        return steps


def read_plan(path: Path) -> Plan:
    return Plan(f"{path}: line", read_table(path, kind="plan", required=_COLUMNS, optional=("start",)))


def plan_of_rows(rows: Sequence[Mapping[str, object]]) -> Plan:
    """As `best` returns it."""
    lines = [Line(number, {key: str(cell) for key, cell in row.items()}) for number, row in enumerate(rows, 1)]
    for line in lines:
        if not {*_COLUMNS} <= line.cells.keys() <= {*_COLUMNS, "start"}:
            raise InputError(f"the plan's step {line.number} needs a resource and a receiver, and may have a start.")
    return Plan("the plan's step", lines)


def write_plan(plan: Sequence[Step], path: Path) -> None:
    write_csv([step._asdict() for step in plan], _COLUMNS, path)


def _resource(cell: str, left: Mapping[str, Resource], level: Level) -> Resource:
    if folded(cell) in left:
        return left[folded(cell)]
    if folded(cell) in map(folded, level.kinds):
        of_kind = [resource for resource in left.values() if folded(resource.kind or "") == folded(cell)]
        if not of_kind:
            raise InputError(f"every resource of the kind {cell!r} was already given on an earlier line.")
        return _first_to_arrive(of_kind)
    if any(folded(resource.name) == folded(cell) for resource in level.resources):
        raise InputError(f"{cell!r} was already given on an earlier line.")
    if not left:
        raise InputError(f"all {len(level.resources)} resources of {level.name} are already given.")
    if (value := as_number(cell)) is None:
        names = [*level.kinds, *(resource.name for resource in left.values())]
        raise InputError(f"{level.name} has no resource {brief(cell)}. {suggest(cell, names)}")
    if of_value := [resource for resource in left.values() if abs(resource.value - value) < TIE]:
        return _first_to_arrive(of_value)
    values = brief(sorted({resource.value for resource in left.values()}))
    raise InputError(f"no resource of value {cell} is left. Those left have the values {values}.")


def _first_to_arrive(resources: Sequence[Resource]) -> Resource:
    return min(resources, key=lambda resource: resource.arrives)


def _receiver(cell: str, receivers: Mapping[str, str]) -> str:
    if folded(cell) not in receivers:
        raise InputError(f"there is no receiver {brief(cell)}. {suggest(cell, receivers.values())}")
    return receivers[folded(cell)]


def _start(line: Line) -> float:
    cell = line.cells.get("start") or "0"
    if (start := as_number(cell)) is None or start < 0:
        raise InputError(f"start should be a number of seconds, 0 or more, not {brief(cell)}.")
    return start
