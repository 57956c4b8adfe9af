"""`ckpt --like` alone, for every built-in layer with weights. torch's own layer gives the expected outputs."""

import importlib
import inspect

import numpy as np
import pytest
import torch
from torch.testing import assert_close

import ms_compat as ms
from ms_compat import mint, nn
from ms_compat._core import tree
from ms_compat.porting import convert_checkpoint

IDS = torch.tensor([[0, 4, 2]])
ONE, TWO, THREE, SEQUENCE = (2, 4, 5), (2, 4, 5, 5), (2, 4, 3, 3, 3), (3, 2, 4)
VALID = "pad_mode='valid', has_bias=True"


def same(call, *inputs, namespace="nn"):
    return f"{namespace}.{call}", f"t.{call}", inputs


def renamed(ours, theirs, *inputs):
    return ours, theirs, inputs


LAYERS = [
    renamed("nn.Dense(5, 3)", "t.Linear(5, 3)", ONE),
    renamed("nn.BiDense(5, 5, 3)", "t.Bilinear(5, 5, 3)", ONE, ONE),
    renamed("nn.Embedding(5, 3)", "t.Embedding(5, 3)", IDS),
    renamed("nn.EmbeddingLookup(5, 3)", "t.Embedding(5, 3)", IDS),
    renamed("nn.EmbeddingExt(5, 3)", "t.Embedding(5, 3)", IDS),
    renamed("nn.PReLUExt(4)", "t.PReLU(4)", TWO),
    renamed("nn.LayerNorm((5,), epsilon=1e-5)", "t.LayerNorm(5)", ONE),
    renamed("nn.BatchNorm2d(4, use_batch_statistics=True)", "t.BatchNorm2d(4, track_running_stats=False)", TWO),
    renamed("nn.RNNCell(4, 3)", "t.RNNCell(4, 3)", (2, 4), (2, 3)),
    renamed("nn.GRUCell(4, 3, False)", "t.GRUCell(4, 3, False)", (2, 4), (2, 3)),
    renamed("nn.LSTMCell(4, 3)", "t.LSTMCell(4, 3)", (2, 4), [(2, 3), (2, 3)]),
    same("Linear(5, 3)", ONE),
    same("PReLU(4)", TWO),
    same("SyncBatchNorm(4)", TWO),
    same("GroupNorm(2, 4)", TWO),
    same("GroupNorm(2, 4, affine=False)", TWO),
    *(same(f"{kind}(4, 3, 2, bidirectional=True)", SEQUENCE) for kind in ("RNN", "GRU", "LSTM")),
    same("MultiheadAttention(4, 2, add_bias_kv=True)", SEQUENCE, SEQUENCE, SEQUENCE),
    same("MultiheadAttention(4, 2, kdim=5, vdim=5)", SEQUENCE, (3, 2, 5), (3, 2, 5)),
    same("TransformerEncoderLayer(4, 2, 8)", SEQUENCE),
    same("TransformerDecoderLayer(4, 2, 8)", SEQUENCE, SEQUENCE),
    same("Transformer(4, 2, 2, 2, 8)", SEQUENCE, SEQUENCE),
    *(
        renamed(f"nn.{kind}(nn.{kind}Layer(4, 2, 8), 2)", f"t.{kind}(t.{kind}Layer(4, 2, 8), 2)", *[SEQUENCE] * count)
        for kind, count in (("TransformerEncoder", 1), ("TransformerDecoder", 2))
    ),
    *(
        row
        for n, x in enumerate((ONE, TWO, THREE), 1)
        for row in (
            renamed(f"nn.Conv{n}d(4, 6, 2, {VALID})", f"t.Conv{n}d(4, 6, 2)", x),
            renamed(f"nn.Conv{n}dTranspose(4, 6, 2, {VALID})", f"t.ConvTranspose{n}d(4, 6, 2)", x),
            renamed(f"nn.InstanceNorm{n}d(4)", f"t.InstanceNorm{n}d(4, affine=True)", x),
            same(f"InstanceNorm{n}d(4, affine=False)", x),
            same(f"BatchNorm{n}d(4)", x),
            same(f"BatchNorm{n}d(4, affine=False)", x),
            same(f"Conv{n}d(4, 6, 2, groups=2)", x, namespace="mint.nn"),
            same(f"BatchNorm{n}d(4)", x, namespace="mint.nn"),
        )
    ),
    renamed(f"nn.Conv2dTranspose(4, 6, 2, group=2, {VALID})", "t.ConvTranspose2d(4, 6, 2, groups=2)", TWO),
    same("ConvTranspose2d(4, 6, 2)", TWO, namespace="mint.nn"),
    same("SyncBatchNorm(4)", TWO, namespace="mint.nn"),
    same("GroupNorm(2, 4, affine=False)", TWO, namespace="mint.nn"),
    same("LayerNorm(5)", TWO, namespace="mint.nn"),
    same("PReLU(4)", TWO, namespace="mint.nn"),
    same("Linear(5, 3)", ONE, namespace="mint.nn"),
    same("Embedding(5, 3)", IDS, namespace="mint.nn"),
]
NOT_IN_TORCH = {nn.MultiFieldEmbeddingLookup, nn.DenseQuant, nn.Conv2dQuant, nn.FakeQuantWithMinMaxObserver}
NOT_IN_TORCH |= {nn.Conv2dBnFoldQuant, nn.Conv2dBnFoldQuantOneConv, nn.Conv2dBnWithoutFoldQuant}


