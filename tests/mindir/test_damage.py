"""A MindIR file that is cut, corrupt or hostile gives whole data or a clear error, in bounded memory."""

import os
import random
import shutil
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import ms_compat as ms
from ms_compat.formats import mindir
from ms_compat.formats.mindir.model import Graph, Node
from tests.mindir import networks
from tests.mindir._support import VECTOR, assert_same, cell, recorded, recorded_outputs, written

SAMPLES = [("Branches", "2.10"), ("Loop", "2.0"), ("Counter", "1.10"), ("Views", "2.10")]
MEMORY = 16 << 20


def loaded(contents):
    """The Cell, or None if the file is refused."""
    Path("damaged.mindir").write_bytes(contents)
    try:
        return cell("damaged.mindir")
    except RuntimeError as error:
        message = str(error)
    assert message.startswith("For 'load', cannot read damaged.mindir: ")
    return None


@pytest.fixture
def bounded_memory():
    cell(recorded("Loop"))  # for the imports
    tracemalloc.start()
    yield
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < MEMORY


@pytest.mark.parametrize(("name", "release"), SAMPLES)
def test_a_cut_file_is_whole_or_refused(name, release):
    contents = recorded(name, release).read_bytes()
    ends = [*range(40), *random.Random(0).sample(range(len(contents)), 100), *range(len(contents) - 120, len(contents))]
    for end in ends:
        if (net := loaded(contents[:end])) is not None:
            assert_same(networks.outputs(net, networks.NETWORKS[name].calls), recorded_outputs(name, release))


@pytest.mark.parametrize(("name", "release"), SAMPLES)
@pytest.mark.usefixtures("bounded_memory")
def test_corrupt_bytes_are_loaded_or_refused(name, release):
    """The format has no checksum, so a changed weight cannot be told."""
    contents, draw, refusals = recorded(name, release).read_bytes(), random.Random(1), 0
    for _ in range(100):
        damaged, start = bytearray(contents), draw.randrange(len(contents))
        damaged[start : start + draw.choice([0, 1, 1, 1, 8])] = draw.randbytes(draw.choice([1, 1, 1, 8]))
        refusals += loaded(damaged) is None
    assert refusals > 30


def _fields(message):
    """Each (message, field, index) that holds a number or text."""
    for field, value in message.ListFields():
        items = list(enumerate(value)) if hasattr(value, "extend") else [(None, value)]
        for index, item in items:
            yield from _fields(item) if field.message_type else [(message, field.name, index)]


@pytest.mark.parametrize("name", ["Convolutions", "Branches", "Views"])
@pytest.mark.usefixtures("bounded_memory")
def test_a_valid_message_with_wrong_values_is_loaded_or_refused(name):
    model, draw, refusals = ms.load_mindir(recorded(name)), random.Random(2), 0
    fields = list(_fields(model))
    values = [getattr(holder, key) if index is None else getattr(holder, key)[index] for holder, key, index in fields]

    def put(place, value):
        holder, key, index = fields[place]
        setattr(holder, key, value) if index is None else getattr(holder, key).__setitem__(index, value)

    for place in draw.sample(range(len(fields)), 60):
        old = values[place]
        others = [-2, -1, 0, 19, 20, 2**31 - 1] if type(old) is int else [x for x in values if type(x) is type(old)]
        put(place, draw.choice(others))
        refusals += loaded(model.SerializeToString()) is None
        put(place, old)
    assert refusals > 5


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "it is empty"),
        (b"\xd8\x5e\x3a\x7f" + bytes(100), "it is encrypted"),
        (b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
        (b"\x0a\x0c\x0a\x01w\x12\x07\x08\x00\x12\x03str", "no MindIR file"),
    ],
)
def test_other_files_are_named(contents, cause):
    Path("other.mindir").write_bytes(contents)
    with pytest.raises(RuntimeError, match=cause):
        ms.load("other.mindir")


def test_cycles():
    with pytest.raises(RuntimeError, match="cycle: 'b' is used before"):
        ms.load(written(Node("a", "Tanh", ["b"]), Node("b", "Tanh", ["a"])))
    one = Graph("one", {"y": VECTOR}, [Node("z", "other", ["y"], is_call=True)], "z")
    nodes = [Node("f", "Partial", ["one", "u"]), Node("v", "f", [], is_call=True)]
    with pytest.raises(RuntimeError, match=r"cycle: the graph .* calls itself without end"):
        ms.load(
            written(Node("r", "one", ["x"], is_call=True), functions=[one, Graph("other", {"u": VECTOR}, nodes, "v")])
        )


@pytest.mark.usefixtures("bounded_memory")
@pytest.mark.parametrize("shape", [[1 << 40], [-1, -3], [0, 1 << 62, 1 << 62], [1] * 99 + [3]])
def test_a_shape_must_match_its_data(shape):
    model = ms.load_mindir(written(Node("y", "Add", ["x", "main:w"]), weights={"w": np.ones(3, np.float32)}))
    model.graph.parameter[0].dims[:] = shape
    ms.save_mindir(model, "net")
    with pytest.raises(RuntimeError, match="the data of 'main:w' does not match its shape"):
        ms.load("net.mindir")


@pytest.fixture
def large():
    """A model whose weights are outside it, in the folder "model". A copy of them lies beside that."""
    folder = recorded("OutsideWeights").parent / "OutsideWeights_variables"
    os.makedirs(f"model/{folder.name}")
    shutil.copyfile(folder / "data_0", f"model/{folder.name}/data_0")
    shutil.copyfile(folder / "data_0", "beside")
    return ms.load_mindir(recorded("OutsideWeights"))


@pytest.mark.parametrize("location", ["../beside", "..\\beside", "link", "{cwd}/beside", "x/../../beside"])
def test_weights_must_be_in_the_models_folder(large, location):
    os.symlink("../beside", "model/link")
    large.graph.parameter[0].external_data.location = location.format(cwd=os.getcwd())
    ms.save_mindir(large, "model/net")
    with pytest.raises(RuntimeError, match="outside its folder"):
        ms.load("model/net.mindir")


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("location", "absent", "no such file"),
        ("location", "OutsideWeights_variables", "no such file"),
        ("offset", 1 << 60, "cut short"),
        ("offset", -8, "cut short"),
        ("length", 4, "does not match its shape"),
    ],
)
def test_outside_weights_must_be_whole(large, field, value, cause):
    setattr(large.graph.parameter[0].external_data, field, value)
    ms.save_mindir(large, "model/net")
    with pytest.raises(RuntimeError, match=cause):
        ms.load("model/net.mindir")


def test_weights_cannot_multiply_their_file(large):
    for number in range(10):
        large.graph.parameter.add().CopyFrom(large.graph.parameter[0])
        large.graph.parameter[-1].name = f"g:{number}"
    ms.save_mindir(large, "model/net")
    with open("model/net.mindir", "rb") as file, pytest.raises(ValueError, match="not the file of its weights"):
        mindir.index(file)
