"""Amounts as spreadsheets show them: with a currency, and with marks between thousands."""

import re
from collections.abc import Sequence
from dataclasses import replace

from evenhand.preferences.sheets import Sheet
from evenhand.tables import as_number
from levels.userfiles.errors import brief

_CURRENCY = (
    r"(?:[A-Z]{0,2}[$¢-¥\u20a0-\u20bf]|EUR|USD|GBP|CHF|CAD|AUD|JPY|CNY|INR|SEK|NOK|DKK|PLN|CZK|kr\.?|zł|Kč|Rs\.?)"
)
_AMOUNT = re.compile(rf"({_CURRENCY})? ?(-|[\d.,][\d.,' \u2019]*?) ?({_CURRENCY})?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<mark>[.,' \u2019])(\d{2,3}(?P=mark))*\d{3}(?P<decimals>(?!(?P=mark))[.,]\d+)?")


def is_amount(cell: str) -> bool:
    return as_number(cell) is not None or (bool(_AMOUNT.fullmatch(cell)) and any(map(str.isdigit, cell)))


def with_plain_numbers(table: Sheet, columns: Sequence[str]) -> Sheet:
    """A cell that could mean two numbers, such as 1,100, loses its mark only if a currency or another cell decides."""
    amounts: dict[str, tuple[str, str]] = {}
    first = None
    for column in columns:
        for cell in table.cells[column]:
            if cell not in amounts and (match := _AMOUNT.fullmatch(cell)):
                amounts[cell] = match[2], (currency := match[1] or match[3])
                if currency and currency != amounts[first := first or cell][1]:
                    fault = f"{brief(cell)} and {brief(first)} are in different currencies. Use one for the table."
                    raise table.fault_in(column, cell, fault)
    thousands, decimal = set(" '\u2019"), set[str]()
    for number, currency in amounts.values():
        if not (match := _GROUPED.fullmatch(number)):
            decimal.update(mark for mark in ".," if mark in number)
        elif currency or match["decimals"] or number.count(match["mark"]) > 1:
            thousands.add(match["mark"])
            decimal.update((match["decimals"] or "")[:1])
    thousands -= set(".,") if thousands >= set(".,") else decimal
    plain = {}
    for cell, (number, currency) in amounts.items():
        if (match := _GROUPED.fullmatch(number)) and match["mark"] in thousands:
            number = number.replace(match["mark"], "")
        plain[cell] = "0" if currency and number == "-" else number  # as the format "Accounting" shows 0
    cells = {name: [plain.get(cell, cell) for cell in table.cells[name]] for name in columns}
    return replace(table, cells={**table.cells, **cells})
