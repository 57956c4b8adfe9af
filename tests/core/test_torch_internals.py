"""Each use of torch's private API, against its public counterpart or the maths. A torch upgrade must pass these."""

import ctypes
import math
import multiprocessing
import signal
import sys
import weakref

import pytest
import torch
import torch.distributed as dist
from torch.fx.experimental.proxy_tensor import make_fx
from torch.testing import assert_close

from ms_compat._core import torch_internals as internals
from ms_compat._core.state import override

X = torch.tensor([[1.0, 2], [3, 4], [5, 6]])


def answers(question):
    """What `question` says of a tensor outside any transform, in `vmap`, in `grad`, and in `grad` within `vmap`."""
    found = []

    def ask(t):
        found.append(question(t))
        return t.sum()

    for function in (ask, torch.func.vmap(ask), torch.func.grad(ask), torch.func.vmap(torch.func.grad(ask))):
        function(X)
    return found


def test_in_functorch_transform():
    assert answers(lambda t: internals.in_functorch_transform()) == [False, True, True, True]


def test_holders():
    t = torch.ones(3, requires_grad=True) * 2
    counts = [internals.holders(t.untyped_storage())]
    square = t.detach().requires_grad_().square()
    counts.append(internals.holders(t.untyped_storage()))
    del square
    assert [*counts, internals.holders(t.untyped_storage())] == [1, 2, 1]


def test_has_hooks():
    plain, hooked, retained = (torch.ones(1, requires_grad=True) * 2 for _ in range(3))
    hooked.register_hook(print)
    retained.retain_grad()
    assert list(map(internals.has_hooks, (plain, hooked, retained))) == [False, True, True]


def test_saved_by():
    a, b = torch.ones(1, requires_grad=True), torch.ones(1, requires_grad=True)
    product = a * b
    assert {entry.data.data_ptr() for entry in internals.saved_by(product.grad_fn)} == {a.data_ptr(), b.data_ptr()}


def test_is_traced():
    assert answers(lambda t: internals.is_traced()) == [False, True, True, True]
    assert make_fx(lambda t: t * internals.is_traced())(X)(X).equal(X)


def test_wants_plain_kernels():
    assert make_fx(lambda t: t * internals.wants_plain_kernels())(X)(X).equal(X)
    with override(trace=object()):
        assert answers(lambda t: internals.wants_plain_kernels()) == [False, True, True, True]
        assert not make_fx(lambda t: t * internals.wants_plain_kernels())(X)(X).any()


def test_may_be_taped():
    assert answers(internals.may_be_taped) == [False, True, True, True]
    assert internals.may_be_taped(X.clone().requires_grad_())


def test_is_wrapped():
    assert answers(internals.is_wrapped) == [False, True, True, True]
    assert not any(answers(lambda t: internals.is_wrapped(X)))


def test_is_batched():
    assert answers(internals.is_batched) == [False, True, False, True]


def test_is_mapped_here():
    found = []

    def outer(row):
        return torch.func.vmap(lambda item: found.extend(map(internals.is_mapped_here, (item, row, X))) or item)(X)

    torch.func.vmap(outer)(X)
    assert found == [True, False, False]


def test_gradients():
    x, unused = torch.tensor([1.0, 2.0], requires_grad=True), torch.ones(1, requires_grad=True)
    seed = torch.tensor([1.0, 10.0])
    slope, nothing = internals.gradients((x**3,), (x, unused), (seed,), True, True)
    assert (slope.tolist(), nothing, x.grad) == ([3, 120], None, None)
    assert internals.gradients((slope,), (x,), (seed,), False, False)[0].tolist() == [6, 1200]


def test_grad_level():
    def gradient(row):
        with internals.GradLevel() as level:
            leaf = level.leaf(row)
            return level.outside(*torch.autograd.grad(leaf.square().sum(), leaf))

    assert_close(torch.func.vmap(gradient)(X), 2 * X)
    assert not internals.in_functorch_transform()


def test_map_level():
    with internals.MapLevel(2) as level:
        sums, noise = level.stacked(level.item(X, 1).sum()), level.stacked(torch.rand(()))
    assert sums.tolist() == [9, 12]
    assert noise[0] != noise[1]
    assert not internals.in_functorch_transform()


def test_copy_outside_transforms():
    target = torch.zeros(3, 2)
    torch.func.grad(lambda t: internals.copy_outside_transforms(target, t * 2) or t.sum())(X)
    assert_close(target, 2 * X)
    assert not target.requires_grad


