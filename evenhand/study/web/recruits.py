"""What a recruiting site puts in a participant's link, and the links that lead back to it."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from sqlite3 import Row
from typing import Self
from urllib.parse import quote, urlencode

from flask import abort

_VALUE = re.compile(r"[\w.@+=-]{1,100}")
_OUR_PLACEHOLDER = re.compile(r"\{([\w.-]+)\}")
_ANY_PLACEHOLDER = re.compile(r"\$?[{<\[][^&]*[}>\]]|%[A-Za-z_]{3,}%|(?<==)X{3,}\b")


@dataclass(frozen=True)
class Recruit:
    id: str | None = None
    """The value of the first of `id_parameters`."""
    parameters: Mapping[str, str] = field(default_factory=dict)
    """All of them that the link had."""

    @classmethod
    def sent(cls, fields: Mapping[str, str], names: Sequence[str]) -> Self:
        """An unfilled placeholder, {{%PROLIFIC_PID%}}, is refused: it would make all who came by it one person."""
        given = {name.lower(): value.strip() for name, value in fields.items()}
        kept = {name: value for name in names if (value := given.get(name.lower()))}
        if not all(map(_VALUE.fullmatch, kept.values())):
            abort(400, "bad_link")
        return cls(kept.get(names[0]) if names else None, kept)

    @classmethod
    def stored(cls, person: Row) -> Self:
        return cls(person["outside_id"], json.loads(person["parameters"]))

    def query(self, **more: str) -> str:
        """What follows the survey's own address. Empty values are left out."""
        query = urlencode({name: value for name, value in {**self.parameters, **more}.items() if value})
        return f"?{query}" if query else ""

    def filled(self, link: str, names: Sequence[str]) -> str:
        """An exit's link with this person's values. One that they lack is left empty."""
        values = {name.lower(): "" for name in names} | {name.lower(): text for name, text in self.parameters.items()}
        if names:
            values["id"] = self.id or ""
        return _OUR_PLACEHOLDER.sub(
            lambda found: quote(values[name], safe="") if (name := found[1].lower()) in values else found[0], link
        )


def unfilled(link: str, names: Sequence[str]) -> list[str]:
    """What looks like a placeholder in an exit's link, and is never filled."""
    return _ANY_PLACEHOLDER.findall(Recruit().filled(link, names))
