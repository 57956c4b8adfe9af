"""Train tiny models with MindONE's own tools, and compare with Hugging Face on torch.

Gradient checkpointing must give the same gradients, and run the layers again. The Trainer must give the losses of
the same steps on torch, in eager mode and in a graph, and save the trained model.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import _mindone
import _mindone_tiny as tiny
import diffusers
import mindone.diffusers
import mindone.transformers
import mindspore as ms
import numpy as np
import torch
from mindone.transformers.modeling_utils import _get_pt2ms_mappings
from mindone.transformers.trainer import Trainer
from mindone.transformers.training_args import TrainingArguments
from mindone_diffusion import MODELS

TOLERANCE = 1e-4
STEPS, RATE, EPSILON = 6, 1e-2, 1e-3
TEXT = tiny.tokens(4, 8)


def recomputed(theirs: Any, ours: Any, layer: Any, inputs: dict[str, Any]) -> str:
    expected = _mindone.torch_gradients(theirs, theirs(**_mindone.as_tensors(inputs, torch.tensor))[0])
    calls, construct = [], layer.construct
    layer.construct = lambda *args, **kwargs: (calls.append(1), construct(*args, **kwargs))[1]
    _, found = _mindone.mindspore_run(ours.set_train(), lambda: ours(**_mindone.as_tensors(inputs, ms.tensor))[0])
    assert len(calls) == 2, f"a layer ran {len(calls)} times"
    return _mindone.gradients_agree(found, expected, _get_pt2ms_mappings(ours), TOLERANCE)


def checkpointed_llama() -> str:
    theirs = tiny.torch_model("llama", "LlamaForCausalLM", Path(), use_cache=False)
    ours = mindone.transformers.LlamaForCausalLM.from_pretrained(".")
    ours.gradient_checkpointing_enable()
    return recomputed(theirs, ours, ours.model.layers[0].mlp, {"input_ids": TEXT})


def checkpointed_unet() -> str:
    settings, inputs = MODELS["UNet2DConditionModel"]
    torch.manual_seed(0)
    (theirs := _mindone.shake(diffusers.UNet2DConditionModel(**settings))).save_pretrained(".")
    ours = mindone.diffusers.UNet2DConditionModel.from_pretrained(".")
    for block in (*ours.down_blocks, *ours.up_blocks):
        block.recompute()  # `enable_gradient_checkpointing` looks for a method that no MindSpore has
    return recomputed(theirs, ours, ours.down_blocks[0].resnets[0], inputs)


def torch_losses(model: Any) -> np.ndarray:
    """Under the Trainer's Adam, which does not correct the bias of its moments."""
    text, losses = torch.tensor(TEXT), []
    moments = {p: (torch.zeros_like(p), torch.zeros_like(p)) for p in model.parameters()}
    for _ in range(STEPS + 1):
        model.zero_grad()
        (loss := model(input_ids=text, labels=text).loss).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        for p, (mean, square) in moments.items():
            p.data -= RATE * mean.lerp_(p.grad, 0.1) / (square.lerp_(p.grad**2, 0.001).sqrt() + EPSILON)
        losses.append(loss.item())
    return np.array(losses)


def collate(rows: list[dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
    """MindONE's default collator takes an argument that its own Trainer does not pass."""
    return {name: np.stack([row[name] for row in rows]) for name in rows[0]}


class Llama(mindone.transformers.LlamaForCausalLM):
    """The Trainer refuses a `construct` that has `**kwargs`."""

    def construct(self, input_ids: Any, labels: Any) -> Any:
        return super().construct(input_ids=input_ids, labels=labels, return_dict=False)


def trainer(mode: int) -> str:
    """Each batch holds every row, so that their order does not matter."""
    expected = torch_losses(tiny.torch_model("llama", "LlamaForCausalLM", Path(), use_cache=False))
    ms.set_context(mode=mode)
    arguments = TrainingArguments(
        "trained",
        per_device_train_batch_size=len(TEXT),
        max_steps=STEPS,
        learning_rate=RATE,
        adam_epsilon=EPSILON,
        lr_scheduler_type="constant",
        logging_steps=1,
        report_to=[],
        save_strategy="no",  # under NumPy 2, MindONE cannot write its own losses as JSON
    )
    rows = [{"input_ids": row, "labels": row} for row in TEXT]
    job = Trainer(Llama.from_pretrained("."), arguments, collate, rows)
    job.train()
    job.save_model()
    saved = mindone.transformers.LlamaForCausalLM.from_pretrained("trained")
    totals = [entry["loss"] for entry in job.state.log_history if "loss" in entry]  # MindONE never resets its sum
    found = np.diff(totals, prepend=0).tolist()
    found.append(float(saved(input_ids=ms.tensor(TEXT), labels=ms.tensor(TEXT))[0]))
    return f"{_mindone.agree('losses', np.array(found), expected, TOLERANCE)}, from {found[0]:.2f} to {found[-1]:.2f}"


CASES: dict[str, Callable[[], str]] = {
    "checkpointing:llama": checkpointed_llama,
    "checkpointing:unet": checkpointed_unet,
    "trainer:eager": functools.partial(trainer, ms.PYNATIVE_MODE),
    "trainer:graph": functools.partial(trainer, ms.GRAPH_MODE),
}

if __name__ == "__main__":
    _mindone.sweep(__doc__, CASES, {})
