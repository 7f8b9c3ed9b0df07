"""Running a user's file with fresh modules that no other file sees."""

import functools
import inspect
import os
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, ClassVar, Self

from evenhand.usercode.blame import blamed_on
from evenhand.usercode.hints import hint_for
from evenhand.usercode.libraries import is_installed, is_library
from evenhand.usercode.source import Place, Source, read_module
from levels.userfiles.errors import InputError, suggest


class Scope:
    """Inside a `with` block, `import` finds the file's own modules. The block can be entered again and again.

    Outside it, Python is as it was: its modules, its search path and its working folder.
    """

    entered: ClassVar[list["Scope"]] = []
    """A strategy may run another strategy, so scopes can nest. The last one is in force."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._modules: dict[str, ModuleType | None] = {}
        self._path: list[str] = []
        self._working_folder: str | None = None
        self._loading = False
        self._marks: Counter[str] = Counter()
        self.results: dict[Hashable, dict[Hashable, Any]] = {}
        """For each function marked `once`, what it has returned here, by its arguments."""

    @property
    def modules(self) -> dict[str, ModuleType]:
        """The file and the modules that it has imported so far, while the scope is entered."""
        return {name: module for name in self._modules if (module := sys.modules.get(name))}

    def function(self, name: str) -> Callable[..., Any]:
        """Run the file, and return its function `name`."""
        source, path = self.source, self.source.path
        if any(scope._loading and scope.source == source for scope in self.entered):
            raise InputError('loading the file runs it again. Put this line under `if __name__ == "__main__":`.')
        module = ModuleType(f"_evenhand_user_{path.stem}")
        module.__file__ = f"{source.folder}{os.sep}{path.name}"
        self._modules[module.__name__] = sys.modules[module.__name__] = module  # dataclasses look it up there
        self._loading = True
        with blamed_on(path):
            exec(_compiled(source.text.decode(), str(path)), vars(module))
        self._loading = False
        function: object = getattr(module, name, None)
        if not callable(function):
            own = [k for k, v in vars(module).items() if inspect.isfunction(v) and v.__module__ == module.__name__]
            mend = f"{suggest(name, own)} Name another as {path.name}:NAME." if own else f"Define {name}(…) in it."
            raise InputError(f"{path}: there is no function {name!r}. {mend}")
        return function

    def mark(self) -> tuple[Hashable, Hashable] | None:
        """While one of its modules is being loaded: a name for this point, and the version of that module's code.

        The name is the same each time that the module is loaded.
        """
        for frame, _ in traceback.walk_stack(inspect.currentframe()):
            if frame.f_code.co_name == "<module>" and frame.f_globals.get("__name__") in self._modules:
                filename = frame.f_globals["__file__"]
                self._marks[filename] += 1
                place = self._place_of(filename)
                version = self.source.needed_by(place) if place else read_module(Path(filename))
                return (filename, self._marks[filename]), version
        return None

    def _place_of(self, filename: str) -> Place | None:
        """Where a module is among the source's files, if it is one."""
        place = tuple(filename.removeprefix(self.source.folder).lstrip(os.sep).split(os.sep))  # noqa: PTH206 (slow)
        return place if filename.startswith(self.source.folder) and place in self.source.files else None

    def __enter__(self) -> Self:
        if self.entered:
            self.entered[-1]._leave()
        self.entered.append(self)
        self._outer_path = list(sys.path)
        self._path = self._path or [*sys.path, self.source.folder]
        self._take_over()
        return self

    def __exit__(self, kind: object, error: BaseException | None, _: object) -> None:
        if isinstance(error, InputError) and (hint := hint_for(error.__cause__, self.source)):
            error.args = (f"{error} ({hint})",)
        self.entered.pop()._leave()
        if self.entered:
            self.entered[-1]._take_over()

    def _take_over(self) -> None:
        clashing = {name for name in self.source.neighbours if name in sys.modules and not is_library(name)}
        names = [name for name in list(sys.modules) if name.partition(".")[0] in clashing] if clashing else []
        self._hidden = {name: sys.modules.pop(name) for name in names}
        sys.modules.update((name, module) for name, module in self._modules.items() if module)
        sys.meta_path.insert(0, self)
        sys.path[:] = self._path
        self._outer_folder = os.getcwd()  # noqa: PTH109 (a Path is slow to make)
        if self._working_folder:
            os.chdir(self._working_folder)

    def _leave(self) -> None:
        if (here := os.getcwd()) != self._outer_folder:  # noqa: PTH109
            self._working_folder = here
            os.chdir(self._outer_folder)
        self._path = list(sys.path)
        # A library that extends the path when it is imported stays imported, and still needs that.
        added = [entry for entry in self._path if entry not in self._outer_path and is_installed(str(entry))]
        sys.path[:] = self._outer_path = [*self._outer_path, *added]
        sys.meta_path.remove(self)
        self._modules = {name: sys.modules.pop(name, None) for name in self._modules}
        sys.modules.update(self._hidden)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        """Python asks this first, at each import of a module that it does not have."""
        package, _, last = name.rpartition(".")
        if (package and package not in self._modules) or (not package and is_library(name)):
            return None
        folders = [f"{folder}{os.sep}{last}" for folder in path or self._own_folders()]
        spec = next(filter(None, (self._module_at(name, folder) for folder in folders)), None)
        if not spec and any(map(self._is_folder, folders)):
            elsewhere = PathFinder.find_spec(name, path)
            if not (elsewhere and elsewhere.origin):  # a folder without __init__.py comes last, as always in Python
                spec = ModuleSpec(name, None, is_package=True)
                spec.submodule_search_locations = folders
        if spec:
            self._modules[name] = None
        return spec

    def _own_folders(self) -> list[str]:
        """The file's folder, and those that its code has put on the path."""
        own = self.source.folder
        entries = [str(entry) for entry in sys.path if entry == own or entry not in self._outer_path]
        return [
            own if one == own else str(Path(one).absolute()) for one in entries if one == own or not is_installed(one)
        ]

    def _module_at(self, name: str, stem: str) -> ModuleSpec | None:
        for filename in (f"{stem}{os.sep}__init__.py", f"{stem}.py"):
            if place := self._place_of(filename):
                loader = _Loader(name, filename, self.source.files[place], str(Path(self.source.path.parent, *place)))
            elif (text := read_module(Path(filename))) is not None:
                loader = _Loader(name, filename, text, filename)
            else:
                continue
            return spec_from_file_location(name, filename, loader=loader)
        return None

    def _is_folder(self, folder: str) -> bool:
        held = (Path(self.source.folder, *place) for place in self.source.files)
        return Path(folder).is_dir() or any(path.is_relative_to(folder) for path in held)


class _Loader(SourceFileLoader):
    """It runs the text that it is given. Python's cached bytecode can miss an edit made within the same second."""

    def __init__(self, name: str, filename: str, text: bytes, shown: str) -> None:
        super().__init__(name, filename)
        self._text, self._shown = text, shown

    def get_code(self, fullname: str | None) -> CodeType:
        return _compiled(self._text, self._shown)


@functools.lru_cache(maxsize=256)
def _compiled(text: str | bytes, filename: str) -> CodeType:
    return compile(text, filename, "exec", dont_inherit=True)
