"""What the name of a row or column says about it."""

import math
import re
from collections.abc import Callable
from statistics import fmean
from typing import TypeAlias

from levels.userfiles.reading import folded

Summary: TypeAlias = Callable[[list[float]], float]

TOTALS = {"total", "totals", "sum"}
SUMMARIES: dict[str, Summary] = {
    **dict.fromkeys((*TOTALS, "all", "summe", "gesamt", "somme", "suma", "totale", "totaal"), math.fsum),
    **dict.fromkeys(("average", "avg", "mean"), fmean),
}
BESIDE_A_SUMMARY = {
    *("grand", "overall", "row", "column", "of", "per", "the", "general", "général"),
    *("point", "value", "valuation", "worth", "score", "bid", "amount", "eur", "usd", "gbp"),
}
PEOPLE = {
    *("name", "person", "people", "who", "receiver", "agent", "player", "participant", "respondent", "student"),
    *("heir", "tenant", "roommate", "housemate", "member", "bidder"),
}
THINGS = {
    *("item", "resource", "good", "thing", "object", "asset", "product", "article", "lot", "room", "chore", "task"),
    *("course", "gegenstand", "objet"),
}
RECORDS = {"id", "", "no", "nr", "number", "index", "timestamp", "date", "time", "email", "username", "zeitstempel"}
"""What a form or a database writes before the answers."""
NO_VALUATIONS = {
    *("weight", "entitlement", "priority", "share", "budget", "income", "age", "year", "id", "capacity", "capacities"),
    *("quantity", "qty", "count", "copies", "supply", "unit", "seat", "quota", "price", "cost", "rent"),
    *("value", "appraisal", "score", "phone", "subtotal", *SUMMARIES, *RECORDS - {""}),
}
_DESCRIBING = {"start", "completion", "address", "response", "max", "your", "full", "market", "grand", "point"}


def words_of(name: str) -> list[str]:
    """Without a unit in brackets."""
    return re.findall(r"[^\W_]+", re.sub(r"\(.*?\)|\[.*?\]", "", folded(name)))


def is_among(word: str, kind: set[str]) -> bool:
    return word in kind or word.removesuffix("s") in kind


def says(name: str, kind: set[str]) -> bool:
    """Whether the name is such a word, alone or with others that only describe it, as in "Student ID"."""
    words = words_of(name) or [""]
    describing = PEOPLE | THINGS | _DESCRIBING
    return any(is_among(word, kind) for word in words) and all(is_among(word, kind | describing) for word in words)


def summaries_in(name: str) -> list[Summary]:
    return [SUMMARIES[word] for word in words_of(name) if word in SUMMARIES]


def is_only_a_summary(name: str) -> bool:
    """As "Grand Total" is, and "All-in-one printer" is not."""
    return all(is_among(word, {*SUMMARIES, *BESIDE_A_SUMMARY, *PEOPLE, *THINGS}) for word in words_of(name))
