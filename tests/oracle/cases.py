"""The two kinds of case, and how each is run."""

import ast
import dataclasses
import functools
import importlib
import itertools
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
_TESTS = Path(__file__).parents[1]
_NUMBERS = itertools.count()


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
    release lacks the spelling or the kernel. On those in `bad` we must raise wherever the release does; they count
    as marked `device_assert`.
    On those in `edges` we must give the release's result if it has one. Its CPU back end refuses much that others take.
    `reads_values` gives the reason, if there is one, why the row cannot run on a device that holds no values.
    `device_assert` marks the whole row.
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
    device_assert: bool = False

    def spellings_for(self, sample):
        return [text for text in self.spellings if _used(text) & self._variables == _defined(sample)]

    @functools.cached_property
    def _variables(self):
        return set().union(*map(_defined, [*self.samples, *self.bad, *self.edges]))

    def key(self, mode, sample, spelling):
        return f"{mode} | {sample} | {spelling}"

    def calls(self, samples=None):
        """Each of `samples`, or of all the row's, with each spelling that runs on it."""
        samples = [*self.samples, *self.bad, *self.edges] if samples is None else samples
        return [(sample, spelling) for sample in samples for spelling in self.spellings_for(sample)]

    def runs(self):
        """Each key of the recording, with the function that gives its outcome."""
        return [self._planned(mode, *call) for mode in self.modes for call in self.calls()]

    def graph_runs(self, eager):
        """Likewise for what is recorded in a graph although `modes` lacks it.

        MindSpore's compiler has its own version of a Tensor's methods and operators, and shares the functions with
        eager code. Of those, only the calls that write to a plain tensor are recorded, by the outcomes in `eager`.
        """

        def may_differ(sample, spelling):
            key = self.key("eager", sample, spelling)
            changed = {name for recording in eager for name in recording.get(key, {}).get("changed", ())}
            return _is_method(spelling, sample) or changed & _tensor_names(sample)

        calls = () if "graph" in self.modes or self.has_own_test else self.calls(self.samples)
        return [self._planned("graph", *call) for call in calls if may_differ(*call)]

    def _planned(self, *call):
        return self.key(*call), functools.partial(self.run, *call)

    def call(self, sample, spelling):
        return self.evaluate("eager", spelling, arguments_of(sample))

    def evaluate(self, mode, spelling, arguments):
        if mode == "graph":
            return _jit(spelling, {**self.helpers, **arguments})
        return eval(_compiled(spelling), {**NAMESPACE, **self.helpers, **arguments})

    def run(self, mode, sample, spelling):
        """The result, the inputs that changed, and in eager mode the gradients of the floating inputs."""
        outcome = self.observe(mode, spelling, arguments_of(sample))
        if mode == "eager" and not outcome["changed"]:
            outcome.update(self.differentiate(mode, sample, spelling))
        return outcome

    def observe(self, mode, spelling, arguments):
        before = {name: describe(value) for name, value in arguments.items() if isinstance(value, ms.Tensor)}
        outcome = {"result": describe(self.evaluate(mode, spelling, arguments))}
        after = {name: describe(arguments[name]) for name in before}
        outcome["changed"] = {name: after[name] for name in before if str(after[name]) != str(before[name])}
        return outcome

    def differentiate(self, mode, sample, spelling):
        arguments = arguments_of(sample)
        names = differentiable(arguments)

        def weighted(*values):
            outputs = floating_outputs(self.evaluate(mode, spelling, {**arguments, **dict(zip(names, values))}))
            return tuple(y * weights for y, weights in zip(outputs, cotangents(outputs)))

        try:
            values = [arguments[name] for name in names]
            return {"gradients": describe(ms.grad(weighted, tuple(range(len(names))))(*values) if names else None)}
        except Exception as error:
            return {"gradient error": type(error).__name__}


@dataclasses.dataclass
class Scenario:
    """A function whose result must be the same here as on each of `releases`."""

    function: object
    modes: tuple
    releases: tuple
    tolerance: float
    cpu_only: bool
    device_assert: bool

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


