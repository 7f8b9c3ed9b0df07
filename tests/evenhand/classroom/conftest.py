import functools
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from werkzeug.test import Client

import evenhand
from evenhand.classroom.app import class_app, teacher_path
from evenhand.classroom.room import Room
from evenhand.classroom.store import Store
from evenhand.classroom.syllabus import Syllabus
from evenhand.playing.experiment import read_experiment
from evenhand.playing.judging import possibilities_of

searched = functools.cache(possibilities_of)


class Class:
    """The application in this process. Its browsers outlast a restart."""

    def __init__(self, stack):
        self._stack, self._app = stack, None

    def start(self, levels=("2-receivers", "3-receivers"), experiment=None):
        self._stack.close()
        trials = experiment and read_experiment(Path(experiment))
        syllabus = Syllabus(trials.levels if trials else map(evenhand.load_level, levels), trials)
        syllabus.known = {key: searched(level) for key, level in syllabus.levels.items()}
        self.room = Room(Path("class").absolute(), self._stack.enter_context(closing(Store(Path("class")))), syllabus)
        self._app, self.keys = class_app(self.room, "http://192.168.1.5:8000/"), list(syllabus.levels)
        self.secret = f"/{teacher_path(self.room)}"
        return self

    def stop(self):
        self._stack.close()

    def browser(self):
        return Client(lambda *request: self._app(*request))

    def join(self, name):
        client = self.browser()
        client.get("/")
        assert client.post("/join", data={"name": name}).status_code == 303
        return client

    def switch(self, name, on):
        assert self.browser().post(f"{self.secret}switch", data={"name": name, "on": on}).status_code == 303

    def logs(self):
        return sorted(map(evenhand.load_log, Path("class").glob("*.json")), key=lambda log: (log.player, log.attempt))


@pytest.fixture
def lesson(monkeypatch):
    monkeypatch.setattr("evenhand.browser.theatre.Theatre.film", lambda *_: {})  # nobody watches these moves
    with ExitStack() as stack:
        yield Class(stack)
