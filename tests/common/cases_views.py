"""In eager code, which operators give a view, a copy or their input, and which writes reach a view."""

import mindspore as ms
import mindspore.numpy as mnp
from mindspore import Parameter, Tensor, nn, ops

from tests.oracle import scenario
from tests.oracle.samples import count

DERIVED = [
    "a[...]",
    "a[None]",
    "a[0, None]",
    "a[..., 0]",
    "a[Tensor(0), :]",
    "a[0, Tensor(0) : Tensor(2)]",
    "a.T.reshape(-1)",
    "a.flatten()",
    "a.flatten(start_dim=1)",
    "ops.flatten(a)",
    "ops.flatten(a[0])",
    "ops.flatten(a, start_dim=0)",
    "ops.Flatten()(a)",
    "nn.Flatten()(a[None])",
    "nn.Flatten(0, 1)(a[None])",
    "ops.Identity()(a)",
    "nn.Identity()(a)",
    "ops.identity(a)",
    "ops.cast(a, ms.float32)",
    "ops.Cast()(a, ms.float32)",
    "a.astype(ms.float32)",
    "a.float()",
    "a.to(ms.float32)",
    "Tensor(a)",
    "ops.stop_gradient(a)",
    "a[:]",
    "a.view(2, 3)",
    "a.squeeze()",
    "a.broadcast_to((2, 3))",
    "ops.atleast_2d(a)",
    "ops.atleast_3d(a)",
    "ops.dropout(a, 0.0)",
    "ops.dropout(a, training=False)",
    "ops.dropout1d(a, training=False)",
    "ops.broadcast_to(a, (1, 2, 3))",
    "ops.tile(a, (1, 1))",
    "ops.concat([a])",
    "ops.unstack(a)[0]",
    "ops.slice(a, (0, 0), (1, 2))",
    "ops.strided_slice(a, (0, 0), (1, 2), (1, 1))",
    "ops.diagonal(a)",
    "ops.pad(a, (0, 0))",
    "ops.channel_shuffle(a[None, None], 1)",
    "ops.batch_to_space_nd(a[None, None], [1, 1], [[0, 0], [0, 0]])",
    "mnp.split(a, 2)[0]",
]

INDICES = ["0", "0, 1", ":", ":, ::2", "None, 0", "..., 0", "Tensor(0) : Tensor(1)"]
INDICES += ["None", "...", "[0]", ":, [0]", "Tensor(0)", "Tensor([0])", "0, Tensor(1)", "w > 2", "[True, False]"]


def fresh():
    return (count(2, 3) + 1) * 1


def values(x):
    return (x * 1).asnumpy().tolist()


def changes(statement, **tensors):
    """The names of the tensors that `statement` changes."""
    before = {name: values(x) for name, x in tensors.items()}
    exec(statement, {"Tensor": Tensor, **tensors})
    return [name for name, x in tensors.items() if values(x) != before[name]]


@scenario
def what_a_result_shares_with_its_input():
    results = {}
    for text in DERIVED:
        for statement in ("b[(0,) * b.ndim] = 0", "b[b > 0] = 0", "a[:] = 0"):
            a = fresh()
            b = eval(text, {"a": a, "Tensor": Tensor, "ms": ms, "mnp": mnp, "nn": nn, "ops": ops})
            results[f"b = {text}; {statement}"] = changes(statement, a=a, b=b)
    return results


@scenario
def what_a_write_reaches():
    results = {}
    for target in ("a", "a.reshape(2, 3)", "a[0:2]"):
        for index in INDICES:
            a = fresh()
            w = eval(target, {"a": a})
            results[f"{target}[{index}]"] = changes(f"w[{index}] = 0", a=a, w=w, of_a=a.reshape(6), of_w=w.reshape(6))
    return results


@scenario
def what_a_write_to_a_parameter_reaches():
    results = {}
    for index in INDICES:
        w = Parameter(fresh(), "w")
        results[index] = changes(f"w[{index}] = 0", w=w, view=w.reshape(6))
    return results


@scenario
def what_a_write_through_two_indices_reaches():
    results = {}
    for target in ("w[0][1]", "w[0][w[0] > 1]", "w[0][...]", "w[...][0]", "w[[0]][0]", "w[w > 0][0]"):
        w = fresh()
        results[target] = changes(f"{target} = 0", w=w, view=w.reshape(6))
    return results