def test_copy_off_all_tapes():
    for copy in answers(internals.copy_off_all_tapes):
        assert_close(copy, X)
        assert not copy.requires_grad and not internals.is_wrapped(copy) and copy.data_ptr() != X.data_ptr()


def test_standard_gamma():
    first, second = (internals.standard_gamma(torch.full([4000], 3.0), torch.Generator().manual_seed(0)) for _ in "ab")
    assert first.equal(second)
    assert (first.mean().item(), first.var().item()) == pytest.approx((3, 3), rel=0.1)


def test_ctc_loss():
    """Of the four paths over two steps and two classes, three spell the one label."""
    losses, log_alpha = internals.ctc_loss(torch.full((2, 1, 2), math.log(0.5)), torch.tensor([[1]]), [2], [1])
    assert_close(losses, torch.tensor([-math.log(0.75)]))
    assert_close(log_alpha.exp(), torch.tensor([[[0.5, 0.5, 0], [0.25, 0.5, 0.25]]]))


def test_named_group():
    dist.init_process_group("gloo", store=dist.HashStore(), rank=0, world_size=1)
    try:
        group, t = internals.named_group("mine", [0]), X.clone()
        dist.all_reduce(t, group=group)
        assert (group.group_name, dist.get_process_group_ranks(group), t.tolist()) == ("mine", [0], X.tolist())
    finally:
        dist.destroy_process_group()


@pytest.fixture
def world():
    dist.init_process_group("gloo", store=dist.HashStore(), rank=0, world_size=1)
    yield dist.group.WORLD
    dist.destroy_process_group()


def test_name_of_group(world):
    assert internals.name_of_group(world.boxed()) == world.group_name


def test_group_named(world):
    assert internals.group_named(world.group_name) is world


@pytest.mark.filterwarnings("ignore")
@pytest.mark.not_simulated("Triton")
def test_inductor():
    """A product calls a library, so this needs no C++ compiler."""
    compiled = internals.inductor(make_fx(lambda t: (t @ t.T,))(X), [X], {})
    assert_close(compiled(X + 1)[0], (X + 1) @ (X + 1).T)


def test_symbols():
    symbols = internals.Symbols([6])
    (rows,) = symbols.numbers
    t = symbols.like(X, (rows, 2), (2, 1))
    with symbols.compiling():
        assert len(t.shape) == 2 and t.shape[0] > 4
    holds = symbols.assumptions([rows, t])
    assert holds([5, torch.ones(7, 2)[2:]]) and not holds([3, X])
    assert not holds([5, torch.ones(6, 2)]) and not holds([5, torch.ones(2, 5).T])


@pytest.mark.skipif(not internals.dict_versions_follow_attributes(), reason="guards do not use them then")
def test_dict_version():
    """Python's specialized instructions, which a loop soon runs, write to dicts in ways of their own."""
    holder, module = type("Holder", (), {})(), {}
    attributes = vars(holder)
    exec("def assign(value):\n global x\n x = value", module)
    for table, write in (attributes, lambda x: store(holder, x)), (module, module["assign"]):
        versions = []
        for value in range(200):
            write(value)
            versions += internals.dict_version(table), internals.dict_version(table)
        assert len(set(versions)) == 200


@pytest.mark.skipif(sys.version_info[:2] == (3, 13), reason="its first releases do not")
def test_dict_versions_follow_attributes():
    assert internals.dict_versions_follow_attributes()


def store(holder, value):
    holder.x = value


@pytest.mark.parametrize(
    "other",
    [
        lambda t: t[:2], lambda t: t[None], lambda t: t.T.contiguous().T, torch.Tensor.double, torch._neg_view,
        lambda t: t.to("meta"), torch.Tensor.requires_grad_, lambda t: X,
        lambda t: t.as_subclass(type("Own", (torch.Tensor,), {})),
    ],
)  # fmt: skip
def test_layout_check(other):
    check = internals.layout_check([X, X + 1])
    assert check(X, X + 2) and not check(X, other(X + 2))


@pytest.mark.parametrize("device", ["cpu", "meta"])
def test_fingerprint(device):
    t = torch.zeros(2, device=device)
    before = internals.fingerprint(t)
    assert internals.fingerprint(t) == before
    t[0] = 1
    assert internals.fingerprint(t) != before


