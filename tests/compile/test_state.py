"""However a program holds its state, a training step gives the same with `--compile` as without it.

Each way is a generator. It yields a function that reads a number, 2 at first, and when resumed makes that 3.
"""

import argparse
import array
import collections
import configparser
import contextlib
import contextvars
import copy
import ctypes
import dataclasses
import enum
import functools
import io
import json
import logging
import math
import mmap
import multiprocessing
import operator
import os
import pathlib
import queue
import random
import sqlite3
import sys
import threading
import time
import types
import weakref
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import numpy as np
import pytest
import torch

import ms_compat as ms
from ms_compat import Parameter, Tensor, nn, ops
from tests.compile.steps import Config, Step

GUARDED, REFUSED = [], []


def guarded(way):
    GUARDED.append(way)
    return way


def refused(way):
    REFUSED.append(way)
    return way


@dataclasses.dataclass
class Fields:
    scale: float = 2.0


def attribute_of(name, make, read=lambda holder: holder.scale):
    def way():
        holder = make()
        holder.scale = 2.0
        yield lambda: read(holder)
        holder.scale = 3.0

    way.__name__ = name
    return way


def item_of(name, make, key=0, read=operator.getitem):
    def way():
        holder = make()
        holder[key] = 2
        yield lambda: float(read(holder, key))
        holder[key] = 3

    way.__name__ = name
    return way


def subclass_of(base, *arguments):
    return attribute_of(f"attribute_of_a_{base.__name__}_subclass", lambda: type("Own", (base,), {})(*arguments))


def by_pattern(holder):
    match holder:
        case Fields(value):
            return value


GUARDED += [
    *map(subclass_of, [dict, list, tuple, set, str, float, collections.OrderedDict, collections.deque]),
    attribute_of("attribute_of_a_parameter", lambda: Parameter(1.0)),
    attribute_of("attribute_of_a_tensor", lambda: Tensor(1.0)),
    attribute_of("attribute_of_a_torch_tensor", lambda: torch.ones(1)),
    attribute_of("attribute_of_an_array_subclass", lambda: np.ones(1).view(type("Own", (np.ndarray,), {}))),
    attribute_of("attribute_of_a_primitive", ops.Add),
    attribute_of("attribute_of_a_function", lambda: lambda: None),
    attribute_of("attribute_of_a_partial", lambda: functools.partial(int)),
    attribute_of("attribute_of_a_class", lambda: type("Own", (), {})),
    attribute_of("attribute_of_an_enum_member", lambda: enum.IntEnum("Kind", "a").a),
    attribute_of("attribute_of_a_random_generator", random.Random),
    attribute_of("thread_local", threading.local),
    attribute_of("computed_name", Config, lambda holder: getattr(holder, "".join(["sca", "le"]))),
    attribute_of(
        "computed_name_in_a_namespace", types.SimpleNamespace, lambda holder: getattr(holder, "SCALE".lower())
    ),
    attribute_of("computed_name_in_a_cell", nn.ReLU, lambda holder: getattr(holder, "SCALE".lower())),
    attribute_of(
        "computed_name_of_a_slot", type("Own", (), {"__slots__": ["scale"]}), lambda h: getattr(h, "SCALE".lower())
    ),
    attribute_of("literal_name", Config, lambda holder: getattr(holder, "scale", None)),
    attribute_of("getattr_called_from_c", Config, lambda holder: sum(map(getattr, [holder], ["SCALE".lower()]))),
    attribute_of("attrgetter", Config, operator.attrgetter("scale")),
    attribute_of("format_string", Config, lambda holder: float("{0.scale}".format(holder))),  # noqa: UP030, UP032
    attribute_of("vars_as_keywords", Config, lambda holder: (lambda scale: scale)(**vars(holder))),
    attribute_of("instance_dict", Config, lambda holder: sum(holder.__dict__.values())),
    attribute_of("astuple", Fields, lambda holder: dataclasses.astuple(holder)[0]),
    attribute_of("class_pattern", Fields, by_pattern),
    attribute_of("copy", Config, lambda holder: copy.copy(holder).scale),
    attribute_of("repr_of_a_namespace", types.SimpleNamespace, lambda holder: float(repr(holder)[-4:-1])),
    attribute_of("equal_namespaces", argparse.Namespace, lambda holder: 2 + (holder != argparse.Namespace(scale=2.0))),
    item_of("user_dict", collections.UserDict),
    item_of("user_list", lambda: collections.UserList([0])),
    item_of("chain_map", collections.ChainMap),
    item_of("counter", collections.Counter),
    item_of("default_dict", lambda: collections.defaultdict(int)),
    item_of("deque", lambda: collections.deque([0])),
    item_of("array", lambda: array.array("d", [0])),
    item_of("bytearray", lambda: bytearray(1)),
    item_of("memoryview", lambda: memoryview(bytearray(1))),
    item_of("mmap", lambda: mmap.mmap(-1, 1)),
    item_of("json_text", dict, read=lambda holder, key: json.dumps(holder)[-2]),
    item_of("torch_tensor", lambda: torch.zeros(1)),
    item_of("view_of_a_tensor", lambda: Tensor([0.0]), read=lambda holder, key: holder.asnumpy()[key]),
]
REFUSED += [
    item_of("ctypes_array", ctypes.c_double * 1),
    item_of("array_of_objects", lambda: np.zeros(1, object)),
    item_of("multiprocessing_array", lambda: multiprocessing.Array("d", 1)),
]


