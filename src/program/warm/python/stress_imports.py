"""Decides, for each module that a script imports, whether it may stay loaded from case to case.

A module that is known to keep no hidden state stays. Any other module that is written in Python
counts as the script's own, and runs anew for each case. The rest end the reuse of the process.
"""

from __future__ import annotations

import builtins
import sys
from _frozen_importlib_external import ExtensionFileLoader, PathFinder, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from stress_script import Script
    from stress_state import State
    from stress_tripwires import Tripwires

KEPT_NAMES = """
    __future__ __pypy__ _bisect _bootlocale _collections _collections_abc _decimal _functools _heapq
    _io _operator _pylong _strptime abc array ast atexit base64 binascii bisect builtins cmath
    collections contextlib copy copyreg dataclasses datetime decimal difflib encodings enum errno
    fractions functools gc genericpath graphlib hashlib heapq inspect io itertools json keyword math
    mmap ntpath numbers numpy operator os pathlib posixpath pprint pypyjit queue random re reprlib
    secrets stat statistics string struct sys textwrap threading time traceback types typing
    unicodedata warnings weakref zlib
"""
# Libraries take these from _thread, whose other functions start threads that nobody could join.
OF_THREADS = frozenset(["allocate_lock", "get_ident", "RLock"])
KEPT_MODULES = frozenset(KEPT_NAMES.split())


def package_of(module: str) -> str:
    return module.partition(".")[0]


class Imports:
    def __init__(self, script: Script, state: State, tripwires: Tripwires) -> None:
        self.script, self.state, self.tripwires = script, state, tripwires
        self.load: Any = builtins.__import__
        self.own_packages = {"__main__"}
        # The script's imports of kept modules that have run before, and need no further care.
        self.familiar: set[tuple[str, Any]] = set()
        self.codes: dict[str, Any] = {}
        vars(builtins)["__import__"] = self.guarded_import
        self.keep_compiled_code()

    def keep_compiled_code(self) -> None:
        get_code = SourceFileLoader.get_code

        def get_kept_code(loader: SourceFileLoader, name: str) -> Any:
            if package_of(name) not in self.own_packages:
                return get_code(loader, name)
            if loader.path not in self.codes:
                self.codes[loader.path] = get_code(loader, name)
                self.state.learn_names(self.codes[loader.path])
            return self.codes[loader.path]

        setattr(SourceFileLoader, "get_code", get_kept_code)  # noqa: B010

    def guarded_import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Any = (),
        level: int = 0,
    ) -> Any:
        arguments = name, globals, locals, fromlist, level
        statement = name, fromlist and tuple(fromlist) or None
        if not self.tripwires.are_armed or level == 0 and statement in self.familiar:
            return self.load(*arguments)
        importer = (globals or {}).get("__name__", "__main__")
        if package_of(importer) not in self.own_packages:
            return self.load_to_keep(arguments)
        package = package_of(name)
        if level > 0 or package in self.own_packages:
            return self.load(*arguments)
        is_shadowed = package not in sys.modules and self.script.has_beside_it(package)
        is_harmless = package == "_thread" and fromlist and OF_THREADS.issuperset(fromlist)
        if is_shadowed or not (package in KEPT_MODULES or is_harmless):
            self.take_as_own(package)
            return self.load(*arguments)
        module = self.load_to_keep(arguments)
        self.state.watch_module(sys.modules[package])
        self.state.watch_module(module)
        self.familiar.add(statement)
        return module

    def load_to_keep(self, arguments: tuple[Any, ...]) -> Any:
        before = set(sys.modules)
        self.tripwires.are_armed = False
        try:
            return self.load(*arguments)
        finally:
            self.tripwires.are_armed = True
            for name in sys.modules.keys() - before:
                self.state.keep_loaded(name)

    def take_as_own(self, package: str) -> None:
        if package in sys.modules or package in sys.builtin_module_names:
            self.tripwires.refuse(f"imports {package}")
        spec = PathFinder.find_spec(package)
        if spec is not None and isinstance(spec.loader, ExtensionFileLoader):
            self.tripwires.refuse(f"imports {package}")
        if spec is not None:
            self.own_packages.add(package)

    def forget_own_modules(self) -> None:
        if len(self.own_packages) == 1:
            return
        for name in list(sys.modules):
            if name != "__main__" and package_of(name) in self.own_packages:
                module = sys.modules.pop(name)
                if isinstance(getattr(module, "__loader__", None), ExtensionFileLoader):
                    self.tripwires.refuse(f"imports {name}")
