"""Measure Evenhand against its targets: `make bench`, or name the parts. The method is in benchmarks/README.md."""

import compileall
import importlib
import os
import platform
import sys
import tempfile
from pathlib import Path

_MODULES = [
    importlib.import_module(path.stem) for path in sorted(Path(__file__).parent.glob("*.py")) if path.stem != "bench"
]
PARTS = {part.__name__: part for module in _MODULES for part in getattr(module, "PARTS", ())}


def main() -> None:
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        sys.exit(f"There is no part {min(unknown)!r}. Choose from: {', '.join(PARTS)}.")
    for package in ("evenhand", "recorder", "game", "assets", "levels"):
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)  # as pip does when it installs a wheel
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| work | measured | target | |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or PARTS:
            for work, measured, target, met in PARTS[name](Path(folder)):
                verdict = {True: "met", False: "**missed**", None: ""}[met]
                print(f"| {work} | {measured} | {target} | {verdict} |", flush=True)


if __name__ == "__main__":
    main()
