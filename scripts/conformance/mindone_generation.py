"""Generate with each language model of `mindone.transformers`, and with Hugging Face's on torch.

Both get a tiny config, the same random weights and a padded batch, and use their caches. Compared: the greedy tokens,
and the scores of each step. A few models also search with beams, and use a static cache.
"""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Any

import _mindone
import _mindone_tiny as tiny
import mindone.transformers
import mindspore as ms
import numpy as np
import torch
from mindone.transformers.models.auto import modeling_auto as auto

TOLERANCE = 1e-3
LISTED = auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES | auto.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES
CLASSES = {kind: name for kind, name in sorted(LISTED.items()) if hasattr(mindone.transformers, str(name))}
BANNED = -6e4
"""A token with a score below this is ruled out. MindONE uses the least float16 in place of -inf."""
GREEDY = {"max_new_tokens": 5, "min_new_tokens": 5, "do_sample": False, "use_cache": True, "pad_token_id": 0}
WAYS: dict[str, dict[str, Any]] = {
    "beams": {"num_beams": 3},
    "penalties": {"repetition_penalty": 1.5, "no_repeat_ngram_size": 2},
    "sampling": {"do_sample": True, "top_k": 1, "top_p": 0.9, "temperature": 0.7},
    "static": {"cache_implementation": "static", "disable_compile": True},
    "uncached": {"use_cache": False},
}

MINDONES_BUGS = {
    "bert|mt5|phi3|whisper": "its class lacks GenerationMixin, and so `generate`",
    "ctrl": "it drops the attention mask when it generates",
    "dots1": "its rotary embedding takes the size of the batch for an axis of length 1",
    "got_ocr2": "it puts a prefix on the checkpoint's names before it maps them, and so loads no weight",
    "trocr": "its `construct` does not take the `cache_position` that `generate` passes",
    "qwen2:static": "its Qwen2 does not take the dict of masks that `generate` makes for a static cache",
    "zamba": "its cache does not call the constructor of its base class",
    "llama:beams": "its Llama turns the cache into a tuple when it reorders the beams",
}
BROKEN_CACHES = {
    "bert-generation|biogpt|blenderbot|blenderbot-small|camembert|data2vec-text|fsmt|fuyu|gpt2|led|m2m_100|mbart"
    "|megatron-bert|mpt|mvp|pegasus|pegasus_x|prophetnet|qwen3|rembert|roberta|roberta-prelayernorm|roc_bert|roformer"
    "|seamless_m4t|seamless_m4t_v2|xglm|xlm-roberta|xlm-roberta-xl|xmod": "it indexes its Cache as if that were tuples",
    "glm|longt5|marian|plbart|t5": "it uses a member that its Cache no longer has",
    "granitemoehybrid": "it passes the cache to its attention under the wrong keyword",
    "jamba": "its cache has the length 0, so the test that there is one fails",
}
"""MindONE generates with these only under `use_cache=False`."""


def compare(kind: str, **options: Any) -> str:
    options = GREEDY | options | {"return_dict_in_generate": True, "output_scores": True}
    if why := _mindone.row(kind, BROKEN_CACHES):
        options["use_cache"] = False
    prompt = {"input_ids": tiny.tokens(2, 8), "attention_mask": np.array([[1] * 8, [0] * 2 + [1] * 6])}
    with _mindone.on_torch():
        theirs = tiny.torch_model(kind, CLASSES[kind], Path())
        if theirs.config.is_encoder_decoder:
            options["decoder_start_token_id"] = 1
        expected = theirs.generate(**_mindone.as_tensors(prompt, torch.tensor), **options)

    ours = getattr(mindone.transformers, CLASSES[kind]).from_pretrained(".", attn_implementation="eager")
    found = ours.generate(**_mindone.as_tensors(prompt, ms.tensor), **options)
    scores = [np.stack([step.numpy() for step in result.scores]) for result in (found, expected)]
    scores = [np.where(x < BANNED, 0, x) for x in scores]
    account = _mindone.agree("scores", *scores, TOLERANCE)
    assert found.sequences.tolist() == expected.sequences.tolist(), "the tokens differ"
    return account + (f"; with no cache, since {why}" if why else "")


if __name__ == "__main__":
    cases = {kind: functools.partial(compare, kind) for kind in CLASSES}
    for kind in ("llama", "qwen2"):
        cases |= {f"{kind}:{way}": functools.partial(compare, kind, **options) for way, options in WAYS.items()}
    _mindone.sweep(__doc__, cases, MINDONES_BUGS)
