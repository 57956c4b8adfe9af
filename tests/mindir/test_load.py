"""`mindspore.load` and `nn.GraphCell`, on files of real releases. The exported Cells gave the expected values."""

import copy
import itertools
import weakref
from pathlib import Path

import numpy as np
import pytest
import torch

import ms_compat as ms
from ms_compat import Tensor, nn, ops
from ms_compat._core import tree
from ms_compat.formats.mindir import schema
from ms_compat.formats.mindir.model import Node
from ms_compat.formats.stored import Stored
from tests.mindir import networks
from tests.mindir._support import RECORDINGS, assert_same, cell, recorded, recorded_outputs, written

FILES = sorted((path.parts[-3], path.stem) for path in RECORDINGS.glob("*/mindir/*.npz"))
X = np.array([1, -2, 3], np.float32)


@pytest.mark.parametrize(("release", "name"), FILES)
@pytest.mark.parametrize(("api", "mode"), [("2.10", ms.PYNATIVE_MODE), ("2.0", ms.GRAPH_MODE)])
def test_a_file_gives_the_outputs_of_its_network_under_any_release(release, name, api, mode):
    ms.set_api(api)
    ms.set_context(mode=mode)
    outputs = networks.outputs(cell(recorded(name, release)), networks.NETWORKS[name].calls)
    assert_same(outputs, recorded_outputs(name, release))


def test_operators_mean_what_they_meant_in_the_release_that_wrote_them():
    """2.0 takes the image of this operator with its channels last, and 2.10 with them first."""
    settings = {"align_corners": False, "half_pixel_centers": False}
    nodes = Node("image", "Reshape", ["x", "shape"]), Node("y", "ResizeNearestNeighborV2", ["image", "size"], settings)
    path = written(*nodes, constants={"shape": (1, 1, 1, 3), "size": (2, 2)})
    ms.set_api("2.10")
    assert cell(path)(Tensor(X)).shape == (1, 2, 2, 3)


def test_the_oldest_form_has_its_settings_on_the_nodes():
    model = schema.ModelProto(ir_version="0.1.0", producer_name="MindSpore", model_version="1.1.0")
    graph = model.graph
    graph.input.add(name="g:x").tensor.add(dims=[3], data_type=1)
    shape = graph.node.add(output=["shape"], op_type="Constant").attribute
    shape.add(name="value", ints=[1, 3], ref_attr_name="scalar:Tuple[value1,value2,],", type=schema.INT64)
    graph.node.add(input=["g:x", "shape"], output=["g:1"], op_type="Reshape")
    pad = graph.node.add(input=["g:1"], output=["g:2"], op_type="Pad").attribute
    pad.add(ref_attr_name="shape:shape1,").tensors.add(dims=[2, 5], data_type=1, name="shape1")
    nested = "scalar:Tuple[Tuple[value1,value2,],Tuple[value3,value4,],],"
    pad.add(name="paddings", ints=[1, 0, 0, 2], ref_attr_name=nested, type=schema.INT64)
    graph.output.add(name="g:2")
    ms.save_mindir(model, "old")
    assert ms.load_mindir("old.mindir") == model
    assert_same([cell("old.mindir")(Tensor(X)).asnumpy()], [np.pad(X[None], ((1, 0), (0, 2)))])


@pytest.mark.parametrize("name", ["Convolutions", "Branches", "Mint"])
def test_gradients_are_those_of_the_network(name):
    def gradients(net):
        def loss(x):
            return sum((y * y).sum() for y in tree.leaves(net(x), Tensor))

        weights = sorted(net.trainable_params(), key=lambda weight: weight.name)
        of_x, of_weights = ms.grad(loss, 0, weights)(Tensor(networks.NETWORKS[name].calls[0][0]))
        return [weight.name for weight in weights], networks.arrays([of_x, of_weights])

    (names, actual), (expected_names, expected) = gradients(cell(recorded(name))), gradients(networks.build(name))
    assert names == expected_names
    assert_same(actual, expected)


@pytest.mark.parametrize("mode", [ms.PYNATIVE_MODE, ms.GRAPH_MODE])
def test_it_fine_tunes_and_keeps_its_statistics(mode):
    ms.set_context(mode=mode)
    net, x = cell(recorded("Convolutions")), Tensor(networks.Convolutions.calls[0][0])
    statistics = net.stem._cells["1"].moving_variance.asnumpy().copy()
    optimizer = nn.Adam(net.trainable_params(), 0.02, weight_decay=0.01)
    step = nn.TrainOneStepCell(nn.WithLossCell(net, nn.MSELoss()), optimizer).set_train()
    losses = [step(x, ops.ones((2, 5))).item() for _ in range(15)]
    assert losses[-1] < losses[0] / 2
    assert net.stem._cells["1"].moving_variance.asnumpy().tolist() == statistics.tolist()


def test_it_is_an_ordinary_cell():
    net, original = cell(recorded("OutsideWeights")), networks.build("OutsideWeights")
    x = Tensor(networks.OutsideWeights.calls[0][0])
    twin = copy.deepcopy(net)
    for weight in original.get_parameters():
        weight.set_data(weight * 2)
    ms.save_checkpoint(original, "doubled.ckpt")
    ms.load_checkpoint("doubled.ckpt", net)
    assert_same([net(x).asnumpy()], [original(x).asnumpy()])
    assert_same([twin(x).asnumpy()], recorded_outputs("OutsideWeights"))
    net(ms.to_torch(x)).sum().backward()
    assert ms.to_torch(net.parameters_dict()["layers.2.bias"]).grad.tolist() == [2, 2]
    assert net.to_float(ms.float16)(x).dtype == ms.float16


