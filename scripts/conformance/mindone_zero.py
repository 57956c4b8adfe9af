"""Train on two processes under each stage of MindONE's ZeRO. Stages 1 to 3 must give the losses of stage 0.

Run it as `ms-compat run --api 2.7 --nproc 2 mindone_zero.py`.
"""

from __future__ import annotations

import itertools
import os
import tempfile
from typing import Any

import _mindone
import _mindone_tiny as tiny
import mindone.transformers
import mindspore as ms
import numpy as np
from mindone.trainers.zero import prepare_train_network
from mindspore import communication, mint, nn

TOLERANCE = 1e-5
STEPS = 5


class Llama(nn.Cell):
    def __init__(self) -> None:
        super().__init__()
        config = tiny.config("llama")
        config.use_cache = False
        self.model = mindone.transformers.LlamaForCausalLM(config)
        for name, p in self.parameters_and_names():
            # At stage 3, MindONE averages only the gradients of dense layers and convolutions.
            p.requires_grad = "embed" not in name and "norm" not in name

    def construct(self, text: Any, images: Any) -> Any:
        return self.model(input_ids=text, labels=text)[0]


class Convolutions(nn.Cell):
    """With a layer of three outputs, which two processes cannot share."""

    def __init__(self) -> None:
        super().__init__()
        self.features = nn.SequentialCell(nn.Conv2d(3, 4, 3, has_bias=True), nn.Tanh(), mint.nn.Conv2d(4, 6, 3))
        self.hidden, self.last = nn.Dense(6, 8, activation="tanh"), mint.nn.Linear(8, 3)

    def construct(self, text: Any, images: Any) -> Any:
        return (self.last(self.hidden(self.features(images).mean((2, 3)))) - 1).square().mean()


OPTIMIZERS = {
    "AdamWeightDecay": lambda weights: nn.AdamWeightDecay(weights, 1e-2, weight_decay=0.1),
    "mint.optim.AdamW": lambda weights: mint.optim.AdamW(weights, 1e-2, eps=1e-6),
}


def train(network: type[nn.Cell], optimizer: str, stage: int) -> tuple[np.ndarray, int]:
    """This process's losses, and how many numbers of the network it holds."""
    net, rank = network(), communication.get_rank()
    for p in net.get_parameters():
        p.set_data(ms.tensor(0.2 * tiny.normal(*p.shape)))
    step = prepare_train_network(net, OPTIMIZERS[optimizer](net.trainable_params()), zero_stage=stage)
    step.set_train()
    batch = ms.tensor(tiny.tokens(2, 2, 8)[rank]), ms.tensor(tiny.normal(2, 2, 3, 6, 6)[rank])
    return np.array([float(step(*batch)[0]) for _ in range(STEPS)]), sum(p.size for p in net.trainable_params())


def main() -> None:
    communication.init()
    assert communication.get_group_size() == 2, __doc__
    ms.set_auto_parallel_context(parallel_mode="data_parallel", gradients_mean=True)
    for network, optimizer in itertools.product((Llama, Convolutions), OPTIMIZERS):
        expected, whole = train(network, optimizer, 0)
        assert expected[-1] < expected[0], f"the losses of stage 0 are {expected}"
        for stage in (1, 2, 3):
            found, held = train(network, optimizer, stage)
            assert (held < whole) == (stage == 3), f"stage {stage} holds {held} of {whole} numbers"
            account = _mindone.agree(f"stage {stage}: losses", found, expected, TOLERANCE)
            if not communication.get_rank():
                print(f"ok {network.__name__:12} {optimizer:16} {account}; holds {held} of {whole} numbers", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)  # MindONE writes down how it has split the weights
        main()
