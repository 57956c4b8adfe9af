import mindspore as ms
from mindspore import nn
from mindspore.ops.function.nn_func import multi_head_attention_forward

from tests.oracle import BOTH_MODES, Bug, Operator, floats, given, scenario


def filled(cell):
    for seed, weight in enumerate(cell.get_parameters()):
        weight.set_data(floats(*weight.shape, seed=seed) / 2)
    return cell


def by_function(q, k, v, **options):
    weights = floats(12, 4) / 2, floats(12), None, None, False, 0.0, floats(4, 4), None
    return multi_head_attention_forward(q, k, v, 4, 2, *weights, **options)


def later(queries, keys):
    return given([[key > query for key in range(keys)] for query in range(queries)], "bool")


HELPERS = {"filled": filled, "by_function": by_function, "later": later}
QKV = "q=floats(2, 2, 4), k=floats(3, 2, 4), v=floats(3, 2, 4, seed=1)"
PADDING = "given([[0, 0, 1], [0, 0, 0]], 'bool')"
CAUSAL = "given([[0, 1, 1], [0, 0, 1]], 'bool')"
OTHER_SETTINGS = "activation='gelu', layer_norm_eps=0.1, batch_first=True, norm_first=True"
NO_EPSILON = "the gradient of LayerNorm leaves out epsilon"

TABLE = [
    Operator(
        "multihead_attention",
        [
            "filled(nn.MultiheadAttention(4, 2, **kw))(q, k, v, padding, True, mask)",
            "filled(nn.MultiheadAttention(4, 2, **kw))(q, k, v, padding, False, mask)",
            "filled(nn.MultiheadAttention(4, 2, **kw))(x, x, x, average_attn_weights=False)",
        ],
        [
            f"{QKV}, padding=None, mask=None, kw=dict(has_bias=False, dropout=0.5)",
            f"{QKV}, padding={PADDING}, mask=None, kw={{}}",
            f"{QKV}, padding={PADDING}, mask={CAUSAL}, kw=dict(add_bias_kv=True, add_zero_attn=True)",
            f"{QKV}, padding=floats(2, 3), mask=floats(4, 2, 3), kw={{}}",
            f"{QKV}, padding={PADDING}, mask=floats(2, 3), kw={{}}",
            f"{QKV}, padding=None, mask={CAUSAL}.astype(ms.uint8), kw={{}}",
            "q=floats(2, 1, 4), k=floats(2, 3, 5), v=floats(2, 3, 2), padding=None, mask=None, "
            "kw=dict(kdim=5, vdim=2, batch_first=True)",
            "q=floats(2, 4), k=floats(3, 4), v=floats(3, 4, seed=1), padding=floats(3), mask=floats(2, 2, 3), kw={}",
            "x=floats(2, 3, 4), kw=dict(batch_first=True)",
            "x=floats(3, 4), kw=dict(batch_first=True)",
        ],
        [
            f"{QKV}, padding=ints(2, 3), mask=None, kw={{}}",
            f"{QKV}, padding=floats(3, 2), mask=None, kw={{}}",
            f"{QKV}, padding=None, mask=floats(2, 2, 3), kw={{}}",
            "x=floats(3, 2, 6), kw={}",
            "x=floats(4), kw={}",
        ],
        helpers=HELPERS,
    ),
    Operator(
        "multi_head_attention_forward",
        ["by_function(q, k, v, **kw)"],
        [
            f"{QKV}, kw=dict(static_k=floats(4, 5, 2), static_v=floats(4, 5, 2, seed=1))",
            f"{QKV}, kw=dict(k_is_v=True)",
            f"{QKV}, kw=dict(is_causal=True, key_padding_mask={PADDING})",
        ],
        [f"{QKV}, kw=dict(use_separate_proj_weight=True)"],
        helpers=HELPERS,
    ),
    Operator(
        "transformer_layers",
        [
            "filled(nn.TransformerEncoderLayer(4, 2, 3, **kw))(src, later(3, 3), padding)",
            "filled(nn.TransformerDecoderLayer(4, 2, 3, **kw))"
            "(floats(2, 2, 4), src, later(2, 2), later(2, 3), None, padding)",
        ],
        [
            Bug(f"src=floats(3, 2, 4), padding={PADDING}, kw={{}}", "2.0", NO_EPSILON),
            Bug(f"src=floats(2, 3, 4), padding=None, kw=dict({OTHER_SETTINGS})", "2.0", NO_EPSILON),
        ],
        ["src=floats(3, 2, 4), padding=None, kw=dict(activation='tanh')"],
        helpers=HELPERS,
    ),
]


@scenario(modes=BOTH_MODES)
def transformer():
    net, padding = filled(nn.Transformer(4, 2, 2, 1, 3)), given([[0, 0, 1], [0, 0, 0]], "bool")
    output = net(floats(3, 2, 4), floats(2, 2, 4), None, later(2, 2), None, padding, None, padding)
    return output, [(p.name, p.shape) for p in net.get_parameters()]


@scenario(releases=["2.10"])
def gradients_of_the_weights():
    net = filled(nn.TransformerEncoder(nn.TransformerEncoderLayer(4, 2, 3), 2))
    return ms.grad(lambda x: net(x)[0].sum(), None, net.trainable_params())(floats(3, 2, 4))


@scenario
def where_the_weights_of_a_stack_come_from():
    layer = filled(nn.TransformerDecoderLayer(4, 2, 3))
    first, second = (each.norm1.gamma for each in nn.TransformerDecoder(layer, 2).layers)
    return first, second, first is second
