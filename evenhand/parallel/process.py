"""One worker process, as its parent sees it."""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import NamedTuple

from evenhand.parallel.child import TIDYING_SECONDS

_START = "import sys; sys.path[:] = sys.argv[1:]; from evenhand.parallel.child import serve; serve()"


class Message(NamedTuple):
    sender: "Process"
    kind: str
    """One of "started", "result", "raised" and "ended"."""
    contents: bytes


class Process:
    """A new Python process. It imports the code as it is now, and starts in `folder` or in the working folder.

    Ctrl-C does not reach it, so its parent must stop it. On Linux, it and its children also die with the parent.
    """

    def __init__(self, mailbox: "queue.SimpleQueue[Message]", folder: str | None = None) -> None:
        self._lifeline: tuple[int, ...] = os.pipe() if sys.platform == "linux" else ()
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
            env={"PYTHONHASHSEED": "0", **os.environ},  # the order of a set of names is then the same in every worker
            start_new_session=True,
            pass_fds=self._lifeline[:1],
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        for end in self._lifeline[:1]:
            _kill_when_closed(end, self._process.pid)
        self.files: frozenset[str] = frozenset()
        """The users' files that it has run."""
        threading.Thread(target=self._listen, args=(mailbox,), daemon=True).start()

    @property
    def status(self) -> int | None:
        """Its exit status, once it has ended."""
        return self._process.poll()

    def send(self, parcel: bytes, first: int) -> None:
        assert self._process.stdin
        with suppress(OSError):  # it has ended, and the mailbox will say so
            pickle.dump((parcel, first), self._process.stdin)
            self._process.stdin.flush()

    def ask_to_stop(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def close(self, patience: float = TIDYING_SECONDS) -> None:
        """End the process and its children. First it gets `patience` seconds to end by itself."""
        try:
            if patience:
                self.ask_to_stop()
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(patience)
        finally:
            self._kill_its_children()
            self._process.kill()
            self._process.wait()
            self.ask_to_stop()
            ends, self._lifeline = self._lifeline, ()
            for end in ends:
                os.close(end)

    def _kill_its_children(self) -> None:
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        elif self.status is None:  # Windows cannot kill a group, and finds only a living process's children
            import psutil

            with suppress(psutil.Error):
                for child in psutil.Process(self._process.pid).children(recursive=True):
                    with suppress(psutil.Error):
                        child.kill()

    def _listen(self, mailbox: "queue.SimpleQueue[Message]") -> None:
        assert self._process.stdout
        with self._process.stdout as pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                mailbox.put(Message(self, *pickle.load(pipe)))
        mailbox.put(Message(self, "ended", b""))


def _kill_when_closed(pipe: int, group: int) -> None:
    """Let Linux kill a group of processes when the pipe's other end closes, which it does however its holder dies."""
    import fcntl

    fcntl.fcntl(pipe, fcntl.F_SETOWN, -group)
    fcntl.fcntl(pipe, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(pipe, fcntl.F_SETFL, os.O_ASYNC)
