"""The less used methods of Cell, Parameter and Primitive."""

import copy
from collections import OrderedDict

import mindspore as ms
from mindspore import Parameter, ParameterTuple, Tensor, nn, ops

from tests.oracle import BOTH_MODES, floats, given, raised, scenario

NEWEST = ("2.10",)
_TAKES_BOTH = "Takes the arguments of every release, whose positions conflict."
SIGNATURES = {
    "JitConfig": "The default level is that of 2.10. No level has an effect.",
    "SummaryRecord": _TAKES_BOTH,
    "Symbol": "2.10 ignores its `**kwargs`.",
    "nn.TrainOneStepCell": "A `sens` of None, the default of 2.10, means 1.0.",
    "ops.GradOperation": "Also takes the leading name of older releases.",
    "save_checkpoint": "The `**kwargs` of 2.10 are private options of its callbacks.",
    "Tensor": "`internal` is keyword-only, so that `const_arg` has the position that 2.10 gives it.",
    "common.initializer.Tensor": "It is `Tensor`.",
    "ops.Tensor": "It is `Tensor`.",
}


class Scaled(nn.Cell):
    def __init__(self):
        super().__init__()
        self.fc = nn.Dense(2, 1, floats(1, 2), given([0.5]))
        self.scale = Parameter(given([2]), name="scale")

    def construct(self, x):
        return self.fc(x) * self.scale


def names(net):
    return [(path, p.name) for path, p in net.parameters_and_names()]


@scenario(releases=NEWEST)
def state_dict_holds_parameters_and_buffers():
    net = Scaled()
    net.fc.register_buffer("seen", given([1]))
    net.register_buffer("scratch", given([2]), persistent=False)
    state = net.state_dict(prefix="net.")
    kinds = [isinstance(value, Parameter) for value in state.values()]
    return dict(state), kinds, state["net.scale"] is net.scale, list(net.named_buffers()), net.get_buffer("fc.seen")


@scenario(releases=NEWEST)
def load_state_dict():
    net = Scaled()
    net.register_buffer("seen", given([1]))
    missing, extra = net.load_state_dict({"scale": given([7], "float16"), "seen": given([3]), "x": given([0])}, False)
    faults = [raised(net.load_state_dict, {}), raised(net.load_state_dict, {"scale": given([1, 2])}, False)]
    return missing, extra, net.scale, net.seen, faults


@scenario(releases=NEWEST)
def to_a_type():
    net = Scaled()
    net.register_buffer("steps", given([1], "int32"))
    return [str(x.dtype) for x in net.to(dtype=ms.float16).state_dict().values()]


@scenario(releases=NEWEST)
def sub_cells():
    net = nn.SequentialCell([Scaled()])
    return net[0].get_sub_cell("fc") is net[0].fc, raised(net.get_sub_cell, "x"), raised(net[0].get_sub_cell, "scale")


@scenario(releases=NEWEST)
def cell_dict():
    cells = nn.CellDict(OrderedDict(a=nn.Dense(1, 1), b=nn.ReLU()))
    cells["c"] = nn.Dense(1, 1, has_bias=False)
    cells.update([("d", nn.Tanh())])
    del cells["b"]
    popped = type(cells.pop("d")).__name__
    faults = [raised(cells.__setitem__, key, cell) for key, cell in [(1, nn.ReLU()), ("a.b", nn.ReLU()), ("e", 1)]]
    return list(cells), len(cells), "a" in cells, "b" in cells, popped, faults, names(nn.SequentialCell([cells]))


@scenario
def scopes_and_prefixes():
    net = nn.SequentialCell([Scaled()])
    net.generate_scope()
    net.update_cell_prefix()
    return [(cell.get_scope(), cell.param_prefix) for _, cell in net.cells_and_names()]


@scenario
def names_that_clash():
    net = Scaled()
    net.fc.weight.name = "scale"
    net.fc.bias.layerwise_parallel = True
    return raised(net.check_names), list(net.parameters_broadcast_dict())


@scenario(modes=BOTH_MODES)
def hints_change_nothing():
    net = Scaled().set_comm_fusion(3).set_broadcast_flag()
    net.set_jit_config(ms.JitConfig("O1"))
    net.set_inputs(Tensor(shape=[None, 2], dtype=ms.float32))
    (described,) = net.get_inputs()
    return net(floats(3, 2)), net(floats(1, 2)), net.scale.comm_fusion, described.shape, str(described.dtype)


@scenario(releases=NEWEST)
def placeholders():
    shapes = [None, [ms.Symbol(min=2), 3], (-1,)]
    return [copy.deepcopy([Tensor(shape=shape, dtype=ms.int8).shape]) for shape in shapes], raised(ms.Symbol, min=0)


def tenfold(parameter):
    return parameter * 10


@scenario(releases=NEWEST)
def parameter_forward_hook():
    net = Scaled()
    net.register_parameter_forward_hook([{"params": [net.scale], "hook": tenfold}])
    return ms.jit(ms.value_and_grad(net, 0, net.trainable_params()), backend="ms_backend")(floats(2, 2))


@scenario(releases=NEWEST)
def saved_tensors_hooks():
    def product(x, y):
        with ms.saved_tensors_hooks(lambda saved: [saved + 1], lambda packed: packed[0]):
            return x * y

    return ms.value_and_grad(product, (0, 1))(given([1, 2]), given([3, 5]))


@scenario(modes=BOTH_MODES)
def wrappers():
    net, x, y = Scaled(), floats(3, 2), floats(3, 1)
    weights = ParameterTuple(net.trainable_params())
    return (
        nn.WithEvalCell(net, nn.MSELoss(), True)(x, y.astype(ms.float16)),
        nn.WithGradCell(net, nn.MSELoss(), given(3))(x, y),
        nn.ForwardValueAndGrad(net, weights, True, True, True)(x, y),
        nn.ParameterUpdate(net.scale)(given([4])),
        net.scale,
    )


@scenario(releases=("2.0",))
def tensor_array():
    array = nn.TensorArray(ms.int64, (2,))
    array.write(0, given([1, 2], "int64"))
    array.write(2, given([5, 6], "int64"))
    before = array.read(2), array.stack().copy(), array.size()
    array.clear()
    return before, array.size()


@scenario
def attributes_of_primitives():
    x = floats(2, 3)
    product = ops.MatMul().add_prim_attr("transpose_a", True).shard(((1, 1), (1, 1))).set_device("CPU").set_stage(1)
    total = ops.ReduceSum().add_prim_attr("keep_dims", True).add_prim_attr("note", 1).add_prim_attr("note", 2)
    noted = total.note, hasattr(total.del_prim_attr("note"), "stage")
    faults = [raised(ops.Add().shard, [(1,), (1,)]), raised(ops.Add().shard, None, ((1,),)), raised(total.recompute, 1)]
    return product(x, x), product.in_strategy, product.primitive_target, product.stage, total(x, 1), noted, faults


@scenario(releases=NEWEST)
def loops():
    return (
        ops.WhileLoop()(lambda x: x.sum() < 20, lambda x: x * 2, given([1, 2])),
        ops.ForiLoop()(1, 4, lambda i, x: x * i, given([1, 2])),
        ops.Scan()(lambda total, x: (total + x, total), given(0), [given(1), given(2)]),
    )


@scenario
def py_func():
    return ops.PyFunc(lambda x: (x * 2, x.sum()), [ms.float32], [(2,)], [ms.float32] * 2, [(2,), ()])(given([1, 2]))
