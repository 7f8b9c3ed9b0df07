"""Running the `evenhand` command and watching what it costs."""

import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

RUN = ("5-receivers", "neediest-first")
Result = tuple[str, str, str, bool | None]  # work, measured, target, whether it was met


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    """The peak resident memory of the command's own process, without the encoder's."""
    output: str


def command(*arguments: object, watch_memory: bool = False) -> Cost:
    start, peak = time.perf_counter(), 0
    line = [sys.executable, "-m", "evenhand", *map(str, arguments)]
    with psutil.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        while watch_memory and process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
        output, messages = process.communicate()
    if process.returncode:
        sys.exit(messages.decode())
    return Cost(time.perf_counter() - start, peak / 1e6, output.decode())
