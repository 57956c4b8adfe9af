"""`GraphData`, which 2.10 lacks."""

import functools

import mindspore.dataset as ds
import numpy as np
from mindspore.mindrecord import FileWriter

from tests.dataset.samples import new_folder
from tests.oracle.cases import raised, scenario

old = functools.partial(scenario, releases=("2.0",))
NODES = {3: 1, 1: 1, 2: 1, 7: 2, 8: 2, 9: 2}
EDGES = [(1, 8), (1, 7), (2, 7), (7, 1), (8, 1), (8, 2), (1, 2)]


def graph():
    def row(attribute, ids, kind, node_features, edge_features):
        return {
            **dict(zip(("first_id", "second_id", "third_id"), ids)),
            "type": kind,
            "weight": 1.0,
            "attribute": attribute,
            "node_feature_index": np.int32(node_features),
            "edge_feature_index": np.int32(edge_features),
            "node_feature_1": np.float32([ids[0], 0.5]),
            "node_feature_2": np.int32([ids[0]]),
            "edge_feature_1": np.int32([ids[1] * ids[2]]),
        }

    rows = [row("n", (node, 0, 0), kind, [1, 2][:kind], [-1]) for node, kind in NODES.items()]
    rows += [row("e", (10 + i, *ends), 0, [-1], [1]) for i, ends in enumerate(EDGES)]
    scalars = {"type": "int32", "weight": "float32", "attribute": "string"}
    schema = {
        name: {"type": x.dtype.name, "shape": [-1]} if hasattr(x, "dtype") else {"type": scalars.get(name, "int64")}
        for name, x in rows[0].items()
    }
    writer = FileWriter(path := str(new_folder() / "graph"))
    writer.add_schema(schema)
    writer.write_raw_data(rows)
    writer.commit()
    return ds.GraphData(path)


@old
def structure():
    g = graph()
    return (
        [g.get_all_nodes(1), g.get_all_edges(0), g.get_nodes_from_edges([12, 10])],
        g.get_edges_from_nodes([(8, 2), (1, 7)]),
        [g.get_all_neighbors([3, 1, 2], 2, form) for form in ds.OutputFormat],
        [g.get_node_feature([[7, 1], [-1, 9]], [1, 2]), g.get_edge_feature([11, 15], [1])],
        sorted((key, sorted(x.items() if isinstance(x, dict) else x)) for key, x in g.graph_info().items()),
        [raised(g.get_all_nodes, 5), raised(g.get_all_neighbors, [4], 1), raised(g.get_node_feature, [1], [3])],
    )


@old
def draws_that_have_one_outcome():
    g = graph()
    return (
        [g.get_sampled_neighbors([2, 3], [2, 1], [2, 1], strategy) for strategy in ds.SamplingStrategy],
        np.sort(g.get_sampled_neighbors([1, 8], [2], [2])),
        np.sort(g.get_neg_sampled_neighbors([2, 3], 6, 2)),
        g.random_walk([2, 3], [2, 1, 1, 1], 2.0, 0.5, -1),
    )
