"""Puts back what a script has changed in the interpreter and in the modules that stay loaded.

Comparing all of them after each case would take longer than the case. So the modules that the
script imports are watched, and whatever the names in its code lead to from there.
"""

from __future__ import annotations

import builtins
import gc
import sys
from abc import get_cache_token

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

IMMUTABLE = (int, float, complex, str, bytes, tuple, frozenset, type(None), type(len))
CONTAINERS = (dict, list, set, bytearray)
HEAP_TYPE, IMMUTABLE_TYPE = 1 << 9, 1 << 8
# A module's own functions change these for the script, which so need not name them.
ALWAYS_WATCHED = frozenset(["filters", "modules", "path"])
# The server replaces these for each case.
NEVER_WATCHED = {"argv", "stdin", "stdout", "stderr", "__stdin__", "__stdout__", "__stderr__"}
# PyPy would finalise such an object during a later case.
FINALISED = frozenset(["__del__", "FileIO"])
# These parts of a function are not among its attributes, and so are not put back.
OF_FUNCTIONS = frozenset(["__code__", "__defaults__", "__kwdefaults__"])
SEEDING = frozenset(["seed", "setstate", "set_state"])
CodeType = type(compile("", "", "exec"))
# This name keeps the real function, when the one in gc has become a tripwire.
freeze: Callable[[], None] = getattr(gc, "freeze", lambda: None)


