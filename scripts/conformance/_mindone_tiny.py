"""A tiny config and inputs for each architecture of `transformers`."""

from __future__ import annotations

import inspect
import re
from pathlib import Path
from typing import Any

import _mindone
import numpy as np
import torch
import transformers

VOCABULARY = 128
CAPS = {
    r"(.*_)?(vocab_size|vocab_size_per_layer_input)": VOCABULARY,
    r"image_size": 64,
    r"mamba_d_head": 32,
    r"(mamba_)?chunk_size|mamba_d_state": 4,
    r"(.*_)?(heads?|key_value_heads)": 2,
    r"(.*_)?(layers|n_layer|num_blocks)|depth": 2,
    r"(.*_)?(head_dim|d_kv|d_head|head_size|kv_channels)": 16,
    r"rotary_dim|(.*_)?lora_rank": 8,
    r"(.*_)?(experts|n_group|topk_group|experts_per_tok|moe_topk|moe_k)": 2,
    r"(.*_)?(hidden_size|hidden_dim|d_model|n_embd|embed_dim|embedding_size|emb_dim|projection_dim)|dim": 32,
    r"(.*_)?(intermediate_size|intermediate_size_mlp|ffn_dim|d_ff|dff|d_inner|n_inner|mlp_dim)": 32,
}
"""The first pattern that matches the name of an integer setting caps it."""

_STAGES = [16, 16, 32, 32]
_MROPE = {"rope_type": "default", "mrope_section": [2, 3, 3]}
_SWIN = {"backbone_config.num_heads": [2] * 4, "backbone_config.window_size": 2}
_CODEC = {"num_filters": 4, "codebook_size": 16, "codebook_dim": 32}
_ROUTED = {"n_routed_experts": 4, "n_shared_experts": 1, "num_experts_per_tok": 2, "n_group": 1, "topk_group": 1}
_SAM = {
    "vision_config.output_channels": 32,
    "vision_config.num_pos_feats": 16,
    "vision_config.global_attn_indexes": [1],
}

SETTINGS: dict[str, dict[str, Any]] = {
    "align": {"vision_config.width_coefficient": 0.1, "vision_config.depth_coefficient": 0.1},
    "audio-spectrogram-transformer": {"max_length": 32, "num_mel_bins": 32},
    "bamba": {"attn_layer_indices": [1]},
    "blt": {"encoder_hash_byte_group_vocab": 64},
    "bros": {
        "hidden_size": 64,
        "dim_bbox_sinusoid_emb_2d": 16,
        "dim_bbox_sinusoid_emb_1d": 2,
        "dim_bbox_projection": 32,
    },
    "bridgetower": {"vision_config.hidden_size": 64},
    "chameleon": {"vocabulary_map": {"<image>": 127}, "vq_config.base_channels": 32, "vq_config.num_embeddings": 16},
    "codegen": {"n_head": 4},
    "convnext|convnextv2|dinov3_convnext|maskformer|poolformer|regnet|resnet": {"hidden_sizes": _STAGES},
    "cvt": {"embed_dim": [8, 16, 24], "depth": [1, 2, 3], "num_heads": [1, 2, 2]},
    "dac": {"codebook_size": 16, "n_codebooks": 2, "encoder_hidden_size": 4},
    "deepseek_v2|dots1": _ROUTED,
    "deepseek_v2": {"qk_rope_head_dim": 8, "qk_nope_head_dim": 8, "head_dim": 8},
    "dpt": {"pooler_output_size": 32},  # MindONE's has no other
    "efficientnet": {"width_coefficient": 0.1, "depth_coefficient": 0.1, "hidden_dim": 128},
    "encodec|mimi": _CODEC,
    "esm": {"vocab_size": VOCABULARY, "pad_token_id": 1, "position_embedding_type": "rotary"},
    "falcon_h1": {"mamba_d_ssm": 64, "mamba_d_head": 32},
    "fastspeech2_conformer": {"encoder_linear_units": 32, "decoder_linear_units": 32},
    "gpt_neo": {"attention_types": [[["global", "local"], 1]]},
    "granitemoehybrid": {"layer_types": ["mamba", "attention"]},
    "grounding-dino|mm-grounding-dino": {"d_model": 64, "num_queries": 4},
    "jamba": {"use_mamba_kernels": False, "attn_layer_period": 2, "attn_layer_offset": 1},
    "jetmoe": {"num_attention_heads": 4},
    "layoutlmv3": {"coordinate_size": 4, "shape_size": 8, "input_size": 32},
    "lilt": {"hidden_size": 48},
    "mamba2": {"num_heads": 4, "n_groups": 1, "state_size": 4},  # MindONE deals several groups to the wrong heads
    "mask2former|oneformer|maskformer|grounding-dino|mm-grounding-dino": _SWIN,
    "mimi": {"upsample_groups": 32, "vector_quantization_hidden_dimension": 32, "num_quantizers": 2},
    "hunyuan_v1_dense|hunyuan_v1_moe|ministral": {"head_dim": 16},
    "mllama": {"text_config.rope_scaling": {"rope_type": "default"}, "text_config.cross_attention_layers": [1]},
    "mobilevit": {"hidden_sizes": [16, 16, 16], "neck_hidden_sizes": [8, 8, 8, 16, 16, 16, 32]},
    "mobilevitv2": {"width_multiplier": 0.125},
    "nemotron": {"num_key_value_heads": 2},
    "perceiver": {"d_latents": 32, "num_latents": 4, "num_self_attends_per_block": 2},
    "pvt": {"hidden_sizes": _STAGES, "num_attention_heads": [1, 2, 2, 2]},
    "qwen2_vl|qwen2_5_vl|qwen3_vl|qwen3_vl_moe": {"text_config.rope_scaling": _MROPE},
    "qwen2_vl|qwen2_5_vl|qwen3_vl_text|qwen3_vl_moe_text": {"rope_scaling": _MROPE},
    "recurrent_gemma": {"lru_width": 32, "num_hidden_layers": 3},
    "regnet": {"groups_width": 8},
    "sam|sam_hq": _SAM,
    "sam_hq": {"mask_decoder_config.vit_dim": 32},
    "seggpt": {
        "image_size": [64, 32],
        "pretrain_image_size": 32,
        "merge_index": 0,
        "intermediate_hidden_state_indices": [1],
    },
    "siglip|siglip2": {"text_config.projection_size": 32},
    "siglip2": {"vision_config.num_patches": 4},  # MindONE shrinks the positions without antialiasing
    "siglip2_vision_model": {"num_patches": 4},
    "swin2sr": {"num_heads": [2] * 6, "image_size": 16},
    "swinv2": {"num_heads": [2] * 4},
    "rt_detr|rt_detr_v2": {
        "backbone_config.hidden_sizes": [32] * 4,
        "encoder_in_channels": [32] * 3,
        "decoder_in_channels": [32] * 3,
        "num_queries": 4,
    },
    "univnet": {"model_hidden_channels": 4},
    "vilt": {"patch_size": 64},  # it shuffles the patches
    "vjepa2": {"crop_size": 32, "frames_per_clip": 2},
    "xclip": {"vision_config.num_frames": 2},
    "xlnet": {"d_head": 16},
    "xmod": {"default_language": "en_XX"},
    "zamba": {
        "use_mamba_kernels": False,
        "num_hidden_layers": 5,
        "layers_block_type": ["mamba", "mamba", "hybrid", "mamba", "hybrid"],
        "attn_layer_period": 1,
        "attn_layer_offset": 0,
        "attention_hidden_size": 64,
        "attention_head_dim": 32,
    },
}
"""What the caps leave too large, or make inconsistent."""


