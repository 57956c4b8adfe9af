"""The two kinds of case, and how each is run."""

import ast
import dataclasses
import functools
import importlib
import re
import sys
import types
from pathlib import Path

import mindspore as ms
import numpy as np

from tests.oracle.outcomes import RELEASES, describe
from tests.oracle.samples import NAMESPACE

EAGER = ("eager",)
BOTH_MODES = ("eager", "graph")


class Bug(str):
    """A sample on which one release is wrong, so that the other's result is expected under both."""

    def __new__(cls, sample, release, reason):
        self = super().__new__(cls, sample)
        self.release, self.reason = release, reason
        return self


class WrongGradient(str):
    """A sample whose recorded gradients are wrong in both releases. `test_gradients.py` checks ours by the maths."""


@dataclasses.dataclass
class Operator:
    """One row of a table. A sample is a list of keyword arguments, and a spelling an expression over their names.

    Each spelling runs on each sample that defines exactly the names it uses. We must compute all `samples`, even if a
    release lacks the spelling or the kernel. On those in `bad` we must raise wherever the release does.
    On those in `edges` we must give the release's result if it has one. Its CPU back end refuses much that others take.
    `reads_values` gives the reason, if there is one, why the row cannot run on a device that holds no values.
    """

    name: str
    spellings: list
    samples: list
    bad: list = ()
    modes: tuple = EAGER
    helpers: dict = dataclasses.field(default_factory=dict)
    has_own_test: bool = False
    reads_values: str = ""
    edges: list = ()

    def spellings_for(self, sample):
        variables = set().union(*map(_defined, [*self.samples, *self.bad, *self.edges]))
        return [text for text in self.spellings if _used(text) & variables == _defined(sample)]

    def key(self, mode, sample, spelling):
        return f"{mode} | {sample} | {spelling}"

    def runs(self):
        """Each key of the recording, with the function that gives its outcome."""
        for mode in self.modes:
            for sample in [*self.samples, *self.bad, *self.edges]:
                for spelling in self.spellings_for(sample):
                    yield self.key(mode, sample, spelling), functools.partial(self.run, mode, sample, spelling)

    def call(self, sample, spelling):
        return eval(spelling, {**NAMESPACE, **self.helpers, **_evaluate(sample)})

    def run(self, mode, sample, spelling):
        """The result, the inputs that changed, and in eager mode the gradients of the floating inputs."""
        arguments = _evaluate(sample)
        before = {name: describe(value) for name, value in arguments.items() if isinstance(value, ms.Tensor)}
        result = (
            _jit(spelling, {**self.helpers, **arguments})
            if mode == "graph"
            else eval(spelling, {**NAMESPACE, **self.helpers, **arguments})
        )
        outcome = {"result": describe(result)}
        after = {name: describe(arguments[name]) for name in before}
        outcome["changed"] = {name: after[name] for name in before if str(after[name]) != str(before[name])}
        if mode == "eager" and not outcome["changed"]:
            try:
                outcome["gradients"] = describe(_gradients(spelling, _evaluate(sample), self.helpers))
            except Exception as error:
                outcome["gradient error"] = type(error).__name__
        return outcome


@dataclasses.dataclass
class Scenario:
    """A function whose result must be the same here as on each of `releases`."""

    function: object
    modes: tuple
    releases: tuple
    tolerance: float
    cpu_only: bool

    @property
    def name(self):
        return self.function.__name__

    def key(self, mode):
        return f"{mode} | {self.name}"

    def runs(self):
        return [(self.key(mode), functools.partial(self.run, mode)) for mode in self.modes]

    def run(self, mode):
        ms.set_context(mode=ms.GRAPH_MODE if mode == "graph" else ms.PYNATIVE_MODE)
        return {"result": describe(self.function())}


def scenario(function=None, *, modes=EAGER, releases=RELEASES, tolerance=None, cpu_only=False):
    """A `tolerance` is absolute, and replaces the usual one for Python floats in the result."""
    if function is None:
        return functools.partial(scenario, modes=modes, releases=releases, tolerance=tolerance, cpu_only=cpu_only)
    return Scenario(function, modes, releases, tolerance, cpu_only)


def raised(function, /, *args, **kwargs):
    """The name of the exception that a call raises, or None."""
    try:
        describe(function(*args, **kwargs))  # MindSpore may raise only when the result is read
    except Exception as error:
        return type(error).__name__
    return None


def collect(pattern=""):
    """The cases of each topic that matches `pattern`. A topic has a name such as "ops.activation"."""
    topics = {}
    for path in sorted(Path(__file__).parents[1].glob("*/cases_*.py")):
        topic = f"{path.parent.name}.{path.stem[len('cases_') :]}"
        if not re.search(pattern, topic):
            continue
        members = vars(importlib.import_module(f"tests.{path.parent.name}.{path.stem}"))
        cases = [*members.get("TABLE", ()), *(value for value in members.values() if isinstance(value, Scenario))]
        topics[topic] = cases
    return topics


@functools.cache
def _defined(sample):
    return {keyword.arg for keyword in ast.parse(f"dict({sample})", mode="eval").body.keywords}


@functools.cache
def _used(spelling):
    return {node.id for node in ast.walk(ast.parse(spelling)) if isinstance(node, ast.Name)}


def _evaluate(sample):
    return eval(f"dict({sample})", dict(NAMESPACE))


def _jit(spelling, arguments):
    """The graph compiler reads source, so the function goes through a file in the working folder."""
    tensors = {name: value for name, value in arguments.items() if isinstance(value, ms.Tensor)}
    path, module = Path("spelling.py").resolve(), types.ModuleType("spelling")
    path.write_text(f"def function({', '.join(tensors)}):\n    return {spelling}\n")
    vars(module).update(NAMESPACE, **arguments)
    sys.modules[module.__name__] = module
    exec(compile(path.read_text(), path, "exec"), vars(module))
    return ms.jit(module.function)(*tensors.values())


def _is_floating(value):
    return isinstance(value, ms.Tensor) and "Float" in str(value.dtype)


def _gradients(spelling, arguments, helpers):
    """Each output element gets a weight of its own, so that a misplaced gradient shows."""
    names = [name for name, value in arguments.items() if _is_floating(value) and not isinstance(value, ms.Parameter)]

    def weighted(*values):
        result = eval(spelling, {**NAMESPACE, **helpers, **arguments, **dict(zip(names, values))})
        outputs = [y for y in (result if isinstance(result, (tuple, list)) else [result]) if _is_floating(y)]
        weights = [np.cos(np.arange(y.size, dtype=np.float32) + i).reshape(y.shape) for i, y in enumerate(outputs)]
        return tuple(y * ms.Tensor(w).astype(y.dtype) for y, w in zip(outputs, weights))

    return ms.grad(weighted, tuple(range(len(names))))(*(arguments[name] for name in names)) if names else None
