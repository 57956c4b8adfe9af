import mindspore as ms
from mindspore import Parameter, nn, ops
from mindspore.common.api import _cell_graph_executor
from mindspore.ops import composite as C
from mindspore.ops import functional as F

from tests.oracle import BOTH_MODES, given, raised, scenario


def naming(*types):
    """A function that returns the first of `types` that its argument has."""
    graph = ops.MultitypeFuncGraph("naming")
    for kind in types:
        graph.register(kind)(lambda x, kind=kind: str(kind))
    return graph


@scenario
def dispatch():
    general = naming("Tensor", "Bool", "Number", "String", "None", "Tuple", "List", "Function")
    values = [given(1), Parameter(given(1), "p"), True, 1, 2.5, "a", None, (1,), [1], naming]
    by_type = naming(ms.int64, ms.float64, ms.tensor_type, ms.tuple_)
    return (
        [general(value) for value in values],
        [by_type(value) for value in (1, 2.5, given(1), (1,))],
        naming("Number", "Bool")(True),
        naming("Tensor")("with one form, nothing is checked"),
        [raised(naming("Tensor", "Number"), "a"), raised(naming, "Matrix"), raised(naming, 3)],
    )


add = ops.MultitypeFuncGraph("add")


@add.register("Tensor", "Tensor")
def add_tensors(x, y):
    return x + y


@add.register("Number", "Tensor")
def add_number(x, y):
    return x + y + 100


class Mapping(nn.Cell):
    def __init__(self):
        super().__init__()
        self.hyper_map, self.bound, self.backward = ops.HyperMap(), ops.HyperMap(add), ops.Map(add, reverse=True)

    def construct(self, x, y):
        nested = (x, [y, (x,)])
        return (
            self.hyper_map(ops.partial(add, 1), nested),
            self.bound(nested, nested),
            self.bound(x, y),
            self.backward([x, y], [x, x]),
            F.make_tuple() + F.make_tuple(x, y),
            C.ones_like(x),
        )


@scenario(modes=BOTH_MODES)
def maps():
    return Mapping()(given([1]), given([2])), raised(ops.HyperMap, add_tensors) is not None


class Uneven(nn.Cell):
    def construct(self, x):
        return ops.HyperMap()(add, (x, x), (x,))


@scenario(modes=BOTH_MODES, releases=["2.10"])
def sequences_of_unequal_lengths():
    return raised(Uneven(), given([1])) or Uneven()(given([1]))


@scenario(modes=["graph"], releases=["2.0"])
def no_form_matches_in_a_graph():
    class Mismatch(nn.Cell):
        def construct(self, x):
            return add(x, 1)

    return raised(Mismatch(), given([1]))


@ms.jit
def blank(x):
    return C.zeros_like((x, [x, 2])), C.ones_like((x, (2.5,)))


@scenario
def nested_zeros_and_ones():
    return blank(given([3]))


@scenario
def marks():
    def function(x):
        return x + 1

    same = ops.add_flags(function, a=True) is function and ops.add_flags(b=1)(function) is function
    constants = ops.constexpr(function)(1), ops.constexpr(get_instance=False)(function)()(2)
    return same, function._func_graph_flags, constants, raised(ms.jit_class, function), raised(ms.jit_class, Mapping)


class Triple(ops.PrimitiveWithInfer):
    @ops.prim_attr_register
    def __init__(self, factor=3):
        self.init_prim_io_names(["x"], ["y"])

    def __call__(self, x):
        return x * self.factor


@scenario
def a_users_primitive():
    return Triple().name, str(Triple(4)), Triple().add_prim_attr("factor", 5)(given([1]))


class Replaced(nn.Cell):
    def construct(self, *inputs):
        return inputs[0]

    def construct2(self, x, y):
        return ops.Cast()(x * y, ops.DType()(y))


@scenario(modes=BOTH_MODES)
def construct_replaced_on_an_instance():
    net, x, y = Replaced(), given([2]), given([3], "float16")
    net.construct = net.construct2
    return net(x, y), ops.GradOperation(get_all=True)(net)(x, y)


@scenario(modes=["graph"])
def the_executor():
    net, x, y = Mapping(), given([1]), given([2])
    (phase, first), (same_phase, second) = (_cell_graph_executor.compile(net, x, y) for _ in range(2))
    return (
        isinstance(phase, str),
        phase == same_phase,
        first,
        second,
        raised(_cell_graph_executor.compile, Mapping(), x),
    )
