"""A Parameter is drawn when it is first read. The recorded cases hold the values themselves against MindSpore's."""

import copy
import pickle
import random
import weakref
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


LOADERS = {
    "load_param_into_net": ms.load_param_into_net,
    "load_state_dict": nn.Cell.load_state_dict,
    "set_data": lambda net, values: [p.set_data(values[p.name]) for p in net.get_parameters()],
}


@pytest.mark.parametrize("load", LOADERS.values(), ids=LOADERS)
@pytest.mark.parametrize("dtype", [ms.float16, ms.float32])
@pytest.mark.parametrize("first", ["dict", "net"])
def test_a_network_and_the_dict_that_it_was_loaded_from_do_not_see_each_others_writes(load, dtype, first):
    weight = np.arange(6, dtype="f").reshape(2, 3)
    ms.save_checkpoint([{"name": "weight", "data": Tensor(weight, dtype)}], "net.ckpt")
    with nn.no_init_parameters():
        net, loaded = nn.Dense(3, 2, has_bias=False), ms.load_checkpoint("net.ckpt")
    load(net, loaded)
    assert not net.weight.has_init
    written, other = (loaded["weight"], net.weight)[:: 1 if first == "dict" else -1]
    written[:, 0] = -1
    assert (other.tolist(), written.tolist()) == (weight.tolist(), [[-1, 1, 2], [-1, 4, 5]])
    assert (net.weight.dtype, loaded["weight"].dtype) == (ms.float32, dtype)


@pytest.mark.parametrize("load", LOADERS.values(), ids=LOADERS)
def test_what_was_read_from_a_checkpoint_is_freed_once_the_network_has_its_copy(load, monkeypatch, draws):
    ms.save_checkpoint(nn.Dense(3, 2), "net.ckpt")
    read, keeping = [], Recipe.keeping
    monkeypatch.setattr(Recipe, "keeping", lambda t, place: read.append(weakref.ref(t)) or keeping(t, place))
    draws.clear()
    load(net := nn.Dense(3, 2), ms.load_checkpoint("net.ckpt"))
    assert (draws, len(read)) == ([], 2)
    net(ops.ones((1, 3)))
    assert [t() for t in read] == [None, None]


@pytest.mark.parametrize("load", LOADERS.values(), ids=LOADERS)
def test_a_network_gets_the_memory_of_parameters_that_were_made_from_arrays_and_dropped(load, draws):
    weight = np.arange(6, dtype="f").reshape(2, 3)
    load(net := nn.Dense(3, 2, has_bias=False), {"weight": Parameter(weight, "weight")})
    net.weight[0, 0] = -1
    assert (net.weight.tolist(), weight[0, 0]) == ([[-1, 1, 2], [3, 4, 5]], 0)
    assert len(draws) == (not ms.to_torch(net.weight).is_cpu)


@pytest.mark.parametrize("seed", range(20))
def test_parameters_that_stem_from_one_array_never_see_each_others_writes(seed):
    chance, array = random.Random(seed), np.zeros(3, "f")
    with torch.inference_mode(seed % 2 == 1):
        held = [(Parameter(array), array.copy())]
    array += 100
    heirs = [
        Parameter,
        Parameter.clone,
        copy.deepcopy,
        lambda p: Parameter(initializer("ones", 3)).set_data(p),
        lambda p: Parameter(initializer("ones", 3, ms.float64)).set_data(p),
    ]
    for step in range(8):
        parameter, expected = held[place := chance.randrange(len(held))]
        if (action := chance.random()) < 0.6:
            held.append((chance.choice(heirs[: 5 - (parameter.dtype is ms.float64) * 2])(parameter), expected.copy()))
        elif action < 0.8 or len(held) == 1:
            parameter[step % 3] = expected[step % 3] = step + 1
        else:
            del held[place], parameter
    for position, (parameter, expected) in enumerate(held):
        assert parameter.tolist() == expected.tolist()
        parameter[:] = -position - 1


def test_weights_that_were_loaded_in_inference_mode_can_be_trained():
    ms.save_checkpoint(nn.Dense(3, 2, "ones"), "net.ckpt")
    net = nn.Dense(3, 2)
    with torch.inference_mode():
        ms.load_checkpoint("net.ckpt", net)
    nn.SGD([net.weight], 0.5)(ms.grad(net, None, [net.weight])(ops.ones((1, 3))))
    assert net.weight.tolist() == [[0.5] * 3] * 2


def test_a_state_dict_is_listed_and_loaded_as_if_the_weights_had_been_drawn(draws):
    def outcome(net):
        values = {"3.weight": torch.full((4, 12), 2.0, dtype=torch.float64), "4.bias": ops.ones(2), "4.x": ops.ones(1)}
        names = list(net.state_dict()), *net.load_state_dict(values, strict=False)
        values["3.weight"].zero_()
        return names, net[3].weight.tolist(), net[3].weight.dtype, net[4].bias.tolist()

    found = outcome(network())
    assert draws == []
    list((drawn := network()).parameters())
    assert found == outcome(drawn)
    assert found[1] == [[2] * 12] * 4
    with pytest.raises(RuntimeError, match="size mismatch for weight"):
        nn.Dense(2, 2).load_state_dict({"weight": ops.ones((1, 2)), "bias": ops.ones(2)})


@pytest.mark.parametrize("row", [0, 3, -1])
def test_filling_a_row_draws_nothing(row, draws):
    ms.set_seed(4)
    expected = at_once(inits.Normal(), (5, 3))
    expected[row] = 7
    ms.set_seed(4)
    table = Parameter(initializer("normal", (5, 3)))
    table[row] = 7
    assert draws == []
    np.testing.assert_array_equal(table._recipe.draw([range(1, 5, 2), range(2)]).cpu(), expected[1::2, :2])
    np.testing.assert_array_equal(table.asnumpy(), expected)
    with pytest.raises(IndexError):
        Parameter(initializer("normal", (5, 3)))[5] = 0


def test_setting_the_type_that_a_parameter_has_keeps_its_memory():
    weight = Parameter(np.zeros(3, "f"))
    before = ms.to_torch(weight).data_ptr()
    weight.set_dtype(ms.float32)
    assert ms.to_torch(weight).data_ptr() == before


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
