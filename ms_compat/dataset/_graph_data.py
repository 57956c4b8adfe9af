"""A graph that is read from MindRecord files and held in memory, as MindSpore had it until 2.0."""

from __future__ import annotations

import enum
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from ms_compat._core import checks, declare
from ms_compat._core.errors import api
from ms_compat.dataset import _arguments, _files, config
from ms_compat.mindrecord import FileReader

T = TypeVar("T")
Ids = Sequence[int] | np.ndarray

_NONE = -1
"""The id that pads a list of nodes."""


class SamplingStrategy(enum.IntEnum):
    RANDOM = 0
    EDGE_WEIGHT = 1


class OutputFormat(enum.IntEnum):
    NORMAL = 0
    COO = 1
    CSR = 2


def _found(table: Mapping[Any, T], key: Any, what: str) -> T:
    if key not in table:
        raise RuntimeError(f"For 'GraphData', the graph has no {what} {key}.")
    return table[key]


def _ids(name: str, value: Ids) -> np.ndarray:
    if (ids := np.asarray(checks.instance(name, value, list, np.ndarray))).dtype.kind not in "iu":
        raise TypeError(f"'{name}' must hold one or more integers, but got {ids.dtype}{list(ids.shape)}.")
    return ids


class _Items:
    """The nodes of a graph, or its edges."""

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.types: dict[int, int] = {}
        self.by_type: dict[int, list[int]] = defaultdict(list)
        self.features: dict[int, dict[int, np.ndarray]] = defaultdict(dict)

    def add(self, row: dict[str, Any]) -> None:
        self.types[row["first_id"]] = row["type"]
        self.by_type[row["type"]].append(row["first_id"])
        for index in row[f"{self.kind}_feature_index"].tolist():
            if index != _NONE:
                self.features[index][row["first_id"]] = row[f"{self.kind}_feature_{index}"].ravel()

    def of_type(self, kind: int) -> np.ndarray:
        return np.array(_found(self.by_type, checks.integer(f"{self.kind}_type", kind), f"{self.kind} type"), np.int32)

    def gather(self, ids: np.ndarray, feature_types: Ids) -> list[np.ndarray]:
        """An item that lacks a feature gets zeros. As in MindSpore, axes of length 1 are dropped."""
        results = []
        for index in _ids("feature_types", feature_types).tolist():
            values = _found(self.features, index, f"{self.kind} feature")
            zeros = np.zeros_like(next(iter(values.values())))
            results.append(np.stack([values.get(i, zeros) for i in ids.flat]).reshape(*ids.shape, -1).squeeze())
        return results