@guarded
def environment():
    with mock.patch.dict(os.environ, SCALE="2"):
        yield lambda: float(os.environ["SCALE"])
        os.environ["SCALE"] = "3"
        yield


@guarded
def new_environment_variable():
    with mock.patch.dict(os.environ):
        yield lambda: float(os.getenv("A_SCALE", "2"))
        os.environ["A_SCALE"] = "3"
        yield


@guarded
def import_in_the_function():
    def read():
        from some_settings import scale

        return scale

    module = types.ModuleType("some_settings")
    with mock.patch.dict(sys.modules, some_settings=module):
        module.scale = 2.0
        yield read
        module.scale = 3.0
        yield


@guarded
def replaced_module():
    def read():
        import some_settings

        return some_settings.scale

    with mock.patch.dict(sys.modules, some_settings=Config(scale=2.0, __spec__=None)):
        yield read
        sys.modules["some_settings"] = Config(scale=3.0, __spec__=None)
        yield


@guarded
def context_variable():
    variable = contextvars.ContextVar("scale", default=2.0)
    yield variable.get
    variable.set(3.0)


@guarded
def mapping_proxy():
    proxy = types.MappingProxyType(settings := {"scale": 2.0})
    yield lambda: proxy["scale"]
    settings["scale"] = 3.0


@guarded
def view_of_a_dict():
    values = (settings := {"scale": 2.0}).values()
    yield lambda: sum(values)
    settings["scale"] = 3.0


@guarded
def method_of_a_dict():
    get = (settings := {}).get
    yield lambda: get("scale", 2.0)
    settings["scale"] = 3.0


@guarded
def order_of_a_dict():
    settings = collections.OrderedDict(a=2.0, b=3.0)
    yield lambda: next(iter(settings.values()))
    settings.move_to_end("a")


@guarded
def config_parser():
    parser = configparser.ConfigParser()
    parser["train"] = {"scale": "2"}
    yield lambda: float(parser["train"]["scale"])
    parser["train"]["scale"] = "3"


@guarded
def cached_singleton():
    settings = functools.lru_cache(1)(lambda: Config(scale=2.0))
    yield lambda: settings().scale
    settings().scale = 3.0


@guarded
def cleared_cache():
    holder = Config(scale=2.0)
    cached = functools.cache(lambda: holder.scale)
    cached()
    holder.scale = 3.0
    yield cached
    cached.cache_clear()


@guarded
def property_over_a_closure():
    scale = 2.0
    holder = type("Own", (), {"value": property(lambda self: scale)})()
    yield lambda: holder.value
    scale = 3.0


@guarded
def closure_in_a_ufunc():
    scale = 2.0
    read = np.frompyfunc(lambda _: scale, 1, 1)
    yield lambda: read(0)
    scale = 3.0


@guarded
def descriptor():
    source = type("Source", (), {"__get__": lambda self, *_: self.scale, "scale": 2.0})()
    holder = type("Own", (), {"value": source})()
    yield lambda: holder.value
    source.scale = 3.0


@guarded
def fallback_for_attributes():
    inner = Config(scale=2.0)
    holder = type("Own", (), {"__getattr__": lambda self, name: getattr(inner, name.lower())})()
    yield lambda: holder.SCALE
    inner.scale = 3.0


@guarded
def attribute_that_comes_to_hide_its_classs():
    holder = type("Own", (), {"scale": 2.0})()
    holder.other = None
    yield lambda: holder.scale
    del holder.other
    holder.scale = 3.0


@guarded
def attribute_of_a_metaclass():
    meta = type("Meta", (type,), {"scale": 2.0})
    own = meta("Own", (), {})
    yield lambda: own.scale
    meta.scale = 3.0


@guarded
def replaced_class():
    holder = type("Two", (), {"scale": 2.0})()
    yield lambda: holder.scale
    holder.__class__ = type("Three", (), {"scale": 3.0})


