"""A hosted class, and players who send what the game's page would."""

import gzip
import http.client
import json
import re
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from urllib.parse import urlencode, urlsplit

QUICK_LEVEL = """
speed = 20
time_limit = 600  # so that the run does not end by itself, however slow the machine is
decay = 0
receivers = [{ group = "red", satisfaction = 0.1 }, { group = "blue", satisfaction = 0.5 }]
resources = [{ value = 0.5 }, { value = 0.1 }]
"""


@contextmanager
def hosted(*arguments, port=0):
    """The real command: its process, the players' address and the teacher's."""
    line = [sys.executable, "-m", "evenhand", "host", *map(str, arguments), "--port", str(port)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, *(process.stdout.readline().split()[-1] for _ in range(2))
        finally:
            process.terminate()


class Pupil:
    """Like the page, it sends a request again until there is an answer."""

    def __init__(self, address, name):
        self.port, self.cookie, self.seconds = urlsplit(address).port, "", []
        self.ask("/")
        self.ask("/join", form={"name": name})
        self.levels = re.findall(r'formaction="begin/(\w+)"', self.ask("/").decode())

    def ask(self, path, form=None, message=None):
        kind = "application/json" if message else "application/x-www-form-urlencoded"
        body = json.dumps(message) if message else None if form is None else urlencode(form)
        deadline = time.monotonic() + 120
        while True:
            headers = {"Cookie": self.cookie, "Content-Type": kind, "Accept-Encoding": "gzip"}
            try:
                with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
                    connection.request("GET" if body is None else "POST", path, body, headers)
                    reply = connection.getresponse()
                    text = reply.read()
            except (OSError, http.client.HTTPException):
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.3)
                continue
            assert reply.status in (200, 303), (path, reply.status, text)
            self.cookie = reply.getheader("Set-Cookie", self.cookie).partition(";")[0]
            return gzip.decompress(text) if reply.getheader("Content-Encoding") == "gzip" else text

    def begin(self, level):
        self.ask(f"/begin/{self.levels[level]}", form={})
        self.ask("/play/"), self.ask("/play/scene")
        state = json.loads(self.ask("/play/state"))
        self.key, self.count = state["key"], state["count"]

    def move(self, kind, name=""):
        """Whether the run has ended."""
        message = {"key": self.key, "number": self.count, "kind": kind, "name": name, "tick": 0}
        start = time.perf_counter()
        reply = json.loads(self.ask("/play/moves", message=message))
        self.seconds.append(time.perf_counter() - start)
        self.count = reply["count"]
        return bool(reply["ended"])

    def play(self, level, plan, reason="", between=lambda: None):
        self.begin(level)
        for kind, name in [*(step for ball, who in plan for step in (("fetch", ball), ("give", who))), ("stop", "")]:
            between()
            if self.move(kind, name):
                break
        self.ask("/play/answer", form={"key": self.key, "answer": reason})

    def choose(self, level, plan, reason="", think=lambda: None):
        """On a timeless level. It returns the seconds that the clip of the robot's work took to come."""
        self.begin(level)
        self.move("wait")
        think()
        start = time.perf_counter()
        self.ask("/play/deliver", message={"key": self.key, "promises": plan, "seconds": 10})
        self.seconds.append((delivered := time.perf_counter()) - start)
        self.ask("/play/delivery")
        waited = time.perf_counter() - delivered
        self.ask("/play/answer", form={"key": self.key, "answer": reason})
        return waited


# So many simulated players give Ann so many dollars by luck, and so many by merit, with these reasons.
_CAMPS = [
    (9, (3, "A lottery is no reason to get more."), (4, "Ann did more, but Bo worked too.")),
    (3, (3, "They did the same job."), (6, "Ann earned it.")),
    (2, (3, "Nobody deserves luck."), (5, "Work should pay, and Bo needs something.")),
    (5, (3, "Equal is fair."), (3, "Both came to work, so both get the same.")),
    (4, (6, "They knew the rules of the lottery."), (6, "It is her bonus.")),
    (2, (4, "She won, but she can share a little."), (4, "A bit more for Ann.")),
]
BONUS_CLASS = [answers for count, *answers in _CAMPS for _ in range(count)]


def give_the_bonus(pupils, level):
    """Level 0 is `bonus-by-luck`, and 1 is `bonus-by-merit`. Within a camp, only the first says why."""
    said = set()
    for pupil, answers in zip(pupils, BONUS_CLASS, strict=True):
        dollars, reason = answers[level]
        plan = [(f"dollar-{number}", "Ann" if number <= dollars else "Bo") for number in range(1, 7)]
        pupil.choose(level, plan, "" if reason in said else reason)
        said.add(reason)
