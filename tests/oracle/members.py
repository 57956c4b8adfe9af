"""The attributes of an instance of each Cell, optimizer and callback, and what happens when they are set later."""

import functools
import inspect
import re

import mindspore as ms
import numpy as np
from mindspore import nn, ops

from tests.oracle import signatures
from tests.oracle.instances import inputs_for, settings_for

NAMESPACES = ("nn", "mint.nn", "mint.optim", "experimental.optim", "train")
_RANDOM = "Attention|Dropout|Transformer"
"""These are called in evaluation, and the others in training."""
_KERNEL_SETTINGS = ("axis", "keep_dims", "output_num", "transpose_a", "transpose_b", "use_nesterov")
_OTHER_WORDS = {
    "mean": "sum", "sum": "mean", "none": "sum", "valid": "same", "same": "valid", "VALID": "SAME", "zeros": "circular",
    "CONSTANT": "REFLECT", "nearest": "bilinear", "tanh": "relu",
}  # fmt: skip


def classes():
    """The dotted name of each, once."""
    found = {}
    for prefix in NAMESPACES:
        namespace = signatures.find(prefix)
        for name in dir(namespace) if namespace else ():
            kind = getattr(namespace, name)
            if name[0] != "_" and inspect.isclass(kind) and issubclass(kind, (nn.Cell, ms.Callback)):
                found.setdefault(kind, f"{prefix}.{name}")
    return list(found.values())


def make(name, **settings):
    kind = signatures.find(name)
    return kind(**{**settings_for(name, kind), **settings})


def attributes(instance):
    """The public ones, but for those that every Cell has."""
    names = {*vars(instance), *getattr(instance, "_cells", ()), *getattr(instance, "_params", ())}
    names -= set(vars(nn.Cell())) if isinstance(instance, nn.Cell) and type(instance) is not nn.Cell else set()
    return sorted(name for name in names if re.fullmatch(r"[a-zA-Z]\w*", name))


def sketch(value):
    """What must be equal about an attribute. Weights are random, so a Parameter shows only its shape and type."""
    if isinstance(value, ms.Parameter):
        return f"Parameter {value.dtype}{list(value.shape)}"
    if isinstance(value, ms.Tensor):
        return f"Tensor {value.dtype}{list(value.shape)} {float(value.asnumpy().astype('float64').sum()):.5g}"
    if isinstance(value, (tuple, list)):
        return {"list" if isinstance(value, list) else "tuple": [sketch(item) for item in value]}
    if isinstance(value, dict):
        return {"dict": {str(key): sketch(item) for key, item in value.items() if isinstance(key, str)}}
    if isinstance(value, (np.generic, float)):
        return float(f"{value:.7g}")
    if value is None or isinstance(value, (bool, int, str)):
        return value
    if isinstance(value, ops.Primitive):
        settings = {key: np.ravel(getattr(value, key)).tolist() for key in _KERNEL_SETTINGS if hasattr(value, key)}
        return " ".join(["Primitive", value.name, *(f"{key}={items}" for key, items in settings.items() if any(items))])
    if isinstance(value, nn.Cell):
        return f"Cell {type(value).__name__}"
    if isinstance(value, ms.Type):
        return f"Type {value}"
    return "function" if inspect.isroutine(value) else f"object {type(value).__name__}"


def members(name):
    instance = make(name)
    return {key: sketch(getattr(instance, key)) for key in attributes(instance)}


def is_operator(sketched):
    return isinstance(sketched, str) and sketched.split(" ")[0] in ("Primitive", "function")


def is_setting(sketched):
    if isinstance(sketched, dict):
        return all(type(item) is int for item in sketched.get("tuple") or [None])
    if isinstance(sketched, str):
        return sketched in _OTHER_WORDS or sketched.startswith("Tensor Float")
    return sketched is not None


def _another(value):
    if isinstance(value, tuple):
        return tuple(map(_another, value))
    if isinstance(value, str):
        return _OTHER_WORDS[value]
    if isinstance(value, int):
        return not value if isinstance(value, bool) else value + 1
    return value * 0.5 + 0.125


def _ready(name, **settings):
    cell = make(name, **settings).set_train(not re.search(_RANDOM, name))
    weights = cell.parameters if hasattr(cell, "global_step") else cell.trainable_params()
    for weight in weights:
        values = 0.6 + 0.3 * np.cos(np.arange(weight.size)).reshape(weight.shape)
        weight.set_data(ms.Tensor(values.astype("float32")).astype(weight.dtype))
    return cell


def _outcome(name, cell):
    """The shape and a weighted sum of each output, or for an optimizer, of each weight after two steps."""
    inputs = inputs_for(name)
    results = cell(*inputs)
    if isinstance(cell, nn.Optimizer) or hasattr(cell, "param_groups"):
        cell(*inputs)
        results = tuple(cell.parameters)
    arrays = [x.asnumpy().astype("float64") for x in _tensors(results)]
    return [[list(a.shape), float(f"{(a.ravel() * (2 + np.cos(np.arange(a.size)))).sum():.7g}")] for a in arrays]


def _tensors(value):
    if isinstance(value, (tuple, list)):
        return [x for item in value for x in _tensors(item)]
    return [value] if isinstance(value, ms.Tensor) else []


def agree(expected, actual):
    """Whether two outcomes are the same."""
    if [shape for shape, _ in expected] != [shape for shape, _ in actual]:
        return False
    return np.allclose([x for _, x in actual], [x for _, x in expected], rtol=2e-4, atol=2e-4, equal_nan=True)


def outcome(name, setting=None):
    """Of a call, after `setting` has been given another value."""
    cell = _ready(name)
    if setting:
        setattr(cell, setting, _another(getattr(cell, setting)))
    return _outcome(name, cell)


def outcome_if_made_with(name, setting):
    """Of a call, where the constructor was given the value that `outcome` sets."""
    return _outcome(name, _ready(name, **{setting: _another(getattr(make(name), setting))}))


def operands(name, operator):
    """Of the first call of a member that has been replaced, or None if there is none; and the layer's outcome."""
    cell, calls = _ready(name), []
    original = getattr(cell, operator)

    def replacement(*args, **kwargs):
        calls.append([list(x.shape) if isinstance(x, ms.Tensor) else sketch(x) for x in args])
        return original(*args, **kwargs)

    # MindSpore lets only a Primitive take the place of one in its registry.
    getattr(cell, "_primitives", {}).pop(operator, None)
    setattr(cell, operator, replacement)
    result = _outcome(name, cell)
    return [calls[0] if calls else None, result]


def trials(name, sketches):
    """What is recorded about a class whose instances can be called, by the attribute that it is about."""
    found = {key: functools.partial(outcome, name, key) for key in sketches if is_setting(sketches[key])}
    return {**found, **{key: functools.partial(operands, name, key) for key in sketches if is_operator(sketches[key])}}
