"""MindFormers' models against Hugging Face's. Each case returns its error, or raises."""

from __future__ import annotations

import functools
import re
from pathlib import Path
from typing import Any

import mindformers
import mindspore as ms
import numpy as np
import torch
import yaml
from _language import IDS, NEW_TOKENS, PROMPTS, error, hugging_face, same_tokens
from mindformers import LlamaConfig, LlamaForCausalLM, MindFormerConfig, Trainer
from mindformers.core.context import build_context
from mindspore.mindrecord import FileWriter

IS_OLD = mindformers.__version__.startswith("1.3")
CONFIGS = Path(mindformers.__file__).parents[1] / "configs"
_NAMES = {
    r"embed_tokens\.weight": "tok_embeddings.embedding_weight",
    r"self_attn\.(.)_proj": r"attention.w\1",
    r"mlp\.gate_proj": "feed_forward.w1",
    r"mlp\.down_proj": "feed_forward.w2",
    r"mlp\.up_proj": "feed_forward.w3",
    "input_layernorm": "attention_norm",
    "post_attention_layernorm": "ffn_norm",
    r"model\.norm": "model.norm_out",
}
_TYPES = "compute_dtype layernorm_compute_type softmax_compute_type rotary_dtype param_init_type embedding_init_type"
_LLAMA = {
    **dict.fromkeys(_TYPES.split(), "float32"),
    "vocab_size": 64,
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_layers": 2,
    "num_heads": 4,
    "n_kv_heads": 2,
    "rms_norm_eps": 1e-6,
    "max_position_embedding": 32,
    "pad_token_id": 0,
    "eos_token_id": 63,
}


def llama(kind: str, **settings: Any) -> tuple[Any, Any]:
    """Hugging Face's Llama or Qwen2, and MindFormers' Llama with its weights."""
    theirs = hugging_face(kind)
    ours = LlamaForCausalLM(LlamaConfig(**_LLAMA, qkv_has_bias=kind == "Qwen2", **settings))
    missing, _ = ms.load_param_into_net(
        ours, {_renamed(k): ms.Parameter(v.numpy()) for k, v in theirs.state_dict().items()}
    )
    assert all("_cache" in name for name in missing), missing
    return theirs, ours


def _renamed(name: str) -> str:
    return functools.reduce(lambda text, rule: re.sub(*rule, text), _NAMES.items(), name)


def logits(kind: str, flash: bool) -> float:
    ms.set_context(mode=ms.GRAPH_MODE)
    theirs, ours = llama(kind, seq_length=IDS.shape[1], batch_size=len(IDS), use_flash_attention=flash)
    return error(ours.set_train(False)(ms.Tensor(IDS, ms.int32))[0], theirs(torch.tensor(IDS)).logits)


def loss_and_gradients(mode: int) -> float:
    ms.set_context(mode=mode)
    theirs, ours = llama("Llama", seq_length=IDS.shape[1] - 1, batch_size=len(IDS), use_flash_attention=True)
    weights = ours.set_train().trainable_params()
    loss, gradients = ms.value_and_grad(ours, None, weights)(ms.Tensor(IDS, ms.int32))
    expected = theirs(torch.tensor(IDS), labels=torch.tensor(IDS)).loss
    expected.backward()
    wanted = {_renamed(name): weight.grad for name, weight in theirs.named_parameters()}
    return max(error(loss, expected), *(error(g, wanted[w.name]) for w, g in zip(weights, gradients, strict=True)))


def cached_tokens(kind: str, is_dynamic: bool) -> float:
    model = {"model_config": {"use_past": True}}
    build_context(
        MindFormerConfig(run_mode="predict", use_parallel=False, context={"mode": 0}, parallel={}, model=model)
    )
    cache = {"use_past": True, "block_size": 4, "num_blocks": 32, "is_dynamic": is_dynamic}
    theirs, ours = llama(kind, seq_length=32, batch_size=len(PROMPTS), use_flash_attention=True, **cache)
    return _generated(theirs, ours)


