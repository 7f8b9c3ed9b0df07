"""Drawing is most of a report's time, and the panels of one plot are all drawn by the same code."""

from dataclasses import replace
from unittest import mock

from evenhand.reports.page import Destination


def first_panels_only():
    """Within this, `figures` gets every plot, but only its first panel alone."""
    write = Destination.write

    def with_fewer(destination, title, lead, sections, progress=None):
        fewer = [replace(one, plots=[replace(plot, panels=plot.panels[:1]) for plot in one.plots]) for one in sections]
        write(destination, title, lead, fewer, progress)

    return mock.patch.object(Destination, "write", with_fewer)