@guarded
def replaced_instance_dict():
    holder = Config(scale=2.0)
    yield lambda: holder.scale
    holder.__dict__ = {"scale": 3.0}


@guarded
def replaced_special_method():
    holder = type("Own", (), {"__float__": lambda self: 2.0})()
    yield lambda: float(holder)
    type(holder).__float__ = lambda self: 3.0


@guarded
def replaced_code():
    yield (read := lambda: 2.0)
    read.__code__ = (lambda: 3.0).__code__


@guarded
def replaced_defaults():
    yield (read := lambda scale=2.0: scale)
    read.__defaults__ = (3.0,)


@guarded
def keyword_defaults():
    yield (read := lambda *, scale=2.0: scale)
    read.__kwdefaults__["scale"] = 3.0


@guarded
def hidden_builtin():
    yield lambda: round(2.2)
    with mock.patch.dict(globals(), round=math.ceil):
        yield


@guarded
def replaced_function_of_a_library():
    yield lambda: math.floor(2.5)
    with mock.patch.object(math, "floor", math.ceil):
        yield


@guarded
def new_attribute_of_a_library():
    yield lambda: getattr(sys, "own_scale", 2.0)
    with mock.patch.object(sys, "own_scale", 3.0, create=True):
        yield


@guarded
def replaced_operator():
    yield lambda: ops.floor(Tensor(2.5))
    with mock.patch.object(ops, "floor", ops.ceil):
        yield


@guarded
def replaced_operator_with_a_computed_name():
    yield lambda: getattr(ops, "FLOOR".lower())(Tensor(2.5))
    with mock.patch.object(ops, "floor", ops.ceil):
        yield


@guarded
def replaced_method_of_tensor():
    yield lambda: ops.ones(()).add(1.5).floor()
    with mock.patch.object(Tensor, "floor", Tensor.ceil):
        yield


@guarded
def replaced_method_of_a_layer():
    layer = nn.ReLU()
    yield lambda: layer(Tensor(2.0))
    with mock.patch.object(nn.ReLU, "construct", lambda self, x: x + 1):
        yield


@guarded
def setting_deep_in_a_cell():
    net = nn.SequentialCell(nn.SequentialCell(nn.LeakyReLU(2.0)))
    yield lambda: -net(Tensor(-1.0))
    net[0][0].alpha = 3.0


@guarded
def appended_layer():
    net = nn.SequentialCell(nn.LeakyReLU(2.0))
    yield lambda: -net(Tensor(-1.0))
    net.append(nn.LeakyReLU(1.5))


@guarded
def new_hook():
    net = nn.ReLU()
    yield lambda: net(Tensor(2.0))
    net.register_forward_hook(lambda cell, inputs, output: output + 1)


@guarded
def new_hook_of_a_torch_module():
    net = torch.nn.ReLU()
    yield lambda: ms.from_torch(net(torch.tensor(2.0)))
    with torch.nn.modules.module.register_module_forward_hook(lambda module, _, y: y + 1 if module is net else y):
        yield


@guarded
def name_of_a_parameter():
    weight = Parameter(1.0, name="ab")
    yield lambda: len(weight.name)
    weight.name = "abc"


@guarded
def attribute_of_a_primitive_by_its_table():
    primitive = ops.Add().add_prim_attr("scale", 2.0)
    yield lambda: primitive.attrs["SCALE".lower()]
    primitive.add_prim_attr("scale", 3.0)


@guarded
def shape_of_an_array():
    values = np.zeros((2, 3))
    yield lambda: len(values)
    values.resize((3, 2))


@guarded
def sign_of_zero():
    holder = Config(zero=-0.0)
    yield lambda: 2.5 + math.copysign(0.5, holder.zero)
    holder.zero = 0.0


@guarded
def our_context():
    ms.set_context(max_call_depth=2)
    yield lambda: ms.get_context("max_call_depth")
    ms.set_context(max_call_depth=3)


@guarded
def our_parallel_context():
    ms.set_auto_parallel_context(device_num=2)
    yield lambda: ms.get_auto_parallel_context("device_num")
    ms.set_auto_parallel_context(device_num=3)


@guarded
def our_seed():
    ms.set_seed(2)
    yield ms.get_seed
    ms.set_seed(3)


@guarded
def level_of_a_logger():
    logger = logging.Logger("own", logging.ERROR)
    yield lambda: 2 + (logger.getEffectiveLevel() < logging.ERROR)
    logger.setLevel(logging.INFO)


@guarded
def threading_event():
    event = threading.Event()
    yield lambda: 2 + event.is_set()
    event.set()