def _generated(theirs: Any, ours: Any) -> float:
    padded = [prompt + [0] * (max(map(len, PROMPTS)) - len(prompt)) for prompt in PROMPTS]
    rows = ours.set_train(False).generate(padded, max_new_tokens=NEW_TOKENS, do_sample=False, pad_token_id=0)
    return same_tokens(theirs, [list(row) for row in rows])


def _yaml(name: str, **changes: Any) -> str:
    """One of the library's own files, for one process. A change names a path with `__`, and None removes it."""
    config = yaml.safe_load((CONFIGS / name).read_text())
    for path, value in {"use_parallel": False, **changes}.items():
        *parents, key = path.split("__")
        owner = functools.reduce(dict.__getitem__, parents, config)
        if value is None:
            del owner[key]
        elif isinstance(owner.get(key), dict):
            owner[key].update(value)
        else:
            owner[key] = value
    Path("run.yaml").write_text(yaml.safe_dump(config))
    return "run.yaml"


class _Losses(ms.train.Callback):
    def __init__(self) -> None:
        self.values: list[float] = []

    def on_train_step_end(self, run_context: Any) -> None:
        self.values.append(float(run_context.original_args().net_outputs[0]))


def losses_of(path: str, rows: Any = None) -> list[float]:
    config, losses = MindFormerConfig(path), _Losses()
    build_context(config)
    Trainer(config, train_dataset=rows, callbacks=[losses]).train()
    return losses.values


def _trained(path: str, rows: Any = None, first: float | None = None, share: float = 0.5) -> str:
    """It must bring the loss on one batch below that `share` of the first, and leave a checkpoint."""
    losses = losses_of(path, rows)
    assert losses[-1] < losses[0] * share, losses
    assert first is None or abs(losses[0] - first) < 1e-4 * first, (losses[0], first)
    assert any(path.suffix in (".ckpt", ".safetensors") for path in Path("output/checkpoint").rglob("*"))
    return f"loss {losses[0]:.2f} to {losses[-1]:.2f}"


_STEPS = 30
_ONE_PROCESS = {"data_parallel": 1, "model_parallel": 1, "pipeline_stage": 1, "micro_batch_num": 1}
_RUNNER = {"epochs": 1, "batch_size": len(IDS), "gradient_accumulation_steps": 1}


def llama_trainer(model: dict[str, Any] | None = None, share: float = 0.5, **changes: Any) -> str:
    return _trained(llama_yaml(model, **changes), first=None if model else _loss_of(hugging_face("Llama")), share=share)


def llama_yaml(model: dict[str, Any] | None = None, **changes: Any) -> str:
    """From Hugging Face's weights in a checkpoint, on a MindRecord file."""
    theirs = hugging_face("Llama")
    ms.save_checkpoint({_renamed(k): ms.Parameter(v.numpy()) for k, v in theirs.state_dict().items()}, "start.ckpt")
    writer = FileWriter("rows.mindrecord")
    writer.add_schema({"input_ids": {"type": "int32", "shape": [-1]}})
    writer.write_raw_data([{"input_ids": row} for row in np.tile(IDS.astype("int32"), (_STEPS, 1))])
    writer.commit()
    source = {"type": "MindDataset", "dataset_dir": "rows.mindrecord", "shuffle": False}
    settings = {**_LLAMA, "type": "LlamaConfig", "seq_length": IDS.shape[1] - 1, "use_flash_attention": True}
    changes = {
        "model": {"model_config": settings | (model or {}), "arch": {"type": "LlamaForCausalLM"}},
        "load_checkpoint": "start.ckpt",
        "train_dataset": {"data_loader": source, "input_columns": ["input_ids"], "construct_args_key": None},
        "parallel_config": _ONE_PROCESS,
        "runner_config": _RUNNER | {"sink_size": 1},
        "lr_schedule__learning_rate": 0.02,
        **changes,
    }
    if IS_OLD:
        path = _yaml("llama2/pretrain_llama2_7b.yaml", **changes)
    else:  # it has no file for Llama
        older = {"use_legacy": True, "load_ckpt_format": "ckpt", "auto_trans_ckpt": False, "pretrained_model_dir": None}
        path = _yaml("qwen3/finetune_qwen3.yaml", context__ascend_config=None, **older | changes)
    return path