def scenario(function=None, *, modes=EAGER, releases=RELEASES, tolerance=None, cpu_only=False, device_assert=False):
    """A `tolerance` is absolute, and replaces the usual one for Python floats in the result.

    The flags are the marks of `tests/gpu/plugin.py`.
    """

    def declare(function):
        return Scenario(function, modes, releases, tolerance, cpu_only, device_assert)

    return declare if function is None else declare(function)


def raised(function, /, *args, **kwargs):
    """The name of the exception that a call raises, or None."""
    try:
        describe(function(*args, **kwargs))  # MindSpore may raise only when the result is read
    except Exception as error:
        return type(error).__name__
    return None


def collect(pattern=""):
    """The cases of each topic that matches `pattern`. A topic has a name such as "ops.nn.activation"."""
    topics = {}
    for path in sorted(_TESTS.rglob("cases_*.py")):
        topic = ".".join([*path.parent.relative_to(_TESTS).parts, path.stem[len("cases_") :]])
        if not re.search(pattern, topic):
            continue
        members = vars(module_of(topic))
        cases = [*members.get("TABLE", ()), *(value for value in members.values() if isinstance(value, Scenario))]
        topics[topic] = cases
    return topics


def module_of(topic):
    folder, _, name = topic.rpartition(".")
    return importlib.import_module(f"tests.{folder}.cases_{name}")


@functools.cache
def _compiled(expression):
    return compile(expression, "<table>", "eval")


@functools.cache
def _defined(sample):
    return {keyword.arg for keyword in ast.parse(f"dict({sample})", mode="eval").body.keywords}


@functools.cache
def _used(spelling):
    return {node.id for node in ast.walk(ast.parse(spelling)) if isinstance(node, ast.Name)}


def arguments_of(sample):
    return eval(_compiled(f"dict({sample})"), dict(NAMESPACE))


def differentiable(arguments):
    """The names of the arguments whose gradients are compared."""
    return [name for name, value in arguments.items() if _is_floating(value) and not isinstance(value, ms.Parameter)]


def floating_outputs(result):
    return tuple(y for y in (result if isinstance(result, (tuple, list)) else [result]) if _is_floating(y))


def cotangents(outputs):
    """Each output element gets a weight of its own, so that a misplaced gradient shows."""
    weights = [np.cos(np.arange(y.size, dtype=np.float32) + i).reshape(y.shape) for i, y in enumerate(outputs)]
    return tuple(ms.Tensor(w).astype(y.dtype) for y, w in zip(outputs, weights))


def _is_floating(value):
    return isinstance(value, ms.Tensor) and "Float" in str(value.dtype)


def _tensor_names(sample):
    """The names that a sample gives to a tensor straight from `samples.py`."""
    keywords = ast.parse(f"dict({sample})", mode="eval").body.keywords
    return {k.arg for k in keywords if re.match(r"(given|floats|positive|ints|bools|count)\(", ast.unparse(k.value))}


def _is_method(spelling, sample):
    """Whether a spelling is a method of one of the sample's tensors, an index of one, or an operator on one."""
    tensors = _tensor_names(sample)
    top = ast.parse(spelling, mode="eval").body
    top = top.func if isinstance(top, ast.Call) else top
    is_method = isinstance(top, (ast.Attribute, ast.Subscript, ast.BinOp, ast.UnaryOp, ast.Compare))
    return is_method and any(isinstance(node, ast.Name) and node.id in tensors for node in ast.iter_child_nodes(top))


def _jit(spelling, arguments):
    """A graph is made from source, which is cached by its place. So each gets a file in the working folder."""
    tensors = {name: value for name, value in arguments.items() if isinstance(value, ms.Tensor)}
    module = types.ModuleType(f"spelling_{next(_NUMBERS)}")
    path, source = (
        Path(f"{module.__name__}.py").resolve(),
        f"def function({', '.join(tensors)}):\n    return {spelling}\n",
    )
    path.write_text(source)
    vars(module).update(NAMESPACE, **arguments)
    exec(compile(source, path, "exec"), vars(module))
    sys.modules[module.__name__] = module
    try:
        return ms.jit(module.function)(*tensors.values())
    finally:
        del sys.modules[module.__name__]
        path.unlink()
