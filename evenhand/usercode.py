"""Loading a user's Python file, and saying where in it something went wrong."""

import inspect
import sys
import sysconfig
import traceback
from collections.abc import Callable
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from levels.errors import InputError, suggest
from levels.reading import reading

_OUR_FOLDERS = [Path(__file__).parents[1] / name for name in ("evenhand", "game", "levels", "recorder")]
_LIBRARIES = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]


def load_function(path: Path, name: str) -> Callable[..., Any]:
    """Run the file anew, so that no state lasts from an earlier load, and return its function `name`."""
    with reading(path, kind="Python file", megabytes=10) as source:
        module = ModuleType(f"_evenhand_user_{path.stem}")
    module.__file__ = str(path.absolute())
    sys.modules[module.__name__] = module  # dataclasses look their module up here
    if (folder := str(path.absolute().parent)) not in sys.path:
        sys.path.append(folder)  # last, so that its neighbours can be imported but hide nothing
    try:
        exec(compile(source, str(path), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"{place_of(error) or path}: {describe(error)}") from error
    function: object = getattr(module, name, None)
    if not callable(function):
        own = [k for k, v in vars(module).items() if inspect.isfunction(v) and v.__module__ == module.__name__]
        mend = f"{suggest(name, own)} Name another as {path.name}:NAME." if own else f"Define {name}(…) in it."
        raise InputError(f"{path}: there is no function {name!r}. {mend}")
    return function


def describe(error: BaseException) -> str:
    detail = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {detail}".removesuffix(": ")


def place_of(error: BaseException) -> str | None:
    """The innermost line of the user's own code that led to an error: not ours, and not a library's."""
    if isinstance(error, SyntaxError) and error.filename and error.lineno and error.filename[0] != "<":
        return _place(error.filename, error.lineno)
    frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    theirs = [frame for frame in frames if not _within(frame[0], _OUR_FOLDERS)]
    own = [frame for frame in theirs if not _within(frame[0], _LIBRARIES) and Path(frame[0]).is_file()]
    return _place(*own[-1]) if own else _place(*theirs[0]) if theirs else None


class Watched:
    """A user's function that remembers the line from which it last returned, to blame a wrong answer on."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._frame: FrameType | None = None

    def __call__(self, argument: object) -> Any:
        if sys.getprofile():  # somebody is profiling: do without the line rather than disturb them
            return self._function(argument)
        sys.setprofile(self._catch_frame)
        try:
            return self._function(argument)
        finally:
            sys.setprofile(None)

    def _catch_frame(self, frame: FrameType, event: str, _: object) -> None:
        if event == "call":
            self._frame = frame
            sys.setprofile(None)

    def place(self) -> str | None:
        if self._frame:
            return _place(self._frame.f_code.co_filename, self._frame.f_lineno)
        code = getattr(self._function, "__code__", None)
        return _place(code.co_filename, code.co_firstlineno) if code else None


def _place(filename: str, line: int) -> str:
    return f"{filename}, line {line}"


def _within(filename: str, folders: list[Path]) -> bool:
    return any(Path(filename).is_relative_to(folder) for folder in folders)