def random_input(shape):
    if isinstance(shape, list):
        return tuple(map(random_input, shape))
    return shape if isinstance(shape, torch.Tensor) else torch.randn(shape)


def assert_agree(ours, theirs, shapes):
    inputs = [random_input(shape) for shape in shapes]
    found = ours(*tree.map_leaves(lambda t: ms.Tensor(t.numpy()), inputs, torch.Tensor))
    found = [torch.tensor(x.asnumpy()) for x in tree.leaves(found, ms.Tensor)]
    assert_close(found, tree.leaves(theirs.eval()(*inputs), torch.Tensor), rtol=1e-4, atol=1e-4)


@pytest.mark.filterwarnings("ignore:enable_nested_tensor")
@pytest.mark.parametrize("is_nested", [False, True], ids=["alone", "nested"])
@pytest.mark.parametrize(("cell", "module", "inputs"), LAYERS, ids=[row[0] for row in LAYERS])
def test_there_and_back(release, cell, module, inputs, is_nested):
    scope = {"nn": nn, "mint": mint, "t": torch.nn}
    ours, theirs, fresh = eval(cell, scope), eval(module, scope), eval(module, scope)
    net, source, target = ours, theirs, fresh
    if is_nested:
        net, source, target = nn.CellList([ours]), torch.nn.ModuleList([theirs]), torch.nn.ModuleList([fresh])
    source.load_state_dict({name: torch.rand(t.shape) + 0.1 for name, t in source.state_dict().items()})
    torch.save(source.state_dict() | {"epoch": torch.tensor(1)}, "in.pt")

    assert convert_checkpoint("in.pt", "net.ckpt", like=net).fits
    loaded = ms.load_checkpoint("net.ckpt", net, strict_load=True)
    assert loaded.keys() == net.parameters_dict().keys()
    assert_agree(ours, theirs, inputs)

    ms.save_checkpoint(net, "saved.ckpt")
    assert convert_checkpoint("saved.ckpt", "back.pt", like=target).fits
    target.load_state_dict(torch.load("back.pt"))
    assert_agree(ours, fresh, inputs)


def test_the_table_has_every_layer_that_makes_a_parameter():
    def makes_parameters(cls):
        sources = (inspect.getsource(base) for base in cls.__mro__[: cls.__mro__.index(nn.Cell)])
        return any("new_parameter(" in source or "Parameter(" in source for source in sources)

    namespaces = importlib.import_module("ms_compat.nn.layer"), mint.nn
    classes = {
        x for space in namespaces for x in vars(space).values() if isinstance(x, type) and issubclass(x, nn.Cell)
    }
    listed = {eval(cell.partition("(")[0], {"nn": nn, "mint": mint}) for cell, _, _ in LAYERS}
    assert set(filter(makes_parameters, classes)) - listed == NOT_IN_TORCH


def test_a_checkpoint_goes_from_one_release_to_another():
    ms.set_api("2.0")
    ms.save_checkpoint(old := nn.TransformerEncoderLayer(4, 2, 8), "old.ckpt")
    ms.set_api("2.10")
    assert convert_checkpoint("old.ckpt", "new.ckpt", like=nn.TransformerEncoderLayer(4, 2, 8)).fits
    assert ms.load_checkpoint("new.ckpt")["dense2.weight"].tolist() == old.linear2.weight.tolist()


def test_a_name_of_the_users_own_is_not_guessed():
    """This `w` may be the transpose of torch's weight."""
    net = nn.Cell()
    net.w = ms.Parameter(np.eye(2))
    torch.save(torch.nn.Linear(2, 2, bias=False).state_dict(), "in.pt")
    report = convert_checkpoint("in.pt", like=net)
    assert (report.missing, report.extra) == (["w"], ["weight"])


def test_a_scale_that_torchs_layer_lacks_is_left_out_only_if_it_is_one():
    ms.save_checkpoint(nn.GroupNorm(1, 2, affine=False, gamma_init=2.0), "net.ckpt")
    report = convert_checkpoint("net.ckpt", like=torch.nn.GroupNorm(1, 2, affine=False))
    assert (report.extra, report.left_out) == (["gamma"], ["beta"])


def test_a_frozen_scale_is_not_filled_in():
    net = nn.BatchNorm1d(2)
    net.gamma.requires_grad = net.beta.requires_grad = False
    torch.save(torch.nn.BatchNorm1d(2, affine=False).state_dict(), "in.pt")
    assert convert_checkpoint("in.pt", like=net).missing == ["gamma", "beta"]


def test_tied_weights():
    def torchs(is_tied=True):
        net = torch.nn.Sequential(torch.nn.Embedding(3, 2), torch.nn.Linear(2, 3, bias=False))
        net[1].weight = net[0].weight if is_tied else net[1].weight
        return net

    net, theirs = nn.SequentialCell(nn.Embedding(3, 2), nn.Dense(2, 3, has_bias=False)), torchs()
    net[1].weight = net[0].embedding_table
    torch.save(theirs.state_dict(), "tied.pt")
    torch.save(torchs(False).state_dict(), "untied.pt")
    assert convert_checkpoint("untied.pt", like=net).extra == ["1.weight"]
    assert convert_checkpoint("tied.pt", "net.ckpt", like=net).fits
    assert convert_checkpoint("net.ckpt", "back.pt", like=torchs()).fits
    assert_close(torch.load("back.pt"), dict(theirs.state_dict()))
