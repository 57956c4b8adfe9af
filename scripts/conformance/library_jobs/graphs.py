"""MindSpore's graph learning: convolution and attention over a graph."""

import mindspore as ms
import numpy as np
from _job import do_without, filled, report, tensor, train

# The library's samplers are compiled for Python 3.7, and one of its data sets needs rdkit.
do_without(*(f"mindspore_gl.{kind}_kernel" for kind in ("array", "bucket", "memory", "sample")))
do_without("mindspore_gl.dataloader.shared_numpy._posixshmem", "mindspore_gl.dataset.alchemy")

from mindspore_gl import GraphField  # noqa: E402
from mindspore_gl.nn import GATConv, GCNConv, SAGEConv  # noqa: E402

sources, targets = np.array([[0, 1, 2, 3, 4, 0, 2, 4], [1, 2, 3, 4, 0, 3, 0, 2]], np.int32)
graph = GraphField(ms.Tensor(sources), ms.Tensor(targets), 5, 8).get_graph()
degrees = [ms.Tensor(np.bincount(ends), ms.int32) for ends in (targets, sources)]
layers = {
    "GCN": (GCNConv(4, 3, dropout=0.0), degrees),
    "GAT": (GATConv(4, 3, 2), []),
    "GraphSAGE": (SAGEConv(4, 3, "mean"), [ms.ops.ones((8, 1), ms.float32)]),
}
for name, (layer, others) in layers.items():
    inputs = tensor(5, 4), *others, *graph
    report(f"{name} output", filled(layer)(*inputs))
    train(name, layer, lambda layer=layer, inputs=inputs: (layer(*inputs) ** 2).mean(), rate=0.1)
