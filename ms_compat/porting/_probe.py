"""Building a user's network, and watching it run. `verify` does this here, and runs this file on real MindSpore.

So it imports nothing of ours, and suits Python 3.7. Both sides see the same code under `import mindspore`.
"""

from __future__ import annotations

import ast
import collections
import functools
import importlib
import json
import os
import re
import sys
import zipfile
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

_SPEC = re.compile(r"(?P<module>.+?):(?P<factory>[\w.]+)(?P<call>\(.*\))?", re.DOTALL)


def is_mindir(spec: object) -> bool:
    """Whether a network is named by a MindIR file."""
    return isinstance(spec, str) and spec.lower().endswith(".mindir")


def parse(spec: str) -> tuple[str, str, str, list[Any], dict[Any, Any]]:
    """The folder, module, factory and arguments in "module:factory", "path/file.py:factory" or "m:f(1, a='b')"."""
    match = _SPEC.fullmatch(spec.strip())
    if match is None:
        raise ValueError(
            f"a network is named as MODULE:FACTORY, such as model:build, or is a .mindir file, but got {spec!r}"
        )
    try:
        call: Any = ast.parse(f"f{match['call'] or '()'}", mode="eval").body
        args = [ast.literal_eval(arg) for arg in call.args]
        kwargs = {keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords}
    except (SyntaxError, ValueError, AttributeError):
        raise ValueError(f"the arguments in {spec!r} must be Python literals, with text in quotes") from None
    folder, module = os.getcwd(), match["module"]
    if module.endswith(".py"):
        parts = os.path.normpath(module[:-3]).split(os.sep)
        if all(part.isidentifier() for part in parts):
            module = ".".join(parts)
        else:
            folder, module = os.path.split(os.path.abspath(module[:-3]))
    return folder, module, match["factory"], args, kwargs


def build(spec: str) -> Any:
    """The factory may also be the network itself."""
    if is_mindir(spec):
        ms = importlib.import_module("mindspore")
        return ms.nn.GraphCell(ms.load(spec))
    folder, module, name, args, kwargs = parse(spec)
    if folder not in sys.path[:1]:
        sys.path.insert(0, folder)
    importlib.invalidate_caches()
    importlib.import_module("mindspore").set_seed(0)
    np.random.seed(0)
    arguments, sys.argv = sys.argv, [module]  # the module may parse them as it is imported
    try:
        factory: Any = functools.reduce(getattr, name.split("."), importlib.import_module(module))
        is_network = not isinstance(factory, type) and (hasattr(factory, "construct") or hasattr(factory, "forward"))
        return factory if is_network else factory(*args, **kwargs)
    finally:
        sys.argv = arguments


def prepare(network: Any, train: bool) -> None:
    ms = importlib.import_module("mindspore")
    ms.set_context(mode=ms.GRAPH_MODE if isinstance(network, ms.nn.GraphCell) else ms.PYNATIVE_MODE)  # as 2.0 needs
    network.set_train(train)


def array_of(tensor: Any) -> np.ndarray:
    widened = tensor.astype("float32") if str(tensor.dtype) == "BFloat16" else tensor
    return np.array(widened.asnumpy())


def tensors_in(value: Any) -> list[Any]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, (tuple, list)):
        return [tensor for item in value for tensor in tensors_in(item)]
    return [value] if isinstance(value, importlib.import_module("mindspore").Tensor) else []


def watch(network: Any, inputs: list[Any], see: Callable[[tuple[str, str, int, int], Any], None]) -> None:
    """Run the network. `see` gets each tensor that enters or leaves a Cell, and its (side, path, call, position)."""
    cell_class = importlib.import_module("mindspore").nn.Cell
    paths, calls = _watched_cells(network), collections.Counter()  # type: ignore[var-annotated]
    original = cell_class.__call__

    def call(cell: Any, *args: Any, **kwargs: Any) -> Any:
        if id(cell) not in paths:
            return original(cell, *args, **kwargs)
        path = paths[id(cell)]
        count = calls[path]
        calls[path] += 1
        for position, tensor in enumerate(tensors_in([args, kwargs])):
            see(("input", path, count, position), tensor)
        result = original(cell, *args, **kwargs)
        for position, tensor in enumerate(tensors_in(result)):
            see(("output", path, count, position), tensor)
        return result

    cell_class.__call__ = call  # hooks differ between releases, and a compiled function would try to compile them
    try:
        result = network(*inputs)
    finally:
        cell_class.__call__ = original
    for position, tensor in enumerate([] if calls[""] else tensors_in(result)):  # it has a `__call__` of its own
        see(("output", "", 0, position), tensor)


