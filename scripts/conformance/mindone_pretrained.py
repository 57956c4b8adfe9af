"""Run published weights in MindONE, and compare with Hugging Face on torch. The first run downloads 1 GB.

SmolLM2 must give the same greedy tokens, and ViT, T5 and Whisper the same logits. LoRA must lower SmolLM2's loss in
bfloat16, and give the same logits after it has been saved and loaded.
"""

from __future__ import annotations

from typing import Any

import _mindone
import mindone.peft
import mindone.transformers
import mindspore as ms
import numpy as np
import torch
import transformers
from _mindone_tiny import normal

TOLERANCE = 1e-4
SMOLLM2 = "HuggingFaceTB/SmolLM2-135M-Instruct"


def both(kind: str, name: str) -> tuple[Any, Any]:
    with _mindone.on_torch():
        theirs = getattr(transformers, kind).from_pretrained(name, dtype=torch.float32)
    return getattr(mindone.transformers, kind).from_pretrained(name, mindspore_dtype=ms.float32), theirs


def logits(kind: str, name: str, **inputs: np.ndarray) -> str:
    ours, theirs = both(kind, name)
    ours.config.use_cache = False  # MindONE's T5 and Whisper do not fit its own Cache class
    with torch.no_grad():
        expected = theirs(**_mindone.as_tensors(inputs, torch.tensor)).logits.numpy()
    found = ours(**_mindone.as_tensors(inputs, ms.tensor), return_dict=True).logits.asnumpy()
    return _mindone.agree("logits", found, expected, TOLERANCE)


def smollm2() -> str:
    ours, theirs = both("LlamaForCausalLM", SMOLLM2)
    tokenizer = transformers.AutoTokenizer.from_pretrained(SMOLLM2)
    chat = [{"role": "user", "content": "Why is the sky blue?"}]
    prompt = dict(
        tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_dict=True, return_tensors="np")
    )
    greedy = {"max_new_tokens": 32, "do_sample": False}
    expected = theirs.generate(**_mindone.as_tensors(prompt, torch.tensor), **greedy)[0].tolist()
    found = ours.generate(**_mindone.as_tensors(prompt, ms.tensor), **greedy)[0].tolist()
    assert found == expected, f"{tokenizer.decode(found)!r}, not {tokenizer.decode(expected)!r}"
    answer = found[prompt["input_ids"].size :]
    return f"{len(answer)} tokens: {tokenizer.decode(answer)[:60]!r}..."


def vit() -> str:
    return logits("ViTForImageClassification", "google/vit-base-patch16-224", pixel_values=normal(1, 3, 224, 224))


def t5() -> str:
    tokenizer = transformers.AutoTokenizer.from_pretrained(name := "google-t5/t5-small")
    source = tokenizer(["translate English to German: The house is small.", "Hello"], padding=True, return_tensors="np")
    target = tokenizer(["<pad> Das Haus ist klein."] * 2, return_tensors="np").input_ids
    return logits("T5ForConditionalGeneration", name, **source, decoder_input_ids=target)


def whisper() -> str:
    processor = transformers.WhisperProcessor.from_pretrained(name := "openai/whisper-tiny")
    chirp = np.sin(2000 * np.linspace(0, 2, 32000) ** 2)
    features = processor(chirp, sampling_rate=16000, return_tensors="np").input_features
    words = processor.tokenizer("A rising tone.", return_tensors="np").input_ids
    return logits("WhisperForConditionalGeneration", name, input_features=features, decoder_input_ids=words)


def lora() -> str:
    def base() -> Any:
        return mindone.transformers.LlamaForCausalLM.from_pretrained(SMOLLM2, mindspore_dtype=ms.bfloat16)

    ms.set_seed(0)
    tokenizer = transformers.AutoTokenizer.from_pretrained(SMOLLM2)
    text = ms.tensor(tokenizer("The purple otter audits every lighthouse.", return_tensors="np").input_ids)
    adapter = mindone.peft.LoraConfig(r=4, target_modules=["q_proj", "v_proj"], task_type="CAUSAL_LM")
    model = mindone.peft.get_peft_model(base(), adapter).set_train()
    assert all("lora_" in p.name for p in model.trainable_params()), "more than the adapter is trained"
    optimizer = ms.mint.optim.AdamW(model.trainable_params(), lr=1e-2)
    step = ms.value_and_grad(lambda: model(input_ids=text, labels=text)[0], None, optimizer.parameters)
    losses = []
    for _ in range(5):
        loss, gradients = step()
        optimizer(gradients)
        losses.append(float(loss))
    assert losses[-1] < 0.7 * losses[0], f"the losses are {losses}"

    model.set_train(False).save_pretrained("adapter")
    reloaded = mindone.peft.PeftModel.from_pretrained(base(), "adapter")
    trained, again = (net(input_ids=text)[0].float().asnumpy() for net in (model, reloaded))
    assert np.array_equal(trained, again), "the reloaded adapter gives other logits"
    return f"loss {losses[0]:.2f} to {losses[-1]:.2f}; the same logits once reloaded"


if __name__ == "__main__":
    _mindone.sweep(__doc__, {case.__name__: case for case in (smollm2, vit, t5, whisper, lora)}, {})
