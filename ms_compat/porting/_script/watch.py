"""Running a script, and cutting its run into steps.

Python cannot see into MindSpore's graphs. So we watch the outermost calls of Cells, `jit` functions and gradient
functions, and a step ends with a call that changed the Parameters of an optimizer.
"""

from __future__ import annotations

import collections
import contextlib
import functools
import gc
import importlib
import inspect
import json
import os
import runpy
import signal
import sys
import sysconfig
import threading
import traceback
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from .._probe import array_of, in_one_line
from . import chance, machine
from .journal import Journal
from .patches import around

ms: Any = importlib.import_module("mindspore")

GRADIENT = "the gradient function"


class Watcher:
    """A subclass says what to do with each thing that is seen."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.job = json.loads((folder.parent / "job.json").read_text(encoding="ascii"))
        self.reply: dict[str, Any] = {"version": ms.__version__, "is_real": ms.__package__ == "mindspore"}
        self.step = 1
        self.parameters: dict[str, Any] = {}
        self.optimizers: list[Any] = []
        self._keys: dict[int, str] = {}
        self._names: collections.Counter[str] = collections.Counter()
        self._cells: list[weakref.ref[Any]] = []
        self._calls: collections.Counter[str] = collections.Counter()
        self._iterators = 0
        self._values: dict[str, np.ndarray] = {}
        self._inside: list[str] = []
        self._thread = os.getpid(), threading.get_ident()

    # What a subclass sees. Each call is named as "Net #2", for the second call of a Net in its step.

    def on_row(self, place: str, columns: dict[str, Any]) -> dict[str, Any]:
        """A dataset gives a row. Returns the one that the script gets."""
        raise NotImplementedError

    def on_set(self, call: str, values: dict[str, np.ndarray]) -> None:
        """These Parameters are new, or the script has set them since the last call."""
        raise NotImplementedError

    def on_call(self, call: str, side: str, tensors: Any) -> None:
        """`side` is "inputs" or "outputs"."""
        raise NotImplementedError

    def on_step(self, call: str, values: dict[str, np.ndarray]) -> None:
        raise NotImplementedError

    def on_drawn(self) -> None:
        """A data pipeline is random. This is called in any thread or process."""
        (self.folder / "drawn").touch()

    def ends_step(self, call: str, changed: set[str]) -> bool:
        owned = {self.key(p) for cell in self.optimizers for p in (*cell.parameters, *_own_parameters(cell))}
        return any(key in owned if self.optimizers else self.parameters[key].requires_grad for key in changed)

    # The run.

    def run(self) -> NoReturn:
        _end_with_parent()
        script, *arguments = self.job["script"]
        try:
            self.install()
            sys.argv, sys.path[0] = [script, *arguments], os.path.dirname(os.path.realpath(script))
            runpy.run_path(script, run_name="__main__")
        except SystemExit as error:
            self._finish(_described(error) if error.code else None)
        except BaseException as error:
            traceback.print_exc()
            self._finish(_described(error))
        self._finish(None)

    def _finish(self, error: str | None) -> NoReturn:
        """At once, since a script may catch any exception, and would go on to save its weights."""
        if os.getpid() == self._thread[0]:
            reply = {**self.reply, "steps": self.step - 1, "error": error}
            (self.folder / "reply.json").write_text(json.dumps(reply), encoding="ascii")
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(Exception):
                stream.flush()
        os._exit(0)

    def install(self) -> None:
        for name in ("dataset", "mindrecord", "train.serialization"):
            importlib.import_module(f"mindspore.{name}")
        chance.seed()
        machine.use_one_worker()
        if not self.job["keep_randomness"]:
            chance.stop_dropout()
            chance.fix_operators()
            chance.fix_transforms(self.on_drawn)
            chance.divert_generators(self._is_script, lambda: None if "init" in self._inside else self.on_drawn())
            around(ms.common.initializer.Initializer, "__call__", functools.partial(self._apart, "init"))
            if not self.reply["is_real"]:  # a weight that is drawn when it is first read takes its seed here
                around(ms.common.initializer._Settled, "_plan", functools.partial(self._apart, "init"))
        for name in ("__init__", "__setstate__"):
            around(ms.nn.Cell, name, self._register)
        for name in ("__call__", "compile_and_run"):
            around(ms.nn.Cell, name, self._call_cell)
        if self.reply["is_real"]:
            self._watch_real_functions()
        else:
            self._watch_our_functions()
        around(importlib.import_module("mindspore.dataset.engine.iterators").Iterator, "__next__", self._next_row)
        for name in ("get_dataset_size", "output_shapes", "output_types", "create_tuple_iterator"):
            around(ms.dataset.Dataset, name, functools.partial(self._apart, "data"))
        around(ms.dataset.Dataset, "create_dict_iterator", functools.partial(self._apart, "data"))
        self._keep_journal()

    def _watch_real_functions(self) -> None:
        def call_jit(original: Any, executor: Any, /, *args: Any, **kwargs: Any) -> Any:
            name = GRADIENT if executor.fn.__name__ == "after_grad" else executor.fn.__name__
            return self._call(name, functools.partial(original, executor), args, kwargs)

        def make_gradient(original: Any, operation: Any, *args: Any, **kwargs: Any) -> Any:
            function = original(operation, *args, **kwargs)
            return self._watched(GRADIENT, function) if operation.pynative_ else function  # the rest may be compiled

        api = sys.modules.get("mindspore.graph.api") or sys.modules["mindspore.common.api"]
        around(getattr(api, "_JitExecutor", None) or api._MindsporeFunctionExecutor, "__call__", call_jit)
        base = sys.modules["mindspore.ops.composite.base"]
        for operation in (base.GradOperation, base._Grad):
            around(operation, "__call__", make_gradient)

    def _watch_our_functions(self) -> None:
        def make_jit(original: Any, *args: Any, **kwargs: Any) -> Any:
            fn, result = args[0] if args else kwargs.get("fn") or kwargs.get("function"), original(*args, **kwargs)
            return self._watched(getattr(fn, "_watched_as", fn.__name__), result) if inspect.isroutine(fn) else result

        def make_gradient(original: Any, *args: Any, **kwargs: Any) -> Any:
            return self._watched(GRADIENT, original(*args, **kwargs))

        around(ms, "jit", make_jit)
        around(ms.ops.GradOperation.__base__, "__call__", make_gradient)

    def _keep_journal(self) -> None:
        def write_records(original: Any, writer: Any, file_name: Any, shard_num: Any = 1, *rest: Any, **kw: Any) -> Any:
            if isinstance(file_name, str) and isinstance(shard_num, int):  # MindSpore writes these from C++
                shards = [str(shard).zfill(len(str(shard_num - 1))) for shard in range(shard_num)]
                for shard in shards if shard_num > 1 else [""]:
                    journal.note(file_name + shard)
                    journal.note(file_name + shard + ".db")
            original(writer, file_name, shard_num, *rest, **kw)

        journal = Journal(self.folder)
        around(ms.mindrecord.FileWriter, "__init__", write_records)
        journal.begin()

    # Where we are.

    def _is_main(self) -> bool:
        return (os.getpid(), threading.get_ident()) == self._thread

    def _is_script(self) -> bool:
        return self._is_main() and not {"init", "data"}.intersection(self._inside)

    def _is_outermost(self) -> bool:
        return self._is_main() and not self._inside

    @contextlib.contextmanager
    def _within(self, place: str) -> Iterator[None]:
        places = self._inside if self._is_main() else []
        places.append(place)
        try:
            yield
        finally:
            places.pop()

    def _apart(self, place: str, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        with self._within(place):
            return function(*args, **kwargs)

    @contextlib.contextmanager
    def _own_work(self) -> Iterator[None]:
        """A failure of ours must not reach the script, which could catch it."""
        try:
            with self._within("probe"):
                yield
        except Exception as error:
            traceback.print_exc()
            self._finish(f"it could not be watched: {in_one_line(error)}")

    # Rows.

    def _next_row(self, original: Any, iterator: Any) -> Any:
        if not self._is_outermost():
            return original(iterator)
        row = self._apart("data", original, iterator)
        with self._own_work():
            if not hasattr(iterator, "_watched_place"):
                self._iterators += 1
                iterator._watched_place = [self._iterators, 0]
            iterator._watched_place[1] += 1
            columns = row if isinstance(row, dict) else {str(index): value for index, value in enumerate(row)}
            columns = self.on_row("row {1} of iterator {0}".format(*iterator._watched_place), columns)
        return columns if isinstance(row, dict) else type(row)(columns.values())

    # Calls.

    def _watched(self, name: str, function: Any) -> Any:
        @functools.wraps(function)
        def watched(*args: Any, **kwargs: Any) -> Any:
            return self._call(name, function, args, kwargs)

        vars(watched)["_watched_as"] = name
        return watched if self._is_outermost() else function

    def _call_cell(self, original: Any, cell: Any, /, *args: Any, **kwargs: Any) -> Any:
        if not self._is_outermost() or isinstance(cell, chance.StandIn):
            return original(cell, *args, **kwargs)
        return self._call(type(cell).__name__, functools.partial(original, cell), args, kwargs, _is_optimizer(cell))

    def _call(self, name: str, function: Callable[..., Any], args: Any, kwargs: Any, is_update: bool = False) -> Any:
        if not self._is_outermost():
            return function(*args, **kwargs)
        self._calls[name] += 1
        call = f"{name} #{self._calls[name]}"
        with self._own_work():
            self._find_parameters()
            if changed := self._read_changes():
                self.on_set(call, changed)
            if sum(self._calls.values()) == 1:  # those of later calls are results, which have been seen
                self.on_call(call, "inputs", [args, kwargs])
        result = self._apart("call", function, *args, **kwargs)
        with self._own_work():
            if not is_update:
                self.on_call(call, "outputs", result)
            if self.ends_step(call, set(self._read_changes())):
                self.on_step(call, dict(self._values))
                self._calls.clear()
                self.step += 1
        if self.step > self.job["steps"]:
            self._finish(None)
        return result

    # Parameters.

    def key(self, parameter: Any) -> str:
        """Its name when it was first seen, with a number if another had that name."""
        return self._keys.get(id(parameter), "")

    def set_value(self, key: str, value: np.ndarray) -> None:
        self.parameters[key].set_data(ms.Tensor(value).astype(self.parameters[key].dtype))
        self._values[key] = value

    def _register(self, original: Any, cell: Any, /, *args: Any, **kwargs: Any) -> None:
        original(cell, *args, **kwargs)
        self._cells.append(weakref.ref(cell))

    def _find_parameters(self) -> None:
        if not self._unseen():
            return
        gc.collect()  # a layer that the script has replaced must be gone on both sides
        self.optimizers = [cell for cell in self.cells() if _is_optimizer(cell)]
        for parameter in self._unseen():
            name = parameter.name.partition("#")[0]
            self._names[name] += 1
            key = name if self._names[name] == 1 else f"{name} ({self._names[name]})"
            self._keys[id(parameter)], self.parameters[key] = key, parameter

    def cells(self) -> list[Any]:
        return [cell for cell in (reference() for reference in self._cells) if cell is not None]

    def _unseen(self) -> list[Any]:
        cells = self.cells()
        found = [parameter for cell in cells for parameter in _own_parameters(cell)]
        found += [parameter for cell in cells if _is_optimizer(cell) for parameter in cell.parameters]
        return list({id(parameter): parameter for parameter in found if id(parameter) not in self._keys}.values())

    def _read_changes(self) -> dict[str, np.ndarray]:
        changed = {}
        for key, parameter in self.parameters.items():
            value, old = array_of(parameter.init_data()), self._values.get(key)
            if old is None or not np.array_equal(old, value, equal_nan=value.dtype.kind in "fc"):
                changed[key] = self._values[key] = value
        return changed


def _own_parameters(cell: Any) -> list[Any]:
    return [parameter for _, parameter in ms.nn.Cell.parameters_and_names(cell, expand=False)]


def _is_optimizer(cell: Any) -> bool:
    """There are two bases, `nn.Optimizer` and the experimental one."""
    bases = [base for base in type(cell).__mro__ if base.__module__.startswith(("mindspore.", "ms_compat."))]
    return any(base.__name__ == "Optimizer" for base in bases) and isinstance(cell.parameters, (tuple, list))


def _described(error: BaseException) -> str:
    libraries = ("<", os.path.dirname(ms.__file__), os.path.dirname(__file__), sysconfig.get_path("stdlib"))
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(libraries)]
    theirs = [frame for frame in frames if "site-packages" not in frame.filename]
    return in_one_line(error) + (f" ({theirs[-1].filename}:{theirs[-1].lineno})" if theirs else "")


def _end_with_parent() -> None:
    """Our input is a pipe that closes when `compare` ends, however it does. The script reads an empty one."""

    def wait() -> None:
        os.read(pipe, 1)
        if sys.platform == "win32":
            os._exit(1)
        os.killpg(0, signal.SIGKILL)

    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=wait, daemon=True).start()
