"""A Parameter is drawn when it is first read. The recorded cases hold the values themselves against MindSpore's."""

import copy
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

import ms_compat as ms
from ms_compat import Parameter, Tensor, mint, nn, ops
from ms_compat._core.slot import Recipe
from ms_compat.common import initializer as inits
from ms_compat.common.initializer import initializer

INITS = [inits.Normal(0.5, 1), inits.Uniform(2), inits.TruncatedNormal(1), inits.HeUniform(), inits.Constant(3)]


@pytest.fixture
def draws(monkeypatch):
    """The shape of each recipe that has been drawn."""
    shapes, draw = [], Recipe.draw
    monkeypatch.setattr(Recipe, "draw", lambda self, box=None: shapes.append(self.form.shape) or draw(self, box))
    return shapes


def at_once(init, shape, dtype=np.float32):
    array = np.zeros(shape, dtype)
    init(array)
    return array


def network():
    layers = nn.Conv2d(2, 3, 3), nn.BatchNorm2d(3), nn.Flatten(), nn.Dense(12, 4), mint.nn.Linear(4, 2)
    return nn.SequentialCell(*layers, nn.LayerNorm((2,)))


def test_building_describing_and_converting_draw_nothing(draws):
    net = network()
    nn.Adam(net.trainable_params()), repr(net), copy.deepcopy(net), net.init_parameters_data(), net.half()
    for p in net.get_parameters():
        p.set_data(initializer("normal", p.shape, p.dtype))
        p.requires_grad = False
        p.set_dtype(ms.bfloat16), p.clone(), p.size, p.ndim, p.nbytes, p.device, p.is_floating_point(), repr(p)
    assert draws == []
    assert {(t.dtype, t.requires_grad) for t in net.parameters()} == {(torch.bfloat16, False)}


def test_weights_that_a_checkpoint_overwrites_are_never_drawn(draws):
    ms.save_checkpoint(saved := network(), "net.ckpt")
    draws.clear()
    loaded = ms.load_checkpoint("net.ckpt", net := network())
    assert draws == []
    step = nn.TrainOneStepCell(nn.WithLossCell(net, nn.MSELoss()), nn.Momentum(net.trainable_params(), 0.1, 0.9))
    step.set_train()(ops.rand((4, 2, 2, 2)), ops.ones((4, 2)))
    assert all((loaded[p.name] == p).all() for p in saved.get_parameters())
    assert not all((loaded[p.name] == p).all() for p in net.get_parameters())


@pytest.mark.parametrize("seed", range(3))
def test_values_and_numpys_state_do_not_depend_on_the_order_of_use(seed):
    ms.set_seed(seed)
    expected, following = [at_once(init, (3, 5)) for init in INITS], np.random.rand()
    ms.set_seed(seed)
    with nn.no_init_parameters():
        weights = [Parameter(initializer(init, (3, 5))) for init in INITS]
    assert np.random.rand() == following
    ms.set_seed(99)
    for i in random.Random(seed).sample(range(len(INITS)), len(INITS)):
        np.testing.assert_array_equal(weights[i].asnumpy(), expected[i])


@pytest.mark.parametrize("init", INITS)
def test_a_piece_is_that_part_of_the_whole(init):
    chance = random.Random(0)
    for _ in range(10):
        shape = [chance.randint(1, 9) for _ in range(chance.randint(2, 4))]
        box = [range(start := chance.randrange(n), chance.randint(start, n), chance.randint(1, 2)) for n in shape]
        ms.set_seed(1)
        whole = at_once(init, shape)
        ms.set_seed(1)
        piece = Parameter(initializer(init, shape))._recipe.draw(box)
        np.testing.assert_array_equal(piece.cpu(), whole[np.ix_(*(np.array(span, int) for span in box))])


def test_a_piece_of_a_weight_too_large_for_memory_can_be_drawn():
    ms.set_seed(1)
    first_row = at_once(inits.Normal(), 8)
    ms.set_seed(1)
    weight = Parameter(initializer("normal", (1 << 20, 1 << 20)))
    np.testing.assert_array_equal(weight._recipe.draw([range(1), range(8)]).cpu(), [first_row])


def test_an_initializer_that_is_changed_later_or_by_a_subclass_is_not_put_off():
    class Shifted(inits.One):
        def _initialize(self, arr):
            super()._initialize(arr)
            arr += np.random.randint(10, 20)

    ms.set_seed(2)
    shifted, constant = Parameter(initializer(Shifted(), 1)), Parameter(initializer(init := inits.Constant(2), 1))
    init.value = 5
    ms.set_seed(2)
    assert (constant.item(), np.random.randint(10, 20) + 1) == (2, shifted.item())


def test_has_init_holds_from_no_init_parameters_until_the_first_read():
    with nn.no_init_parameters():
        late = nn.Dense(2, 2)
    assert (nn.Dense(2, 2).weight.has_init, late.weight.has_init, late.bias.has_init) == (False, True, True)
    promised = late.weight.init_mode.asnumpy()
    np.testing.assert_array_equal(late.weight.asnumpy(), promised)
    assert (late.weight.has_init, late.weight.init_mode, late.bias.has_init) == (False, None, True)
    late.init_parameters_data()
    assert not late.bias.has_init


@pytest.mark.parametrize(
    "first_use",
    [
        lambda net, x: ms.grad(net, None, net.trainable_params())(x),
        lambda net, x: ms.grad(ms.grad(net))(x),
        lambda net, x: ms.vmap(net)(x[None]),
        lambda net, x: ms.jit(net)(x),
        lambda net, x: ms.jvp(net, x, x),
        lambda net, x: torch.inference_mode()(net)(x),
        lambda net, x: torch.func.grad(lambda t: net(t).sum())(ms.to_torch(x)),
        lambda net, x: pickle.dumps(net),
        lambda net, x: dict(net._parameters),
    ],
)
def test_the_first_read_may_come_anywhere(first_use):
    ms.set_seed(3)
    expected = at_once(inits.Normal(), (2, 2))
    ms.set_seed(3)
    net, x = nn.Dense(2, 2, "normal", "ones"), ops.ones((1, 2))
    first_use(net, x)
    nn.SGD(net.trainable_params(), 1.0)(ms.grad(net, None, net.trainable_params())(x))
    np.testing.assert_array_equal(net.weight.asnumpy(), expected - 1)
    assert next(net.parameters()) is ms.to_torch(net.weight)


def test_copies_have_the_same_values_in_memory_of_their_own():
    weight = Parameter(start := initializer("normal", 3), "w")
    twins = [copy.deepcopy(weight), weight.clone(), Parameter(weight), Parameter(start), start]
    values = weight.asnumpy().copy()
    weight.set_data(ops.zeros(3))
    assert [twin.tolist() for twin in twins] == [values.tolist()] * 5
    assert type(start) is Tensor


def test_threads_that_first_read_a_weight_together_get_one_tensor():
    weight = Parameter(initializer("normal", 1 << 18))
    with ThreadPoolExecutor(4) as pool:
        assert len({id(t) for t in pool.map(ms.to_torch, [weight] * 4)}) == 1
