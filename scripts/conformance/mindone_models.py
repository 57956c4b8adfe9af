"""Compare each architecture of `mindone.transformers` with Hugging Face's on torch.

Both get a tiny config and the same random weights. Compared: the first floating output, and each weight's gradient.
"""

from __future__ import annotations

import functools
import inspect
import re
from pathlib import Path
from typing import Any

import _mindone
import _mindone_tiny as tiny
import mindone.transformers
import mindspore as ms
import torch
from mindone.transformers.modeling_utils import _get_pt2ms_mappings
from mindone.transformers.models.auto import modeling_auto as auto

TOLERANCE = 1e-3
LISTED = auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES | auto.MODEL_MAPPING_NAMES
LISTED |= auto.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES
CLASSES = {kind: name for kind, name in sorted(LISTED.items()) if hasattr(mindone.transformers, str(name))}

MINDONES_BUGS = {
    "aria|got_ocr2": "it puts a prefix on the checkpoint's names before it maps them, and so loads no weight",
    "blip-2": "it puts the image before the text, and Hugging Face at its placeholders",
    "qwen3_vl_moe|qwen3_vl_moe_text": "it gives `ms.tensor` a string as the type, which MindSpore refuses",
    "speecht5": "it gives nn.Dense the keyword `bias`, which MindSpore's lacks",
    "wavlm": "its convolution over positions lacks the bias",
}
GRADIENTS_LEFT_OUT = {
    "fnet": ("", "MindONE takes its FFT in NumPy"),
    "grounding-dino|mm-grounding-dino|rt_detr|rt_detr_v2": ("", "MindONE does not detach the reference points"),
    "yoso": ("", "MindONE lacks the backward pass that Hugging Face writes for it"),
    "encodec|hubert|sew|sew-d|unispeech|unispeech-sat|wav2vec2": (
        r"weight_[gv]$",
        "MindONE assigns the normalized weight",
    ),
}
"""A pattern for the weights whose gradients MindONE gets wrong, and why."""


def compare(kind: str) -> str:
    with _mindone.on_torch():
        theirs = tiny.torch_model(kind, CLASSES[kind], Path(), use_cache=False)
        inputs = tiny.inputs(kind, theirs)
        outputs = theirs(**_mindone.as_tensors(inputs, torch.tensor))
        expected = first(outputs)
        assert expected.isfinite().all(), "the output is not finite"
        expected_gradients = _mindone.torch_gradients(theirs, expected)

    ours = getattr(mindone.transformers, CLASSES[kind]).from_pretrained(".", attn_implementation="eager")
    inputs = _mindone.as_tensors(inputs, ms.tensor)
    as_dict = {"return_dict": True} if "return_dict" in inspect.signature(ours.construct).parameters else {}
    found, gradients = _mindone.mindspore_run(ours, lambda: first(ours(**inputs, **as_dict)))
    output = _mindone.agree("output", found, expected.detach().numpy(), TOLERANCE)
    wrong, why = _mindone.row(kind, GRADIENTS_LEFT_OUT) or (None, "")
    kept = {name: g for name, g in expected_gradients.items() if wrong is None or not re.search(wrong, name)}
    account = (
        _mindone.gradients_agree(gradients, kept, _get_pt2ms_mappings(ours), TOLERANCE) if kept else "no gradients"
    )
    return f"{output}, {account}" + (f"; {len(expected_gradients) - len(kept)} left out: {why}" if why else "")


def first(output: Any) -> Any:
    """The first floating tensor in it."""
    if isinstance(output, dict | tuple | list):
        found = map(first, output.values() if isinstance(output, dict) else output)
        return next((y for y in found if y is not None), None)
    return output if isinstance(output, torch.Tensor | ms.Tensor) and output.is_floating_point() else None


if __name__ == "__main__":
    _mindone.sweep(__doc__, {kind: functools.partial(compare, kind) for kind in CLASSES}, MINDONES_BUGS)
