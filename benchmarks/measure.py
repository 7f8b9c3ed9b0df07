"""Running the `evenhand` command and watching what it costs."""

import compileall
import io
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

RUN = ("5-receivers", "neediest-first")
ROOT = Path(__file__).parents[1]
RELEASE = "db3566c"
Result = tuple[str, str, str, bool | None]  # work, measured, target, whether it was met


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    """The peak resident memory of the command's own process: without the encoder's, and the workers' unless asked."""
    output: str
    messages: str


def released(folder: Path) -> Path:
    """The code of the last release, taken from git, to measure beside today's."""
    code = folder / "released"
    if not code.exists():
        archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE], capture_output=True, check=True).stdout
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(code, filter="data")
        compileall.compile_dir(code, quiet=1)
    return code


def using(code: Path) -> dict[str, str]:
    """The environment in which Python, with -P, imports Evenhand from that folder."""
    return {**os.environ, "PYTHONPATH": str(code)}


def command(
    *arguments: object,
    watch_memory: bool = False,
    with_workers: bool = False,
    status: int = 0,
    code: Path = ROOT,
    prepare: Callable[[], object] | None = None,
) -> Cost:
    """It must end with `status`. `prepare` runs in the new process, before the command."""
    start, peak = time.perf_counter(), 0
    line = [sys.executable, "-P", "-m", "evenhand", *map(str, arguments)]
    with tempfile.TemporaryFile() as output:
        with psutil.Popen(line, stdout=output, stderr=subprocess.PIPE, preexec_fn=prepare, env=using(code)) as process:
            while watch_memory and process.poll() is None:
                with suppress(psutil.Error):
                    family = [process, *(process.children(recursive=True) if with_workers else ())]
                    peak = max(peak, sum(member.memory_info().rss for member in family))
                time.sleep(0.1 if with_workers else 0.01)
            messages = process.communicate()[1].decode()
        seconds = time.perf_counter() - start
        if process.returncode != status:
            sys.exit(f"{' '.join(line)} ended with status {process.returncode}:\n{messages}")
        output.seek(0)
        return Cost(seconds, peak / 1e6, output.read().decode(), messages)