def test_params_init():
    graph = ms.load(recorded("Loop"))
    net = nn.GraphCell(graph, {"rate": Tensor(X), "unknown": Tensor(1)})
    assert net(ops.zeros(3), Tensor(2, ms.int32)).tolist() == (X * 1.5).tolist()
    assert nn.GraphCell(graph).rate.tolist() != X.tolist()
    with pytest.raises(ValueError, match=r"'rate' in 'params_init' must be Float32\[3\]"):
        nn.GraphCell(graph, {"rate": ops.zeros(2)})
    for arguments in (["a.mindir"], [graph, [1]], [graph, {"rate": 1.0}]):
        with pytest.raises(TypeError, match="For 'GraphCell'"):
            nn.GraphCell(*arguments)


def test_another_batch_runs_with_one_warning(caplog):
    net, (x,) = cell(recorded("OutsideWeights")), networks.OutsideWeights.calls[0]
    for _ in range(2):
        assert_same([net(Tensor(x[:1])).asnumpy()], [recorded_outputs("OutsideWeights")[0][:1]])
    assert ["was exported as Float32[2, 3], but got Float32[1, 3]" in line for line in caplog.messages] == [True]


def test_inputs_must_have_the_rank_and_the_kind_of_type_that_were_exported():
    net = cell(recorded("Branches"))
    for x in (ops.zeros(3), ops.zeros((2, 3), ms.float16), ops.zeros((2, 3), ms.int32)):
        with pytest.raises(ValueError, match=r"input 0 was exported as Float32\[2, 3\], but got"):
            net(x)
    with pytest.raises(TypeError, match="takes 1 inputs, but got 0"):
        net()


def test_each_value_is_freed_after_its_last_use():
    names = ["x", *(f"v{number}" for number in range(20))]
    graph = ms.load(written(*(Node(new, "Tanh", [old]) for old, new in itertools.pairwise(names))))
    made, alive = [], []

    def watched(kernel):
        def call(x):
            alive.append(sum(ref() is not None for ref in made))
            made.append(weakref.ref(result := kernel(x)))
            return result

        return call

    graph.main.steps = [step._replace(kernel=watched(step.kernel)) for step in graph.main.steps]
    nn.GraphCell(graph)(Tensor(X))
    assert alive == [0] + [1] * 19


def test_neither_a_write_nor_the_caller_changes_a_constant():
    ones = Stored.of(np.ones(3, np.float32))
    nodes = Node("sum", "InplaceAddExt", ["ones", "x", "one"], {}), Node("both", "MakeTuple", ["sum", "other"])
    net = cell(written(*nodes, constants={"ones": ones, "other": ones, "one": 1}))
    for _ in range(2):
        total, other = net(Tensor(X))
        assert (total.tolist(), other.tolist()) == ((X + 1).tolist(), [1, 1, 1])
        other.add_(5)


def test_all_operators_that_we_lack_are_listed():
    nodes = Node("a", "Zebra", ["x"]), Node("b", "Softmax", ["a"], {"axis": "last"}), Node("c", "Aardvark", ["b"])
    with pytest.raises(NotImplementedError, match=r"operators: 'Aardvark', 'Softmax' \(.*'axis'.*\), 'Zebra'"):
        ms.load(written(*nodes))


@pytest.mark.parametrize("operator", ["PyFunc", "Custom", "TensorDump", "PyExecute", "Primitive", "__class__", "load"])
def test_a_file_cannot_name_what_runs_code_or_opens_files(operator):
    with pytest.raises(NotImplementedError, match=f"lacks these operators: '{operator}'"):
        ms.load(written(Node("y", operator, ["x"], {"func": "library.so:function"})))


def test_names_stay_text():
    names = ["training", "construct", "a", "a.b", "..", "__class__.x", "权重", "w'); import os; ('"]
    nodes = [Node(f"v{i}", "Add", [f"v{i - 1}" if i else "x", f"main:{name}"]) for i, name in enumerate(names)]
    net = cell(written(*nodes, weights=dict.fromkeys(names, X)))
    assert sorted(net.parameters_dict()) == sorted(names)
    assert net.set_train()(Tensor(X)).tolist() == (X * 9).tolist()
    ms.export(net.set_train(False), Tensor(X), file_name="net", file_format="PT2")
    assert torch.export.load("net.pt2").module()(torch.tensor(X)).tolist() == (X * 9).tolist()


def test_bad_arguments():
    Path("large_graph.mindir").touch()
    for name, message in ((3, "ends with"), ("net.ckpt", "ends with"), ("large.mindir", "is in 'large_graph.mindir'")):
        with pytest.raises(ValueError, match=f"For 'load', .*{message}"):
            ms.load(name)
    with pytest.raises(NotImplementedError, match="dec_key"):
        ms.load(recorded("Loop"), dec_key=b"0123456789abcdef")
