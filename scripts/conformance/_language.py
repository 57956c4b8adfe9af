"""Tiny models of Hugging Face's on torch, and the comparisons with them."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch
import transformers

TOLERANCE = 1e-4
IDS = np.random.RandomState(0).randint(1, 63, (2, 9))
PROMPTS = [[5, 17, 42, 8, 30, 11], [21, 3, 55]]
NEW_TOKENS = 12
_SIZES = {"vocab_size": 64, "hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2}
_HEADS = {"num_attention_heads": 4, "num_key_value_heads": 2, "head_dim": 8, "max_position_embeddings": 32}
_EXPERTS = {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 16, "norm_topk_prob": True}


def hugging_face(kind: str, head: str = "ForCausalLM", **settings: Any) -> Any:
    """All its weights are random, and large enough for each to sway the tokens."""
    torch.manual_seed(0)
    settings |= {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 63, **(_EXPERTS if "Moe" in kind else {})}
    model = getattr(transformers, kind + head)(getattr(transformers, f"{kind}Config")(**_SIZES, **_HEADS, **settings))
    with torch.no_grad():
        for weight in model.parameters():
            weight.add_(torch.randn_like(weight), alpha=0.2)
    return model.eval()


def error(ours: Any, theirs: torch.Tensor, floor: float = 0.0) -> float:
    """The largest difference, as a share of the largest value or of `floor`."""
    expected = theirs.detach().numpy()
    share = float(np.abs(ours.asnumpy().reshape(expected.shape) - expected).max() / max(np.abs(expected).max(), floor))
    assert share < TOLERANCE, f"it differs by {share:.1e}"
    return share


def same_tokens(theirs: Any, rows: list[list[int]]) -> str:
    """`rows` continue `PROMPTS`."""
    for prompt, row in zip(PROMPTS, rows, strict=True):
        (expected,) = theirs.generate(torch.tensor([prompt]), max_new_tokens=NEW_TOKENS, do_sample=False).tolist()
        assert row[: len(expected)] == expected, f"it gives {row}, and not {expected}"
    return "the same tokens"
