import copy
import pickle

import mindspore as ms
import numpy as np
import pytest
import torch
from mindspore import ops
from mindspore.ops import auto_generate

from tests.mint.generated_calls import ARRAYS, CALLS, DRAWS, NAMES


def assert_same(ours, theirs):
    if isinstance(theirs, torch.Tensor):
        torch.testing.assert_close(torch.from_numpy(ours.asnumpy()), theirs, rtol=1e-4, atol=1e-5)
    elif isinstance(theirs, tuple):
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    else:
        assert ours == theirs


@pytest.mark.parametrize("call", CALLS)
def test_a_class_gives_torchs_result_and_changes_the_same_inputs(call):
    names = [name for name in ARRAYS if name in compile(f"{call}, {CALLS[call]}", "", "eval").co_names]
    ours = {name: ms.Tensor(ARRAYS[name]) for name in names}
    theirs = {name: torch.tensor(ARRAYS[name]) for name in names}
    actual = eval(call, {**vars(auto_generate), "float32": ms.float32, "int32": ms.int32, **ours})
    expected = eval(CALLS[call], {"torch": torch, "F": torch.nn.functional, "int32": torch.int32, **theirs})
    assert_same((actual, *ours.values()), (expected, *theirs.values()))


@pytest.mark.parametrize("call", DRAWS)
def test_a_random_class_draws_from_the_place_that_it_is_given(call):
    generator = ms.Generator().manual_seed(1)
    first, second = generator._step(ms.Tensor(12)), generator._step(ms.Tensor(12))
    draws = [
        eval(call, {**vars(auto_generate), "ones": ops.ones(4000), "place": place}) for place in (first, first, second)
    ]
    once, again, later = (x.asnumpy() for x in draws)
    assert np.array_equal(once, again) and not np.array_equal(once, later)
    assert (once.mean(), once.std()) == pytest.approx(DRAWS[call], abs=0.05)


def test_the_mask_of_dropout_has_a_bit_for_each_element():
    result, mask = auto_generate.DropoutExt()(ops.ones((10, 13)), 0.5, 3, 0)
    assert mask.shape == (32,)
    assert np.array_equal(np.unpackbits(mask.asnumpy(), bitorder="little")[:130] * 2, result.asnumpy().ravel())


def test_every_class_in_the_tables_is_called():
    assert sorted(auto_generate._TABLE) == NAMES


def test_functions_instances_and_copies_share_the_body():
    x = ms.Tensor([[1.0, 2.0]])
    stack = auto_generate.StackExt().add_prim_attr("dim", 2).shard(((1, 1), (1, 1)))
    for spelling in (stack, copy.deepcopy(stack), pickle.loads(pickle.dumps(stack))):
        assert spelling([x, -x]).tolist() == auto_generate.stack_ext([x, -x], 2).tolist() == [[[1, -1], [2, -2]]]
    assert auto_generate.gen_ops_prim.sub_ext_op(x, x, 3).tolist() == [[-2, -4]]
    assert ms.grad(ms.jit(auto_generate.gen_ops_def.sum_ext))(x).tolist() == [[1, 1]]


@pytest.mark.parametrize("flags", [{}, {"amsgrad": True, "maximize": True}])
def test_adamw_takes_torchs_steps(flags):
    theirs = torch.tensor(ARRAYS["x"], requires_grad=True)
    optimizer = torch.optim.AdamW([theirs], 0.1, (0.8, 0.6), 1e-3, 0.2, **flags)
    variables = [ms.Parameter(ARRAYS["x"] * scale) for scale in (1, 0, 0, 0)]
    for step, gradient in enumerate([ARRAYS["y"], ARRAYS["p"] / 9, -ARRAYS["x"]]):
        theirs.grad = torch.tensor(gradient)
        optimizer.step()
        auto_generate.AdamW()(*variables, ms.Tensor(gradient), ms.Tensor([step]), 0.1, 0.8, 0.6, 0.2, 1e-3, **flags)
    assert_same(variables[0], theirs.detach())
