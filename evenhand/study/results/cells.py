"""The cells that several tables of a study's report share."""

from collections import UserString, defaultdict
from collections.abc import Iterable

from evenhand.preferences.agreement import Agreement
from evenhand.preferences.contrast import Contrast
from evenhand.reports.cells import figure, p_value, percent, span
from evenhand.reports.estimates import SIGNIFICANT
from evenhand.reports.page import Table
from evenhand.tables import Row

_UNFOLDED = 3


def agreement_cells(a: Agreement) -> Row:
    counts: Row = {"match": a.match, "mismatch": a.mismatch, "ties": a.ties}
    counts |= {"c(z)": figure(a.c, "z.2f"), "95% interval": span(a.low, a.high, "z.2f")}
    return counts | {"paper's p": p_value(a.p), "p": p_value(a.p_participants)}


def contrast_tables(what: str, heading: str, found: Iterable[Contrast], *, shares: bool = False) -> list[Table]:
    """One for each pair of conditions. `what` is compared, and `heading` stands above the contrasts' names."""
    pairs: defaultdict[tuple[str, str], list[Row]] = defaultdict(list)
    form = "z.0%" if shares else "z.2f"
    for c in found:
        a, b = (UserString(percent(one)) if shares else figure(one, form) for one in (c.c_a, c.c_b))
        pairs[c.a, c.b].append(
            {heading: c.metric, f"in {c.a}": a, f"in {c.b}": b}
            | {"difference": figure(c.difference, form), "95% interval": span(c.low, c.high, form)}
            | {"p": p_value(c.p), "p, Holm": p_value(c.p_holm)}
        )
    return [Table(f"{what}: {a} against {b}", rows, folded=len(pairs) > _UNFOLDED) for (a, b), rows in pairs.items()]


def clearest(found: Iterable[Contrast]) -> Contrast | None:
    """Of the differences that are shown, the one with the least p. Of several, the largest."""
    shown = [each for each in found if each.p_holm < SIGNIFICANT]
    return min(shown, key=lambda each: (each.p, -abs(each.difference)), default=None)


def condition_in_words(name: str) -> str:
    """For a study that has conditions. Some people may have come before it did."""
    return name or "(none)"
