"""The decoders and the experts of `parallel._transformer`, which 2.10 lacks."""

from unittest import mock

import mindspore as ms

from tests.nn.cases_pangu import causal, filled, half, layout, old, part, rough, values
from tests.oracle import raised


def on_one_device():
    """MindSpore asks for the size of the cluster, which it knows only after `init`."""
    return mock.patch("mindspore.communication.management.get_group_size", return_value=1)


def broadcasting(cell):
    """MindSpore's BatchMatMul does not broadcast on a CPU, which its experts need."""
    for _, layer in cell.cells_and_names():
        if getattr(layer, "expert_flag", False):
            layer.matmul = lambda x, weight: ms.ops.BatchMatMul()(x, weight[None])
    return cell


@half
def decoders():
    make = part("transformer").TransformerDecoder
    cells = [filled(make(1, 2, 4, 6, 5, 3, 2, post_layernorm_residual=after)) for after in (False, True)]
    x, memory, mask = values(2, 3, 4), values(2, 5, 4, seed=1), (values(2, 3, 5) > -1).astype(ms.float32)
    outputs = [rough(cell(x, causal(), memory, mask)) for cell in cells]
    return layout(cells[0]), outputs, rough(cells[0](x, causal())), raised(make, 1, 2, 4, 6, 5, 3, 2, use_past=True)


@half
def a_whole_transformer():
    cell = filled(part("transformer").Transformer(4, 2, 6, 3, 3, 1, 1))
    return layout(cell), rough(cell(values(2, 3, 4), causal(), values(2, 3, 4, seed=1), causal(), causal()))


@old
def routing():
    results = []
    for chosen, groups in (1, 1), (2, 1), (2, 2):
        settings = part("moe").MoEConfig(3, 1.0, 0.05, chosen)
        router = part("moe").TopkRouter(4, settings, True, part("op_parallel_config").MoEParallelConfig(groups))
        gradient = ms.grad(lambda x, router=router: (router(x)[1] ** 2).sum() + router(x)[2])(values(8, 3))
        results.append((router(values(8, 3)), gradient))
    return results


@half
def experts():
    settings = part("moe").MoEConfig(3, 1.1, 0.05, 2)
    alone = broadcasting(filled(part("moe").MoE(4, 6, 0.1, moe_config=settings)))
    with on_one_device():
        whole = broadcasting(filled(part("transformer").Transformer(4, 2, 6, 3, 3, 1, 1, moe_config=settings)))
    output, *_, loss = whole(values(2, 3, 4), causal(), values(2, 3, 4, seed=1), causal(), causal())
    return layout(whole), rough(alone(values(2, 3, 4))), rough((output, loss))
