"""The workloads of `models.py` in MindONE, with its default settings."""

from __future__ import annotations

from typing import Any

import _models_shared as shared
import mindspore as ms
import numpy as np
from _models_shared import Step, Task
from _shared import starting_value


def language_model(task: Task) -> Any:
    from mindone.transformers import LlamaForCausalLM

    return LlamaForCausalLM.from_pretrained(task.folder, mindspore_dtype=getattr(ms, task.dtype))


def decode(task: Task) -> Step:
    model, prompt = language_model(task), ms.tensor(shared.PROMPT)
    mask = ms.mint.ones_like(prompt)
    return lambda: model.generate(input_ids=prompt, attention_mask=mask, **shared.GREEDY).asnumpy()


def lora(task: Task) -> Step:
    from mindone.peft import LoraConfig, get_peft_model

    adapter = LoraConfig(r=shared.RANK, lora_alpha=shared.ALPHA, target_modules=shared.ADAPTED, task_type="CAUSAL_LM")
    model, text = get_peft_model(language_model(task), adapter).set_train(), ms.tensor(shared.TEXT)
    for p in model.trainable_params():
        if "lora_A" in p.name:
            p.set_data(ms.tensor(starting_value(p.name, p.shape), p.dtype))
    optimizer = ms.mint.optim.AdamW(model.trainable_params(), shared.RATE)
    grad = ms.value_and_grad(lambda: model(input_ids=text, labels=text, use_cache=False)[0], None, optimizer.parameters)

    def step() -> np.ndarray:
        loss, gradients = grad()
        optimizer(gradients)
        return loss.asnumpy()

    return step


def unet(task: Task) -> Step:
    from mindone.diffusers import UNet2DConditionModel

    model = UNet2DConditionModel.from_pretrained(task.folder, mindspore_dtype=getattr(ms, task.dtype))
    inputs = {name: ms.tensor(x, model.dtype if x.ndim > 1 else None) for name, x in shared.DENOISING.items()}
    return lambda: model(**inputs)[0].float().asnumpy()


def load(task: Task) -> Step:
    return lambda: language_model(task)(ms.tensor(shared.PROMPT))[0][0, -1].float().asnumpy()


if __name__ == "__main__":
    shared.serve({workload.__name__: workload for workload in (decode, lora, unet, load)})