def normal(*shape: int) -> np.ndarray:
    return np.random.default_rng(shape).normal(size=shape).astype("f")


def tokens(*shape: int) -> np.ndarray:
    return np.random.default_rng(shape).integers(5, 30, shape)


_BOXES = np.sort(tokens(2, 8, 4))
_TEXT = {"input_ids": tokens(1, 8)}
_IMAGE = {"pixel_values": normal(1, 3, 64, 64)}
_PATCHES = {
    "pixel_values": normal(1, 16, 768),
    "pixel_attention_mask": np.ones((1, 16), int),
    "spatial_shapes": np.array([[4, 4]]),
}

INPUTS: dict[str, dict[str, Any]] = {
    "aimv2|idefics3_vision|smolvlm_vision|vilt|bridgetower": _IMAGE,
    "audio-spectrogram-transformer": {"input_values": normal(2, 32, 32)},
    "vilt|bridgetower": {**_TEXT, "attention_mask": np.ones((1, 8), int)},
    "blip_2_qformer": {
        "input_ids": None,
        "attention_mask": None,
        "query_embeds": normal(2, 4, 32),
        "encoder_hidden_states": normal(2, 5, 32),
    },
    "bros|udop": {"bbox": (_BOXES / 30).astype("f")},
    "dac|encodec|mimi": {"input_values": normal(1, 1, 3840)},
    "dia": {"decoder_input_ids": tokens(2, 5, 9)},
    "grounding-dino|mm-grounding-dino": {"pixel_values": normal(2, 3, 64, 64), "input_ids": tokens(2, 8)},
    "idefics": {"pixel_values": normal(2, 1, 3, 64, 64), "image_attention_mask": np.ones((2, 8, 1), int)},
    "imagegpt": {"position_ids": np.arange(8)[None]},
    "kosmos-2": {"input_ids": tokens(1, 70), "image_embeds_position_mask": (np.arange(70)[None] < 64).astype(int)},
    "kyutai_speech_to_text": {"input_ids": tokens(2, 8, 33) % 4},
    "layoutlmv3|lilt": {"bbox": _BOXES},
    # For one image, the gradient of torch's own batch norm is wrong in these.
    "cvt|levit": {"pixel_values": normal(2, 3, 64, 64)},
    "parakeet_ctc|parakeet_encoder|speech_to_text": {"input_features": normal(2, 40, 80)},
    "perceiver": {"inputs": normal(2, 8, 32)},
    "seggpt": dict.fromkeys(["pixel_values", "prompt_pixel_values", "prompt_masks"], normal(1, 3, 32, 32)),
    "siglip2|siglip2_vision_model": _PATCHES,
    "speecht5": {"input_values": normal(2, 6, 32), "decoder_input_values": normal(2, 5, 32)},
    "univnet": {"input_features": normal(1, 6, 100), "noise_sequence": normal(1, 6, 64)},
    "vit_mae": {"noise": normal(1, 16)},
    "vjepa2": {"pixel_values_videos": normal(1, 2, 3, 32, 32)},
    "wav2vec2-bert": {"input_features": normal(2, 20, 160)},
    "xclip": {"pixel_values": normal(1, 2, 3, 64, 64)},
}
"""What differs from the usual inputs. None leaves one out."""


