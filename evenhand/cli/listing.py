"""`levels` and `strategies`."""

from evenhand import api
from evenhand.cli.arguments import Format, FormatOption
from evenhand.cli.printing import print_rows


def levels(form: FormatOption = Format.table) -> None:
    """List the built-in levels.

    Example: evenhand levels --format csv
    """
    rows = api.list_levels()
    print_rows(rows, list(rows[0]), form)


def strategies(form: FormatOption = Format.table) -> None:
    """List the built-in strategies.

    Example: evenhand strategies
    """
    rows = api.list_strategies()
    print_rows(rows, list(rows[0]), form)
