"""The files that real releases exported, and models that are written by hand."""

from pathlib import Path

import numpy as np

import ms_compat as ms
from ms_compat.formats import mindir
from ms_compat.formats.mindir.model import Graph, Model, TensorType, Weight
from ms_compat.formats.stored import Stored

RECORDINGS = Path(__file__).parents[1] / "recordings"
VECTOR = TensorType(np.dtype("float32"), (3,))


def recorded(name, release="2.10"):
    path = RECORDINGS / release / "mindir" / f"{name}.mindir"
    return path if path.exists() else path.with_stem(f"{name}_graph")


def recorded_outputs(name, release="2.10"):
    with np.load(RECORDINGS / release / "mindir" / f"{name}.npz") as arrays:
        return list(arrays.values())


def cell(path, *args):
    return ms.nn.GraphCell(ms.load(path), *args)


def assert_same(actual, expected):
    assert [(a.shape, a.dtype) for a in actual] == [(a.shape, a.dtype) for a in expected]
    for got, wanted in zip(actual, expected, strict=True):
        np.testing.assert_allclose(got * 1.0, wanted * 1.0, rtol=0, atol=1e-4 * np.abs(wanted * 1.0).max())


def written(*nodes, functions=(), constants=None, weights=None):
    """A file whose graph takes the vector "x", and returns its last node."""
    main = Graph("main", {"x": VECTOR}, list(nodes), nodes[-1].output)
    stored = {f"main:{name}": Weight(name, Stored.of(array)) for name, array in (weights or {}).items()}
    return mindir.write(Model(main, list(functions), constants or {}, stored), Path("by_hand.mindir"))[-1]
