import mindspore as ms

from tests.oracle import scenario
from tests.oracle.cases import raised

GRID = (2, 3, 4), ("dp", "sp", "mp")


@scenario(releases=("2.10",))
def maps_of_a_layout():
    from mindspore.parallel import Layout
    from mindspore.parallel.shard import _DistributedTensorInfo

    layout = Layout(*GRID)
    mapped = [layout(*names) for names in [(), ("dp", "mp"), ("None", ("mp", "dp"), "sp"), (("None", "sp"), "None")]]
    mapped += [layout, ms.Layout((2, 2), ("dp", "interleaved_parallel"), [7, 5, 3, 1])(("dp", "interleaved_parallel"))]
    return [(x.to_dict(), _DistributedTensorInfo(x).sharding_strategy) for x in mapped]


@scenario(releases=("2.10",))
def what_a_layout_refuses():
    from mindspore.parallel import Layout

    arguments = [
        ([2], ("a",)),
        ((2,), ["a"]),
        ((2, 2), ("a",)),
        ((2.0,), ("a",)),
        ((2,), (1,)),
        ((2,), ("",)),
        ((2,), ("None",)),
        ((2, 2), ("a", "a")),
        ((2, 2), ("interleaved_parallel", "a")),
        ((2,), ("a",), (0, 1)),
        ((2,), ("a",), [0, 1.0]),
        ((2,), ("a",), [0]),
    ]
    maps = [("x",), (None,), ("dp", "dp"), ("dp", ("mp", "dp")), (["dp"],)]
    return (
        [raised(Layout, *given) for given in arguments],
        [raised(Layout(*GRID), *names) for names in maps],
        raised(Layout(*GRID).to_dict),
    )


@scenario(releases=("2.10",))
def who_saves_which_piece():
    from mindspore.train._utils import get_parameter_redundancy, remove_param_redundancy

    maps = {"a": [2, -1], "b": [-1, -1], "c": [0, 2], "d": [2, -1], "e": [1], "f": [-1]}
    copies = get_parameter_redundancy({name: ([2, 3, 2], axes, [], 0, True, "") for name, axes in maps.items()}, 12)
    shares = [remove_param_redundancy(copies, keep) for keep in (1, 2)]
    holders = {name: sorted(pieces) for name, pieces in copies.items()}
    return holders, [[(rank, sorted(names)) for rank, names in sorted(share.items())] for share in shares]
