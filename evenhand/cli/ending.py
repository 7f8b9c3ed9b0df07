"""How the command's process ends."""

import errno
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from evenhand.cli.printing import complain
from levels.userfiles.errors import InputError, Terminated

_LAST_SECONDS = 5
_DISK_IS_FULL = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)


@contextmanager
def ending_plainly() -> Iterator[None]:
    """End the command with a message and an exit status. Only a bug in Evenhand shows a traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # a redirected Windows console is not UTF-8
    signals: list[int] = []

    def terminate(number: int, _: object) -> None:
        """Unfinished files are removed on the way out. A user's bare `except:` can delay the end, but not stop it."""
        if not signals:
            signals.append(number)
            last_resort = threading.Timer(_LAST_SECONDS, _end_at_once, [number])
            last_resort.daemon = True
            last_resort.start()
        raise Terminated(number)

    signal.signal(signal.SIGTERM, terminate)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        signal.signal(signal.SIGHUP, terminate)
    try:
        try:
            yield
        finally:
            if signals:
                _end_children()
                raise Terminated(signals[0])
            sys.stdout.flush()
    except InputError as error:
        _fail(str(error))
    except MemoryError:
        _fail("the memory ran out. Ask for less at a time, or use fewer --jobs.")
    except OSError as error:
        if error.errno not in (*_DISK_IS_FULL, errno.EPIPE):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would try again when it exits
        if error.errno == errno.EPIPE:  # the reader has seen enough, as `head` does
            sys.exit(1)
        _fail(f"cannot write {error.filename or 'the results'}: {error.strerror}.")


def _end_at_once(number: int) -> None:
    _end_children()
    os._exit(128 + number)


def _end_children() -> None:
    """Those that a strategy started, if it ran in this process."""
    import psutil

    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()


def _fail(message: str) -> None:
    with suppress(OSError):
        complain(InputError(message))
    sys.exit(2)
