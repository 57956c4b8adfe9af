"""The workloads of `models.py` in Hugging Face's libraries on torch, each at its fastest without compiling."""

from __future__ import annotations

import sys
from typing import Any

import _models_shared as shared
import numpy as np
import torch
from _models_shared import Step, Task
from _shared import DEVICE, starting_value


def tensor(array: np.ndarray) -> torch.Tensor:
    return torch.tensor(array, device=DEVICE)


def language_model(task: Task) -> Any:
    from transformers import LlamaForCausalLM

    attention = "eager" if task.spells_out_attention else "sdpa"
    return LlamaForCausalLM.from_pretrained(task.folder, dtype=task.dtype, attn_implementation=attention).to(DEVICE)


def decode(task: Task) -> Step:
    model, prompt = language_model(task), tensor(shared.PROMPT)
    mask = torch.ones_like(prompt)
    return torch.inference_mode()(lambda: model.generate(prompt, attention_mask=mask, **shared.GREEDY).cpu().numpy())


class Adapted(torch.nn.Module):
    """LoRA as `peft` computes it, with float32 adapters, and without its bookkeeping."""

    def __init__(self, base: torch.nn.Linear) -> None:
        super().__init__()
        self.base = base
        self.down = torch.nn.Parameter(tensor(starting_value("lora_A", (shared.RANK, base.in_features))))
        self.up = torch.nn.Parameter(torch.zeros(base.out_features, shared.RANK, device=DEVICE))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        linear = torch.nn.functional.linear
        return (self.base(x) + linear(linear(x.float(), self.down), self.up) * (shared.ALPHA / shared.RANK)).to(x.dtype)


def lora(task: Task) -> Step:
    model, text = language_model(task).requires_grad_(False).train(), tensor(shared.TEXT)
    for layer in model.model.layers:
        for name in shared.ADAPTED:
            setattr(layer.self_attn, name, Adapted(getattr(layer.self_attn, name)))
    optimizer = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], shared.RATE, fused=True)

    def step() -> np.ndarray:
        loss = model(input_ids=text, labels=text, use_cache=False).loss
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        return loss.detach().cpu().numpy()

    return step


def unet(task: Task) -> Step:
    from diffusers import UNet2DConditionModel

    model = UNet2DConditionModel.from_pretrained(task.folder, torch_dtype=getattr(torch, task.dtype)).to(DEVICE)
    if task.spells_out_attention:
        model.set_default_attn_processor()
    inputs = {name: tensor(x).to(model.dtype if x.ndim > 1 else None) for name, x in shared.DENOISING.items()}
    return torch.inference_mode()(lambda: model(**inputs)[0].float().cpu().numpy())


def load(task: Task) -> Step:
    @torch.no_grad()
    def step() -> np.ndarray:
        return language_model(task)(tensor(shared.PROMPT)).logits[0, -1].float().cpu().numpy()

    return step


def save_unet(folder: str) -> None:
    from diffusers import UNet2DConditionModel

    torch.manual_seed(0)
    UNet2DConditionModel(**shared.UNET).save_pretrained(folder)


if __name__ == "__main__":
    if sys.argv[1] == "save_unet":
        save_unet(sys.argv[2])
    else:
        shared.serve({workload.__name__: workload for workload in (decode, lora, unet, load)})