@declare.no_effect("hostname port num_client auto_shutdown", "They matter only with a server, which is refused")
class GraphData:
    """The nodes and directed edges in `dataset_file`, each with a type and numbered features."""

    @api
    def __init__(
        self,
        dataset_file: str,
        num_parallel_workers: int | None = None,
        working_mode: str = "local",
        hostname: str = "127.0.0.1",
        port: int = 50051,
        num_client: int = 1,
        auto_shutdown: bool = True,
    ) -> None:
        checks.unsupported(
            "working_mode", _arguments.choice("working_mode", working_mode, "local client server"), "local"
        )
        _arguments.workers(num_parallel_workers)
        self._nodes, self._edges = _Items("node"), _Items("edge")
        self._ends: dict[int, tuple[int, int]] = {}
        self._links: dict[tuple[int, int], list[tuple[int, float]]] = defaultdict(list)
        """For a node and a type, each neighbour of that type with the weight of its edge."""
        self._random = np.random.RandomState(config.get_seed())
        reader, weights = FileReader(_arguments.file("dataset_file", dataset_file)), {}
        with _files.reading(dataset_file):
            for row in reader.get_next():
                if row["attribute"] == "e":
                    self._ends[row["first_id"]] = row["second_id"], row["third_id"]
                    weights[row["first_id"]] = row.get("weight", 1.0)
                (self._edges if row["attribute"] == "e" else self._nodes).add(row)
        reader.close()
        for edge, (source, target) in self._ends.items():
            _found(self._nodes.types, source, "node")
            self._links[source, _found(self._nodes.types, target, "node")].append((target, weights[edge]))
        self._between = {ends: edge for edge, ends in reversed(self._ends.items())}

    def _neighbours(self, node: int, kind: int) -> list[int]:
        if node != _NONE:
            _found(self._nodes.types, node, "node")
        _found(self._nodes.by_type, kind, "node type")
        return [target for target, _ in self._links.get((node, kind), ())]

    def _drawn(self, choices: Sequence[int] | np.ndarray, count: int) -> list[int]:
        """None comes again until all have come."""
        if not len(choices):
            return [_NONE] * count
        rounds = [self._random.permutation(choices) for _ in range(-(-count // len(choices)))]
        return np.concatenate(rounds)[:count].tolist()

    def _drawn_by_weight(self, node: int, kind: int, count: int) -> list[int]:
        if not (choices := self._neighbours(node, kind)):
            return [_NONE] * count
        weights = np.array([weight for _, weight in self._links[node, kind]])
        return self._random.choice(choices, count, p=weights / weights.sum()).tolist()

    @api
    def get_all_nodes(self, node_type: int) -> np.ndarray:
        return self._nodes.of_type(node_type)

    @api
    def get_all_edges(self, edge_type: int) -> np.ndarray:
        return self._edges.of_type(edge_type)

    @api
    def get_nodes_from_edges(self, edge_list: Ids) -> np.ndarray:
        """The source and the target of each edge."""
        return np.array([_found(self._ends, edge, "edge") for edge in _ids("edge_list", edge_list).tolist()], np.int32)

    @api
    def get_edges_from_nodes(self, node_list: Any) -> np.ndarray:
        """The edge between each pair of nodes, or -1."""
        pairs = _ids("node_list", node_list).tolist()
        return np.array([self._between.get(tuple(pair), _NONE) for pair in pairs], np.int32)

    @api
    def get_all_neighbors(
        self, node_list: Ids, neighbor_type: int, output_format: OutputFormat = OutputFormat.NORMAL
    ) -> Any:
        """Rows of a node and its neighbours, padded with -1; or pairs of the two; or offsets and neighbours."""
        nodes = _ids("node_list", node_list).tolist()
        lists = [self._neighbours(node, neighbor_type) for node in nodes]
        if checks.instance("output_format", output_format, OutputFormat) is OutputFormat.NORMAL:
            table = np.full((len(nodes), 1 + max(map(len, lists))), _NONE, np.int32)
            for row, node, found in zip(table, nodes, lists, strict=True):
                row[: 1 + len(found)] = node, *found
            return table
        counts, flat = list(map(len, lists)), np.array([x for found in lists for x in found], np.int32)
        if output_format is OutputFormat.COO:
            return np.stack([np.repeat(nodes, counts).astype(np.int32), flat], 1)
        return np.cumsum([0, *counts[:-1]], dtype=np.int32), flat

    @api
    def get_sampled_neighbors(
        self,
        node_list: Ids,
        neighbor_nums: Ids,
        neighbor_types: Ids,
        strategy: SamplingStrategy = SamplingStrategy.RANDOM,
    ) -> np.ndarray:
        """Rows of a node, some of its neighbours, some of each of theirs, and so on for each hop."""
        by_weight = checks.instance("strategy", strategy, SamplingStrategy) is SamplingStrategy.EDGE_WEIGHT
        hops = list(zip(_ids("neighbor_nums", neighbor_nums), _ids("neighbor_types", neighbor_types), strict=True))

        def draw(node: int, count: int, kind: int) -> list[int]:
            if by_weight:
                return self._drawn_by_weight(node, kind, count)
            return self._drawn(self._neighbours(node, kind), count)

        rows = []
        for node in _ids("node_list", node_list).tolist():
            layers = [[node]]
            for hop in hops:
                layers.append([found for source in layers[-1] for found in draw(source, *hop)])
            rows.append(np.concatenate(layers))
        return np.array(rows, np.int32)

    @api
    def get_neg_sampled_neighbors(self, node_list: Ids, neg_neighbor_num: int, neg_neighbor_type: int) -> np.ndarray:
        """Rows of a node, and other nodes that are not its neighbours."""
        count, every = checks.integer("neg_neighbor_num", neg_neighbor_num, 1), self._nodes.of_type(neg_neighbor_type)
        rows = [
            [node, *self._drawn(np.setdiff1d(every, [node, *self._neighbours(node, neg_neighbor_type)]), count)]
            for node in _ids("node_list", node_list).tolist()
        ]
        return np.array(rows, np.int32)

    @api
    def random_walk(
        self,
        target_nodes: Ids,
        meta_path: Ids,
        step_home_param: float = 1.0,
        step_away_param: float = 1.0,
        default_node: int = -1,
    ) -> np.ndarray:
        """A node2vec walk from each node, through nodes of the types in `meta_path`. A dead end is padded."""
        home = 1 / checks.real("step_home_param", step_home_param, 0, ends="(]")
        away = 1 / checks.real("step_away_param", step_away_param, 0, ends="(]")
        starts, kinds = _ids("target_nodes", target_nodes), _ids("meta_path", meta_path).tolist()
        walks = np.full((len(starts), 1 + len(kinds)), default_node, np.int32)
        for walk, node in zip(walks, starts.tolist(), strict=True):
            walk[0], last = node, _NONE
            for step, kind in enumerate(kinds, 1):
                if not (choices := self._neighbours(node, kind)):
                    break
                near = set(self._neighbours(last, kind))
                odds = np.array([home if x == last else 1.0 if x in near else away for x in choices])
                last, node = node, int(self._random.choice(choices, p=odds / odds.sum()))
                walk[step] = node
        return walks

    @api
    def get_node_feature(self, node_list: Ids, feature_types: Ids) -> list[np.ndarray]:
        return self._nodes.gather(_ids("node_list", node_list), feature_types)

    @api
    def get_edge_feature(self, edge_list: Ids, feature_types: Ids) -> list[np.ndarray]:
        return self._edges.gather(_ids("edge_list", edge_list), feature_types)

    def graph_info(self) -> dict[str, Any]:
        """The types, the count of each, and the features' numbers, for nodes and for edges."""
        info: dict[str, Any] = {"graph_feature_type": []}
        for items in (self._nodes, self._edges):
            info[f"{items.kind}_type"] = sorted(items.by_type)
            info[f"{items.kind}_num"] = {kind: len(items.by_type[kind]) for kind in sorted(items.by_type)}
            info[f"{items.kind}_feature_type"] = sorted(items.features)
        return info
