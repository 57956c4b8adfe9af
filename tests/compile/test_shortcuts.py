"""The quick checks before a compiled call say what the plain ones would."""

import collections
import random

import numpy as np
import pytest
import torch

import ms_compat as ms
from ms_compat import Parameter, Tensor, ops
from ms_compat._compile import _guards
from ms_compat._compile._guards import GuardsWithDicts, layout
from ms_compat._ops import _thin_products
from ms_compat._ops.nn import _small_maps
from tests.compile.steps import Config, Step


@pytest.mark.parametrize("seed", range(10))
def test_guards_of_dicts_and_layouts_against_reading_everything(seed):
    chance, guards = random.Random(seed), GuardsWithDicts()
    tables, tensors = [{"a": 1.5, "b": 0} for _ in range(3)], [torch.ones(2, 2) for _ in range(2)]
    for table in tables:
        guards.of(table).same("a", dict.get, table, "a")
    for t in tensors:
        guards.same_layout("t", t)

    def everything():
        return [table.get("a") for table in tables], list(map(layout, tensors))

    first = everything()
    for _ in range(100):
        table, t = chance.choice(tables), chance.choice(tensors)
        change, undo = chance.choice([
            (lambda table, t: table.update(a=2.5), lambda table, t: table.update(a=float("1.5"))),
            (lambda table, t: table.pop("a"), lambda table, t: table.update(a=1.5)),
            (lambda table, t: table.update(b=object()), lambda table, t: None),
            (lambda table, t: t.t_(), lambda table, t: t.t_()),
            (lambda table, t: t.requires_grad_(), lambda table, t: t.requires_grad_(False)),
        ])  # fmt: skip
        for act in change, undo:
            act(table, t)
            assert [guards.changed() is None for _ in range(2)] == [everything() == first] * 2


def test_a_python_that_does_not_mark_writes_has_its_dicts_read(monkeypatch):
    monkeypatch.setattr(_guards, "dict_version", lambda table: 0)
    monkeypatch.setattr(_guards, "dict_versions_follow_attributes", lambda: False)
    guards, table = GuardsWithDicts(), {"a": 1}
    guards.of(table).same("a", dict.get, table, "a")
    assert guards.changed() is None
    table["a"] = 2
    assert guards.changed() == "a"


@pytest.mark.parametrize(
    ("table", "change"),
    [
        (collections.OrderedDict(), lambda table: table.update(a=3.0)),
        (collections.OrderedDict(a=2.0), lambda table: table.update(a=3.0)),
        (collections.OrderedDict(a=2.0, b=3.0), lambda table: table.move_to_end("a")),
        (collections.defaultdict(), lambda table: setattr(table, "default_factory", float)),
    ],
)
def test_what_a_dict_holds_beside_its_items(table, change, replays):
    step = Step(lambda x: x * next(iter(table.values()), 3.0 if getattr(table, "default_factory", None) else 2.0))
    found = [step(Tensor(1.0)).item() for _ in range(5)]
    change(table)
    assert [*found, step(Tensor(1.0)).item()] == [2] * 5 + [3] and len(replays) == 3


def with_an_attribute(x):
    x.scale = 3.0
    return x


@pytest.mark.parametrize(
    "other",
    [
        lambda a, b: (a, a),
        lambda a, b: (a, ms.from_torch(ms.to_torch(b).T)),
        lambda a, b: (a, b[:1] * 1),
        lambda a, b: (a, b.double()),
        lambda a, b: (a, with_an_attribute(b)),
        lambda a, b: (a, Parameter(b)),
        lambda a, b: (a, Config(shape=(5,), scale=4.0)),
        lambda a, b: (a,),
    ],
)
def test_a_call_that_is_not_like_the_last(other, replays):
    def function(a, b=None):
        marks = (a is b) + isinstance(b, Parameter) + getattr(b, "scale", 0) + sum(getattr(b, "shape", ()))
        return a * marks + (b.reshape(-1)[1] / 3 if isinstance(b, Tensor) else 0)

    def arguments():
        return ops.ones((2, 2)), Tensor([[1.0, 2.0], [3.0, 4.0]])

    step = Step(function)
    for _ in range(5):
        step(*arguments())
    assert step(*other(*arguments())).tolist() == function(*other(*arguments())).tolist() and len(replays) == 3


def test_a_thin_product_is_compiled_in_bands(runs, monkeypatch):
    monkeypatch.setattr(_thin_products, "PAYS", True)
    monkeypatch.setattr(_thin_products, "FEWEST_WEIGHTS", 1)
    monkeypatch.setattr(_thin_products, "SHORTEST_SIDE", 1)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 2)
    chance = np.random.default_rng(0)
    weight, dense = chance.standard_normal((8, 5), np.float32), ms.jit(lambda x, w: ops.dense((x * 2)[1:], w))
    for rows in (2, 3, 4, 5, 40) * 6:
        x = chance.standard_normal((rows, 5), np.float32)
        np.testing.assert_allclose(dense(Tensor(x), Tensor(weight)).asnumpy(), 2 * x[1:] @ weight.T, atol=1e-5)
    assert ("bmm" in runs[0].code) == ms.to_torch(Tensor(x)).is_cpu


def test_a_convolution_of_small_maps_is_compiled_as_a_product(runs, monkeypatch):
    monkeypatch.setattr(_small_maps, "FEWEST_WEIGHTS", 1)
    chance = np.random.default_rng(0)
    weight = chance.standard_normal((4, 3, 3, 3), np.float32)
    ours = ms.jit(ms.grad(lambda x, w: ops.conv2d(x, w, None, 1, "pad", 1) ** 2, 1))
    theirs = torch.func.grad(lambda x, w: torch.nn.functional.conv2d(x, w, padding=1).square().sum(), 1)
    for batch in (2, 3, 5, 1) * 6:
        x = chance.standard_normal((batch, 3, 2, 2), np.float32)
        expected = theirs(torch.from_numpy(x), torch.from_numpy(weight))
        np.testing.assert_allclose(ours(Tensor(x), Tensor(weight)).asnumpy(), expected.numpy(), atol=1e-4)
    assert ("convolution" not in runs[0].code) == ms.to_torch(Tensor(x)).is_cpu
