"""What a worker process does: it takes batches from its parent, and sends back each result as it comes."""

import _thread
import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO, TypeAlias

from levels.userfiles.errors import InputError, Terminated

TIDYING_SECONDS = 2
"""A worker that is told to stop has this long to remove its unfinished files."""
_Parcels: TypeAlias = queue.SimpleQueue[tuple[bytes, int] | None]
"""Each entry is a pickled batch, and the number of the item to begin with. None means that no more will come."""


def serve() -> None:
    inbox, outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # The pipes to the parent must stay clean. So a user's code reads no input, and prints to standard error.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    signal.signal(signal.SIGTERM, Terminated.raise_it)
    parcels: _Parcels = queue.SimpleQueue()
    busy = threading.Event()
    threading.Thread(target=_listen, args=(inbox, parcels, busy), daemon=True).start()
    with suppress(BrokenPipeError):
        while parcel := parcels.get():
            busy.set()
            _work_on(*parcel, outbox, busy.clear)


def _listen(inbox: BinaryIO, parcels: _Parcels, busy: threading.Event) -> None:
    """Take batches until the pipe closes, and then end this process. It closes when the parent is done, or dies."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            parcels.put(pickle.load(inbox))
    parcels.put(None)
    if busy.is_set():
        _thread.interrupt_main(signal.SIGTERM)
    time.sleep(TIDYING_SECONDS)
    os._exit(1)


def _work_on(parcel: bytes, first: int, outbox: BinaryIO, finished: Callable[[], object]) -> None:
    import cloudpickle

    def send(kind: str, contents: object = None) -> None:
        pickle.dump((kind, cloudpickle.dumps(contents)), outbox)
        outbox.flush()

    try:
        work, items, _ = pickle.loads(parcel)
    except Exception as error:
        send("raised", InputError(f"another process cannot load what you passed ({error}). Use jobs=1, or a file."))
        return
    send("started")
    try:
        for index in range(first, len(items)):
            result = work(items[index])
            if index == len(items) - 1:
                finished()
            send("result", result)
    except KeyboardInterrupt:  # only a user's code raises it here
        sys.exit(1)
    except Exception as error:
        if not isinstance(error, InputError):
            error.add_note(f"In a worker:\n{traceback.format_exc()}")
        finished()
        send("raised", error)
