import pytest

from evenhand.preferences import rehearsal

_ALL = rehearsal._REHEARSALS


@pytest.fixture(autouse=True)
def _few_rehearsals(monkeypatch):
    """Most tests want only the simulated votes, and the forecast is nearly all the work."""
    monkeypatch.setattr(rehearsal, "_REHEARSALS", 10)


@pytest.fixture
def all_rehearsals(_few_rehearsals, monkeypatch):
    monkeypatch.setattr(rehearsal, "_REHEARSALS", _ALL)


@pytest.fixture
def undrawn(monkeypatch):
    """For a test that looks at no plot."""
    monkeypatch.setattr("evenhand.reports.drawing._files", lambda *_: dict.fromkeys((".svg", ".pdf"), bytes))