def _rows(table: dict[str, dict[str, Any]], kind: str) -> dict[str, Any]:
    return {key: value for kinds, row in table.items() if kind in kinds.split("|") for key, value in row.items()}


def _shrink(config: transformers.PretrainedConfig) -> None:
    settings = vars(config)
    for name, value in settings.items():
        if isinstance(value, transformers.PretrainedConfig):
            _shrink(value)
        elif type(value) is int and name.endswith(("token_id", "token_index")):
            settings[name] = min(value, VOCABULARY - 1)
        elif type(value) is int:
            settings[name] = min(value, next((cap for names, cap in CAPS.items() if re.fullmatch(names, name)), value))
        elif name in ("layer_types", "attention_layers", "layers_block_type") and value:
            settings[name] = [value[0], value[-1]]
        elif name in ("_out_features", "_out_indices") and config.model_type not in (
            "swin",
            "resnet",
            "rt_detr_resnet",
        ):
            settings[name] = None
        elif name == "depths":
            settings[name] = [1] * len(value)
        elif name == "conv_dim":
            settings[name] = [16] * len(value)


def config(kind: str) -> transformers.PretrainedConfig:
    _shrink(whole := transformers.AutoConfig.for_model(kind))
    settings = whole.to_dict()
    for path, value in _rows(SETTINGS, kind).items():
        parent, _, name = path.rpartition(".")
        (settings[parent] if parent else settings)[name] = value
    tiny = type(whole).from_dict(settings)
    tiny._attn_implementation = "eager"  # this reaches the configs inside it too
    return tiny


def torch_model(kind: str, name: str, folder: Path, **settings: Any) -> Any:
    """Hugging Face's class `name`, with random weights, which are saved in `folder`."""
    torch.manual_seed(0)
    model_class, chosen = getattr(transformers, name), config(kind)
    if model_class.config_class is type(chosen.get_text_config()):
        chosen = chosen.get_text_config()
    for part in (chosen, *(getattr(chosen, key, None) for key in chosen.sub_configs)):
        vars(part or chosen).update({key: value for key, value in settings.items() if hasattr(part, key)})
    model = _mindone.shake(model_class(chosen).float())
    model.save_pretrained(folder, state_dict={_mindone.older_name(k): v for k, v in model.state_dict().items()})
    return model


def inputs(kind: str, model: Any) -> dict[str, Any]:
    settings, takes = model.config, inspect.signature(model.forward).parameters
    vision = getattr(settings, "vision_config", settings)
    size = getattr(vision, "image_size", 64)
    size = (size, size) if isinstance(size, int) else tuple(size)
    frames = [settings.num_frames] if hasattr(settings, "num_frames") else []
    shapes = {"pixel_values": (1, *frames, getattr(vision, "num_channels", 3), *size), "input_values": (2, 2000)}
    if hasattr(settings, "num_mel_bins") and hasattr(settings, "max_source_positions"):
        shapes["input_features"] = (1, settings.num_mel_bins, 2 * settings.max_source_positions)
    wanted = [model.main_input_name] + ["pixel_values"] * ("return_loss" in takes)  # two towers, as in CLIP
    usual = {name: normal(*shapes[name]) for name in wanted if name in shapes and name in takes}
    if "input_ids" in wanted:
        usual |= {"input_ids": tokens(2, 8), "attention_mask": np.array([[1] * 8, [1] * 6 + [0] * 2])}
    found = {name: x for name, x in usual.items() if name in takes} | _rows(INPUTS, kind)
    found = {name: x for name, x in found.items() if x is not None}
    if "decoder_input_ids" in takes:
        found.setdefault("decoder_input_ids", tokens(len(next(iter(found.values()))), 5))
    return found