def _loss_of(theirs: Any) -> float:
    return theirs(torch.tensor(IDS), labels=torch.tensor(IDS)).loss.item()


_LORA = {"pet_type": "lora", "lora_rank": 4, "lora_alpha": 16, "lora_dropout": 0.05, "target_modules": ".*wq|.*wv"}
_NEW_TYPES = dict.fromkeys(
    ["compute_dtype", "layernorm_compute_dtype", "softmax_compute_dtype", "rotary_dtype", "params_dtype"], "float32"
)


def served_tokens(kind: str, name: str) -> float:
    """The newer models read Hugging Face's folder."""
    theirs = hugging_face(kind)
    theirs.save_pretrained("model")
    settings = {**_NEW_TYPES, "seq_length": 32, "batch_size": len(PROMPTS), "block_size": 4, "num_blocks": 32}
    config = MindFormerConfig(_yaml(name, pretrained_model_dir="model", model__model_config=settings))
    build_context(config)
    ours = mindformers.AutoModel.from_config("run.yaml")
    ours.load_weights("model")
    return _generated(theirs, ours)


def tuned(kind: str, **settings: Any) -> str:
    """Its first loss must be Hugging Face's."""
    theirs = hugging_face(kind)
    theirs.save_pretrained("model")
    length = IDS.shape[1] - 1
    path = _yaml(
        "qwen3/finetune_qwen3.yaml",
        pretrained_model_dir="model",
        parallel_config={**_ONE_PROCESS, "use_seq_parallel": False, "expert_parallel": 1},
        runner_config=_RUNNER,
        lr_schedule__learning_rate=0.02,
        model__model_config={**_NEW_TYPES, "seq_length": length, **settings},
        context__ascend_config=None,
    )
    columns = {
        "input_ids": IDS[:, :-1].astype("int32"),
        "labels": IDS[:, 1:].astype("int32"),
        "loss_mask": np.ones((len(IDS), length), "int32"),
        "position_ids": np.tile(np.arange(length, dtype="int32"), (len(IDS), 1)),
        "attention_mask": np.triu(np.ones((len(IDS), 1, length, length), "uint8"), 1),
    }
    rows = ms.dataset.NumpySlicesDataset(columns, shuffle=False).repeat(_STEPS).batch(len(IDS))
    return _trained(path, rows, _loss_of(theirs))


CASES = {
    "Llama logits": lambda: logits("Llama", flash=False),
    "Qwen2 logits, flash attention": lambda: logits("Qwen2", flash=True),
    "Llama loss and gradients, graph": lambda: loss_and_gradients(ms.GRAPH_MODE),
    "Llama loss and gradients, eager": lambda: loss_and_gradients(ms.PYNATIVE_MODE),
    "Llama cached tokens": lambda: cached_tokens("Llama", is_dynamic=True),
    "Qwen2 cached tokens, fixed shapes": lambda: cached_tokens("Qwen2", is_dynamic=False),
    "Llama Trainer": llama_trainer,
    "Llama Trainer, bfloat16": lambda: llama_trainer({"compute_dtype": "bfloat16"}),
    "Llama Trainer, LoRA": lambda: llama_trainer({"pet_config": _LORA}, share=0.8),
}
if not IS_OLD:
    CASES |= {
        "Qwen2 served tokens": lambda: served_tokens("Qwen2", "qwen2/predict_qwen2.yaml"),
        "Qwen3 served tokens": lambda: served_tokens("Qwen3", "qwen3/predict_qwen3.yaml"),
        "Qwen3-MoE served tokens": lambda: served_tokens("Qwen3Moe", "qwen3_moe/predict_qwen3_moe.yaml"),
        "Qwen3 Trainer": lambda: tuned("Qwen3"),
        "Qwen3-MoE Trainer": lambda: tuned(
            "Qwen3Moe", moe_grouped_gemm=True, moe_aux_loss_coeff=0.0, routed_scaling_factor=1.0
        ),
    }