def _watched_cells(network: Any) -> dict[int, str]:
    """The parts of a built-in layer are left out: the two sides need not divide it alike."""

    def built_in(cell: Any) -> bool:
        return type(cell).__module__.partition(".")[0] in ("mindspore", "ms_compat")

    cells, paths = dict(network.cells_and_names()), {}
    for path, cell in cells.items():
        parent = cells.get(path.rpartition(".")[0])
        if not (path and built_in(cell) and built_in(parent) and not hasattr(parent, "__len__")):
            paths[id(cell)] = path
    return paths


def gradients(network: Any, inputs: list[Any]) -> Iterator[tuple[str, Any]]:
    """Those of a fixed random mix of the outputs: for the Parameters, last first, and then for the inputs."""
    ms = importlib.import_module("mindspore")

    def loss(*inputs: Any) -> Any:
        random, total = np.random.RandomState(0), ms.Tensor(0, ms.float32)
        for output in tensors_in(network(*inputs)):
            if "Float" in str(output.dtype):
                mix = ms.Tensor(np.asarray(random.standard_normal(output.shape), np.float32))
                total = total + (output.astype(ms.float32) * mix).sum()
        return total

    named = {path: weight for path, weight in network.parameters_and_names() if weight.requires_grad}
    for path, weight in named.items():
        weight.name = path  # MindSpore needs them to differ
    if named:
        of_inputs, of_weights = ms.ops.GradOperation(True, True)(loss, ms.ParameterTuple(named.values()))(*inputs)
    else:
        of_inputs, of_weights = ms.ops.GradOperation(True)(loss)(*inputs), ()
    yield from reversed([(path, of_weights[index]) for index, path in enumerate(named)])
    yield from ((f"input {index}", of_inputs[index]) for index, x in enumerate(inputs) if "Float" in str(x.dtype))


def record(job: dict[str, Any], archive: zipfile.ZipFile, reply: dict[str, Any]) -> None:
    """The reference's side. `reply` lists what was saved in `archive`, each as [key, type, member]."""

    def save(section: str, key: Any, tensor: Any) -> None:
        name = f"{section}{len(reply[section])}"
        with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
            np.lib.format.write_array(member, array_of(tensor), allow_pickle=False)
        reply[section].append([key, str(tensor.dtype), name])

    def see(key: tuple[str, str, int, int], tensor: Any) -> None:
        if key[0] == "output" or id(tensor) not in seen:  # an input is of interest if an operator made it
            save("tensors", key, tensor)
        seen[id(tensor)] = tensor

    ms = importlib.import_module("mindspore")
    reply.update(version=ms.__version__, is_real=ms.__package__ == "mindspore", weights=[], tensors=[], gradients=[])
    if job.get("only_version"):
        return
    network = build(job["network"])
    prepare(network, job["train"])
    network.init_parameters_data()
    with np.load(job["given"]) as given:
        inputs = [ms.Tensor(given[f"input{index}"]) for index in range(job["inputs"])]
        for path, weight in network.parameters_and_names():
            if job["loads"]:
                weight.set_data(ms.Tensor(_value_for(weight, given)).astype(weight.dtype))
            save("weights", path, weight)
    seen = {id(x): x for x in inputs}
    watch(network, inputs, see)
    seen.clear()
    if is_mindir(job["network"]):
        reply["no_gradients"] = "its GraphCell is made for inference"
        return
    try:
        for path, gradient in gradients(network, inputs):
            save("gradients", path, gradient)
    except Exception as error:
        reply["no_gradients"] = in_one_line(error)


def _value_for(weight: Any, given: Any) -> np.ndarray:
    """Axes of length 1 may come and go, as for Conv1d."""
    value = given.get(f"weight.{weight.name}")
    if value is None or value.squeeze().shape != tuple(length for length in weight.shape if length != 1):
        raise ValueError(f"the checkpoint has no value that fits {weight.name!r}")
    return value.reshape(weight.shape)


def in_one_line(error: BaseException) -> str:
    """MindSpore's messages may begin with rules and headings."""
    lines = [line.strip() for line in str(error).splitlines() if line.strip() and not re.fullmatch(r"-+|- .*: ?", line)]
    return f"{type(error).__name__}: {''.join(lines[:1])[:400]}"


def main(folder: str) -> None:
    with open(os.path.join(folder, "job.json"), encoding="utf-8") as file:
        job, reply = json.load(file), {}  # type: ignore[var-annotated]
    try:
        with zipfile.ZipFile(os.path.join(folder, "recorded.npz"), "w") as archive:
            record(job, archive, reply)
    except (Exception, SystemExit) as error:
        reply["error"] = in_one_line(error)
    with open(os.path.join(folder, "reply.json"), "w", encoding="utf-8") as file:
        json.dump(reply, file)


if __name__ == "__main__":
    main(sys.argv[1])