def test_version():
    t = torch.zeros(2)
    before = internals.version(t)
    t[:1].add_(1)
    assert internals.version(t) == before + 1
    with torch.inference_mode():
        assert internals.version(torch.zeros(2)) == 0


def test_end_workers():
    others = set(multiprocessing.active_children())
    batches = iter(torch.utils.data.DataLoader(range(100), num_workers=1))
    (worker,) = set(multiprocessing.active_children()) - others
    internals.end_workers(batches, 60)
    assert worker.exitcode == 0


def test_holds():
    class Head(torch.nn.Module):
        def forward(self, count):
            assert internals.holds(count.item() > 0)
            return count + 1

    module = torch.export.export(Head(), (torch.tensor(2),)).module()
    assert (internals.holds(True), internals.holds(False), module(torch.tensor(3))) == (True, False, 4)
    with pytest.raises(RuntimeError, match="assertion failed"):
        module(torch.tensor(0))


def test_outside_traces():
    def scaled(t):
        with internals.outside_traces():
            factor = (X + 1).sum().item()
        return t * factor

    traced = make_fx(scaled, tracing_mode="fake")(X)
    assert [node.args[1] for node in traced.graph.nodes if node.op == "call_function"] == [27]


def test_while_loop():
    (power,) = internals.while_loop(lambda t, top: t < top, lambda t, top: (t * 2,), (torch.tensor(1),), (X.sum(),))
    assert power == 32


def test_hidden_from_dynamo():
    hidden = internals.hidden_from_dynamo(lambda x: x + torch.compiler.is_dynamo_compiling())
    assert torch.compile(lambda x: hidden(x * 2), backend="eager")(torch.ones(())) == 2


def test_each_function_has_a_test():
    defined = [name for name, x in vars(internals).items() if getattr(x, "__module__", None) == internals.__name__]
    tested = {name.replace("_", "") for name in globals()}
    assert [name for name in defined if name[0] != "_" and f"test{name.lower().replace('_', '')}" not in tested] == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has such a signal")
def test_signal_at_parents_death():
    number, read_it = ctypes.c_int(), 2  # PR_GET_PDEATHSIG
    internals.signal_at_parents_death(signal.SIGUSR2)
    ctypes.CDLL(None).prctl(read_it, ctypes.byref(number))
    internals.signal_at_parents_death(0)
    assert number.value == signal.SIGUSR2


def test_outside_transforms():
    made = []

    def function(x):
        with internals.outside_transforms():
            made.append(torch.nn.Parameter(torch.ones(2) * 2))
        return x.sum()

    torch.func.grad(function)(torch.ones(2))
    with torch.inference_mode(), torch.device("meta"), torch._subclasses.FakeTensorMode():
        function(torch.ones(2))
    assert [(t.tolist(), internals.is_wrapped(t), t.is_inference()) for t in made] == [([2, 2], False, False)] * 2


class Hollow(torch.Tensor):
    @classmethod
    def __torch_function__(cls, function, types, args=(), kwargs=None):
        raise LookupError

    @classmethod
    def __torch_dispatch__(cls, operator, types, args=(), kwargs=None):
        internals.reshape_in_place(operator, args, kwargs or {})
        return args[0]


def test_tensor_without_values():
    form = torch.empty(4, 6, dtype=torch.int8, device="meta")[1:].T
    t = internals.tensor_without_values(Hollow, form, torch.device("cpu"))
    with internals.without_torch_function():
        assert (t.shape, t.stride(), t.storage_offset(), t.dtype, t.is_cpu) == ((6, 3), (1, 6), 6, torch.int8, True)


def test_reshape_in_place():
    t = internals.tensor_without_values(Hollow, torch.empty(2, 3, device="meta"), torch.device("cpu"))
    with internals.without_torch_function():
        assert (t.t_().shape, t.stride()) == ((3, 2), (1, 3))


def test_without_torch_function():
    t = torch.ones(2).as_subclass(type("Refusing", (torch.Tensor,), {"__torch_function__": Hollow.__torch_function__}))
    with internals.without_torch_function():
        assert t.sum() == 2
    with pytest.raises(LookupError):
        t.sum()


def test_drop_groups():
    dist.init_process_group("gloo", store=dist.HashStore(), rank=0, world_size=1)
    mesh, group = dist.init_device_mesh("cpu", (1,)), weakref.ref(dist.group.WORLD)
    internals.drop_groups(mesh)
    dist.destroy_process_group()
    assert group() is None