def names_in(code: Any) -> set[str]:
    """A string is a name too, to getattr."""
    names = set(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names |= names_in(constant)
        elif isinstance(constant, str):
            names.add(constant)
    return names


def is_mutable_class(value: type) -> bool:
    return value.__flags__ & (HEAP_TYPE | IMMUTABLE_TYPE) == HEAP_TYPE


class State:
    def __init__(self, code: Any, refuse: Callable[[str], NoReturn]) -> None:
        self.refuse = refuse
        self.names = set(ALWAYS_WATCHED)
        self.modules: list[Any] = []
        # Each watched object, with a live view of its contents and a copy of them, at one index.
        self.owners: list[Any] = []
        self.views: list[Any] = []
        self.copies: list[Any] = []
        self.index_by_id: dict[int, int] = {}
        # Objects that show their contents only as text, each with that text.
        self.opaque: dict[int, tuple[Any, str]] = {}
        self.settings: dict[str, Callable[[], None]] = {}
        self.has_new_modules = True
        self.registrations = get_cache_token()
        self.learn_names(code)

    def learn_names(self, code: Any) -> None:
        self.names |= names_in(code) - NEVER_WATCHED
        self.may_seed = not self.names.isdisjoint(SEEDING)
        unsafe = OF_FUNCTIONS if sys.implementation.name == "cpython" else OF_FUNCTIONS | FINALISED
        for name in self.names & unsafe:
            self.refuse(f"uses {name}")
        for module in self.modules:
            self.watch(module, set())

    def watch_interpreter(self) -> None:
        self.argv = sys.argv
        for module in builtins, sys:
            self.watch_module(module)
        self.settings["sys"] = interpreter_settings()
        gc.collect()
        freeze()

    def watch_module(self, module: Any) -> None:
        self.modules.append(module)
        self.watch(module, set())
        for name, settings in MODULE_SETTINGS.items():
            if name in sys.modules and name not in self.settings:
                self.settings[name] = settings(sys.modules[name], self)

    def watch(self, value: Any, seen: set[int]) -> None:
        if isinstance(value, IMMUTABLE) or id(value) in seen:
            return
        seen.add(id(value))
        if isinstance(value, CONTAINERS):
            self.copy(value, value)
        elif isinstance(value, type) and not is_mutable_class(value):
            pass
        elif hasattr(value, "__dict__"):
            attributes = vars(value)
            self.copy(value, attributes)
            for name in self.names.intersection(attributes):
                self.watch(attributes[name], seen)
        else:
            self.opaque.setdefault(id(value), (value, repr(value)))

    def copy(self, owner: Any, view: Any) -> None:
        if id(owner) not in self.index_by_id:
            self.index_by_id[id(owner)] = len(self.owners)
            self.owners.append(owner)
            self.views.append(view)
            self.copies.append(view.copy())

    def keep_loaded(self, name: str) -> None:
        """Takes a module that has just been loaded as part of the state to return to."""
        self.has_new_modules = True
        self.registrations = get_cache_token()
        self.copies[self.index_by_id[id(sys.modules)]][name] = sys.modules[name]
        package, _, attribute = name.rpartition(".")
        index = self.index_by_id.get(id(sys.modules.get(package)))
        if index is not None and attribute in self.views[index]:
            self.copies[index][attribute] = self.views[index][attribute]
            if attribute in self.names:
                self.watch(self.views[index][attribute], set())

    def put_back(self) -> None:
        if get_cache_token() != self.registrations:
            self.refuse("registers a class with an abstract one")
        sys.argv = self.argv
        try:
            is_unchanged = self.views == self.copies
        except Exception:  # noqa: BLE001
            is_unchanged = False
        if not is_unchanged:
            for owner, view, copy in zip(self.owners, self.views, self.copies):  # noqa: B905
                restore(owner, view, copy)
        for value, text in self.opaque.values():
            if repr(value) != text:
                self.refuse(f"changes a module's {type(value).__name__}")
        for restore_settings in self.settings.values():
            restore_settings()

    def freeze_new_modules(self) -> None:
        """A collection then looks only at what the next case has made."""
        if self.has_new_modules:
            self.has_new_modules = False
            freeze()


def restore(owner: Any, view: Any, copy: Any) -> None:
    if isinstance(view, (list, bytearray)):
        view[:] = copy
    elif isinstance(view, set):
        view.clear()
        view.update(copy)
    else:
        # A class's attributes can only be set through the class.
        is_class = isinstance(owner, type)
        for key in view.keys() - copy.keys():
            delattr(owner, key) if is_class else view.pop(key)
        for key, value in copy.items():
            if key not in view or view[key] is not value:
                setattr(owner, key, value) if is_class else view.update({key: value})


def interpreter_settings() -> Callable[[], None]:
    """Returns what puts them back as they are now. So do the functions below."""
    limit, interval = sys.getrecursionlimit(), sys.getswitchinterval()
    digits = getattr(sys, "get_int_max_str_digits", lambda: None)()
    threshold = getattr(gc, "get_threshold", lambda: None)()

    def restore_settings() -> None:
        sys.setrecursionlimit(limit)
        sys.setswitchinterval(interval)
        gc.enable()
        if digits is not None:
            sys.set_int_max_str_digits(digits)
        if threshold is not None:
            gc.set_threshold(*threshold)

    return restore_settings


def decimal_settings(decimal: Any, _: State) -> Callable[[], None]:
    return lambda: decimal.setcontext(decimal.DefaultContext)


def random_settings(random: Any, state: State) -> Callable[[], None]:
    """A stream that nobody seeds is as good as a new one, and seeding is slow."""
    return lambda: random.seed() if state.may_seed else None


def threading_settings(threading: Any, _: State) -> Callable[[], None]:
    return lambda: threading.stack_size(0)


def numpy_settings(numpy: Any, state: State) -> Callable[[], None]:
    errors, printing = numpy.geterr(), numpy.get_printoptions()

    def restore_settings() -> None:
        numpy.seterr(**errors)
        if "set_printoptions" in state.names:
            numpy.set_printoptions(**printing)
        if state.may_seed and "numpy.random" in sys.modules:
            numpy.random.seed()

    return restore_settings


MODULE_SETTINGS = {
    "decimal": decimal_settings,
    "random": random_settings,
    "threading": threading_settings,
    "numpy": numpy_settings,
}
