"""Numbers for a report's table in a form of their own. Being no `str`, they are still aligned as numbers."""

from collections import UserString


def figure(number: float | None, form: str) -> UserString | None:
    return None if number is None else UserString(format(number, form))


def span(low: float | None, high: float | None, form: str) -> UserString | None:
    return None if low is None else UserString(f"{low:{form}} to {high:{form}}")


def percent(share: float) -> str:
    """A half rounds up, but nothing rounds to all or to none."""
    if 1e-9 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 - 1e-9 else f"{share + 1e-9:.0%}"


def p_value(p: float | None) -> UserString | None:
    return UserString("< 0.001") if p is not None and p < 0.001 else figure(p, ".3f")


def holm_in_words(p: float) -> str:
    return f"Holm's p {'' if p < 0.001 else '= '}{p_value(p)}"


class Best(UserString):
    """The best number of its column. A page shows it in bold, and a terminal with a star."""

    def __str__(self) -> str:
        return f"*{self.data}"
