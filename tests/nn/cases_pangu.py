"""The Transformer library of `parallel._transformer`, which 2.10 lacks."""

import functools
import importlib

import mindspore as ms
import numpy as np
from mindspore import nn

from tests.oracle.cases import raised, scenario

old = functools.partial(scenario, releases=("2.0",))
half = functools.partial(old, tolerance=2e-2)


def part(name):
    return importlib.import_module(f"mindspore.parallel._transformer.{name}")


def values(*shape, seed=0):
    return ms.Tensor(np.random.RandomState(seed).standard_normal(shape).astype(np.float32))


def filled(cell):
    for index, weight in enumerate(cell.get_parameters()):
        if not weight.name.endswith("_past"):
            weight.set_data((values(*weight.shape, seed=index + 1) / 2).astype(weight.dtype))
    return cell


def rough(x):
    """The layers round to float16 at each step, so the values are compared as floats, with a tolerance."""
    return [rough(item) for item in x] if isinstance(x, tuple) else (str(x.dtype), x.asnumpy().astype(float).tolist())


def layout(cell):
    return [(weight.name, weight.shape, str(weight.dtype)) for weight in cell.get_parameters()]


def causal():
    return part("transformer").AttentionMask(3)(ms.Tensor([[5.0, 1, 2], [1, 1, 0]], ms.float32))


@old
def masks_and_norms():
    norms = [filled(part("layers")._LayerNorm((4,), 0.1, is_self_defined=own)) for own in (False, True)]
    table = filled(part("transformer").VocabEmbedding(5, 2))
    return causal(), [norm(values(2, 4)) for norm in norms], table(ms.Tensor([[4, 0]], ms.int32))


@half
def feed_forward():
    cells = [filled(part("transformer").FeedForward(4, 6, 0.1, activation)) for activation in ("gelu", nn.ReLU)]
    return layout(cells[0]), [rough(cell(values(2, 3, 4))) for cell in cells]


@old
def attention_in_float32():
    cell = filled(part("transformer").MultiHeadAttention(2, 3, 3, 4, 2, compute_dtype=ms.float32))
    q, k, v = (values(2, 3, 4, seed=seed) for seed in (7, 8, 9))
    gradient = ms.grad(lambda q: (cell(q, k, v, causal())[0] * v).sum())(q)
    flat = cell(q.reshape(6, 4), k.reshape(6, 4), v.reshape(6, 4), None)[0]
    return layout(cell), cell(q, k, v, causal()), flat, gradient


@half
def encoders():
    make = functools.partial(part("transformer").TransformerEncoder, 2, 2, 4, 6, 3, 2)
    cells = [filled(make(post_layernorm_residual=after)) for after in (False, True)]
    return layout(cells[0]), [rough(cell(values(2, 3, 4), causal())) for cell in cells]


@half
def decoding_a_step_at_a_time():
    cell = filled(part("transformer").TransformerEncoderLayer(2, 4, 6, 2, 3, use_past=True))
    lengths = ms.Tensor([2, 1], ms.int32)
    first = cell(values(2, 3, 4), causal(), ms.Tensor([False]), lengths)
    cell.add_flags_recursive(is_first_iteration=False)
    second = cell(values(2, 1, 4, seed=3), causal()[:, :1], ms.Tensor([True]), lengths)
    return layout(cell), rough(first), rough(second), rough(cell.key_past)


@old
def language_model_loss():
    loss, logits = part("loss").CrossEntropyLoss(), values(4, 5) * ms.Tensor([[1.0], [1], [90], [1]], ms.float32)
    label, mask = ms.Tensor([0, 4, 2, 1], ms.int32), ms.Tensor([[1.0, 0], [1, 1]], ms.float32)
    return loss(logits, label, mask), ms.grad(loss)(logits, label, mask), raised(loss, logits, mask, mask)


@old
def configurations():
    library, configs, moe = part("transformer"), part("op_parallel_config"), part("moe")
    config = library.TransformerOpParallelConfig(data_parallel=2, model_parallel=4, expert_parallel=2, recompute=True)
    config.data_parallel = 8
    views = [config.dp_mp_config, config.moe_parallel_config.dpmp, configs.default_dpmp_config]
    views += [library.default_transformer_config, configs.MoEParallelConfig(3, 5)]
    layer = nn.Dense(2, 2)
    library._get_lambda_func()(layer, 0, 0, config, 4)
    return (
        [(view.data_parallel, view.model_parallel) for view in views],
        [layer.pipeline_stage, moe.default_moe_config.expert_num, raised(configs._check_config, config)],
        [raised(configs.OpParallelConfig, count) for count in (0, 1.0)],
        [raised(moe._check_moe_config, item, config) for item in (moe.default_moe_config, moe.MoEConfig(3), None)],
        raised(library.FeedForward, 4, 6, 0.1, parallel_config=config.dp_mp_config),
        raised(library.MultiHeadAttention, 2, 3, 3, 4, 3),
    )


@old
def argument_checks():
    layers = part("layers")

    @layers._args_type_validator_check(
        a=layers._valid_type_checks([int], "F"), b=layers._valid_value_checks([ms.float32], "F")
    )
    def function(a, b=None):
        return a

    shapes, past = layers._LayerInputCheck.check_shape_equal, layers._check_past_none_input_none
    return (
        [raised(function, *arguments) for arguments in ((1,), (1, ms.float32), (1.0,), (1, ms.int32))],
        [raised(shapes, (2, 3), "x", "F", target) for target in ([2, 3], [[6], [2, 3]], [3, 2], [6])],
        [raised(layers._check_input_dtype, dtype, "x", [ms.float32], "F") for dtype in (ms.float32, ms.int32)],
        [raised(past, a, "x", "F", None, b, c) for a in (False, True) for b, c in ((1, 0), (0, 1), (0, 0))],
    )