@guarded
def branch_that_was_never_taken():
    holder = Config(is_late=False, scale=3.0)

    def read():
        if holder.is_late:
            return holder.scale
        if holder.is_late is None:
            print(time.time())
        return 2.0

    yield read
    holder.is_late = True


@refused
def multiprocessing_value():
    shared = multiprocessing.Value("d", 2.0)
    yield lambda: shared.value
    shared.value = 3.0


@refused
def weak_reference():
    reference = weakref.ref(holder := Config())
    yield lambda: 2.0 if reference() else 3.0
    del holder


@refused
def weak_proxy():
    proxy = weakref.proxy(holder := Config(scale=2.0))
    yield lambda: proxy.scale
    holder.scale = 3.0
    yield


@refused
def weak_dict():
    registry = weakref.WeakValueDictionary(config=(holder := Config(scale=2.0)))
    yield lambda: registry["config"].scale
    holder.scale = 3.0
    yield


@refused
def globals_by_a_computed_name():
    with mock.patch.dict(globals(), SCALE=2.0):
        yield lambda: globals()["scale".upper()]
        globals()["SCALE"] = 3.0
        yield


@refused
def evaluated_text():
    with mock.patch.dict(globals(), SCALE=2.0):
        yield lambda: eval("SCALE")
        globals()["SCALE"] = 3.0
        yield


def in_a_file(name, read):
    def way():
        (path := pathlib.Path("scale.txt")).write_text("2")
        yield lambda: float(read(path))
        path.write_text("3")

    way.__name__ = name
    return way


REFUSED += [
    in_a_file("text_of_a_file", pathlib.Path.read_text),
    in_a_file("file_through_numpy", np.loadtxt),
    in_a_file("file_through_numpys_c", lambda path: np.fromfile("scale.txt", sep=" ")[0]),
]


@refused
def file_that_appears():
    pathlib.Path("late").unlink(missing_ok=True)
    yield lambda: 2 + os.path.exists("late")
    pathlib.Path("late").touch()


@refused
def text_in_memory():
    text = io.StringIO("2")
    yield lambda: float(text.getvalue())
    text.write("3")


@refused
def database():
    with contextlib.closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("create table settings as select 2 as scale")
        yield lambda: connection.execute("select * from settings").fetchone()[0]
        connection.execute("update settings set scale = 3")
        yield


@refused
def length_of_a_queue():
    waiting = queue.SimpleQueue()
    yield lambda: 2 + waiting.qsize()
    waiting.put(None)


@refused
def lock():
    held = threading.Lock()
    yield lambda: 2 + held.locked()
    held.acquire()


@refused
def setting_of_the_interpreter():
    limit = sys.getrecursionlimit()
    yield lambda: 2 + sys.getrecursionlimit() - limit
    sys.setrecursionlimit(limit + 1)
    yield
    sys.setrecursionlimit(limit)


@refused
def another_thread():
    holder = Config(scale=2.0)
    with ThreadPoolExecutor(1) as pool:
        yield lambda: pool.submit(lambda: holder.scale).result()
        holder.scale = 3.0
        yield


@refused
def subclasses_as_a_registry():
    base = type("Base", (), {})
    yield lambda: 2 + len(base.__subclasses__())
    yield type("Own", (base,), {})


def losses(way, make=Step):
    program = way()
    read = next(program)
    step = make(lambda x: x * read())
    found = [step(Tensor(1.0)).item() for _ in range(5)]
    next(program, None)
    found += [step(Tensor(1.0)).item() for _ in range(5)]
    next(program, None)
    return found


@pytest.mark.parametrize("way", GUARDED)
def test_state_that_is_guarded(way, replays):
    assert losses(way) == [2] * 5 + [3] * 5
    assert len(set(replays)) == 2


@pytest.mark.parametrize("way", REFUSED)
def test_state_that_is_refused(way, replays):
    with pytest.warns(UserWarning, match="cannot compile") as caught:
        assert losses(way) == [2] * 5 + [3] * 5
    assert [warning.filename for warning in caught] == [__file__] and not replays


@pytest.mark.filterwarnings("ignore:.*(cannot compile|has changed since this graph)")
@pytest.mark.parametrize("way", GUARDED + REFUSED)
def test_state_in_a_graph(way, replays):
    """A graph keeps some Python values and reads others anew."""
    compiled = losses(way, ms.jit)
    ms.set_compile(False)
    assert compiled == losses(way, ms.jit)


def test_under_a_debugger_every_line_counts(replays):
    def debugger(frame, event, argument):
        return None

    before = sys.gettrace()
    sys.settrace(debugger)
    try:
        assert losses(property_over_a_closure) == [2] * 5 + [3] * 5 and sys.gettrace() is debugger and replays
    finally:
        sys.settrace(before)
