"""Compare models and pipelines of `mindone.diffusers` with Hugging Face's on torch.

Both get a tiny config and the same random weights. Compared: a model's output and each weight's gradient, and the
image that Stable Diffusion makes under each scheduler.
"""

from __future__ import annotations

import functools
import json
from pathlib import Path
from typing import Any

import _mindone
import _mindone_tiny as tiny
import diffusers
import mindone.diffusers
import mindspore as ms
import numpy as np
import torch
import transformers
from _mindone_tiny import normal
from mindone.diffusers.models.modeling_utils import _get_pt2ms_mappings

TOLERANCE = 1e-3
HALF_TOLERANCE = 1e-2
IMAGE_TOLERANCE = 1e-4
SCHEDULERS = (
    "DDIMScheduler",
    "DEISMultistepScheduler",
    "DPMSolverMultistepScheduler",
    "EulerDiscreteScheduler",
    "HeunDiscreteScheduler",
    "PNDMScheduler",
    "UniPCMultistepScheduler",
)


def blocks(down: str, up: str = "") -> dict[str, Any]:
    return {"down_block_types": down.split()} | ({"up_block_types": up.split()} if up else {})


SMALL = {"block_out_channels": (16, 32), "layers_per_block": 1, "norm_num_groups": 8}
CROSS = SMALL | {"cross_attention_dim": 16}
UNET = CROSS | blocks("CrossAttnDownBlock2D DownBlock2D", "UpBlock2D CrossAttnUpBlock2D")
VAE = SMALL | blocks("DownEncoderBlock2D " * 2, "UpDecoderBlock2D " * 2)
HEADS = {"num_attention_heads": 2, "attention_head_dim": 16, "in_channels": 4}
LAYERS = HEADS | {"num_layers": 2}
COGVIEW = LAYERS | {"out_channels": 4, "text_embed_dim": 16, "time_embed_dim": 8, "condition_dim": 4, "sample_size": 8}
VIDEO_VAE = {"latent_channels": 4, "block_out_channels": (8, 8, 8, 8), "layers_per_block": 1, "norm_num_groups": 2}

STEP = {"timestep": np.array([10, 500])}
TEXT = STEP | {"encoder_hidden_states": normal(2, 5, 16)}
MASK = np.array([[1] * 5, [1] * 3 + [0] * 2])
MASKED = TEXT | {"encoder_attention_mask": MASK}
POOLED = {"pooled_projections": normal(2, 8)}
SIZES = dict.fromkeys(["original_size", "target_size", "crop_coords"], np.full((2, 2), 16, "f"))
LATENT, CLIP, FRAMES = normal(2, 4, 8, 8), normal(2, 4, 3, 8, 8), normal(2, 3, 4, 8, 8)
IMAGE, VIDEO = {"sample": normal(2, 3, 16, 16)}, {"sample": normal(1, 3, 5, 16, 16)}

MODELS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "AsymmetricAutoencoderKL": (
        blocks("DownEncoderBlock2D " * 2, "UpDecoderBlock2D " * 2)
        | {"down_block_out_channels": (32, 64), "up_block_out_channels": (32, 64)},
        IMAGE | {"mask": (normal(2, 1, 16, 16) > 0).astype("f")},
    ),
    "AuraFlowTransformer2DModel": (
        HEADS | {"sample_size": 8, "num_mmdit_layers": 1, "num_single_dit_layers": 1, "pos_embed_max_size": 16}
        | {"joint_attention_dim": 16, "caption_projection_dim": 32},
        TEXT | {"hidden_states": LATENT},
    ),
    "AutoencoderDC": (
        {"latent_channels": 4, "attention_head_dim": 4}
        | {f"{side}_{name}": value for side in ("encoder", "decoder") for name, value in {
            "block_types": ("ResBlock", "EfficientViTBlock"), "block_out_channels": (8, 8),
            "layers_per_block": (1, 1), "qkv_multiscales": ((), (5,))}.items()},
        IMAGE,
    ),
    "AutoencoderKL": (VAE, IMAGE),
    "AutoencoderKLCogVideoX": (VIDEO_VAE, VIDEO),
    "AutoencoderKLHunyuanVideo": (VIDEO_VAE, VIDEO),
    "AutoencoderKLTemporalDecoder": (
        blocks("DownEncoderBlock2D " * 2) | {"block_out_channels": (32, 32), "layers_per_block": 2},
        IMAGE | {"num_frames": 2},
    ),
    "AutoencoderKLWan": ({"base_dim": 4, "dim_mult": [1, 1, 1, 1], "num_res_blocks": 1}, VIDEO),
    "AutoencoderTiny": (
        {"encoder_block_out_channels": (8, 8), "decoder_block_out_channels": (8, 8)}
        | {"num_encoder_blocks": (1, 1), "num_decoder_blocks": (1, 1)},
        IMAGE,
    ),
    "CogVideoXTransformer3DModel": (
        LAYERS | {"out_channels": 4, "time_embed_dim": 8, "text_embed_dim": 16, "max_text_seq_length": 5}
        | {"sample_width": 8, "sample_height": 8, "sample_frames": 9},
        TEXT | {"hidden_states": FRAMES},
    ),
    "CogView3PlusTransformer2DModel": (COGVIEW, TEXT | SIZES | {"hidden_states": LATENT}),
    "CogView4Transformer2DModel": (COGVIEW, TEXT | SIZES | {"hidden_states": LATENT}),
    "ControlNetModel": (
        CROSS | blocks("CrossAttnDownBlock2D DownBlock2D") | {"conditioning_embedding_out_channels": (8, 16)},
        TEXT | {"sample": LATENT, "controlnet_cond": normal(2, 3, 16, 16)},
    ),
    "DiTTransformer2DModel": (
        LAYERS | {"sample_size": 8}, STEP | {"hidden_states": LATENT, "class_labels": np.array([1, 7])}
    ),
    "FluxTransformer2DModel": (
        LAYERS | {"num_single_layers": 1, "joint_attention_dim": 16, "pooled_projection_dim": 8}
        | {"axes_dims_rope": (4, 4, 8)},
        TEXT | POOLED | {"hidden_states": normal(2, 6, 4), "img_ids": normal(6, 3), "txt_ids": normal(5, 3)}
        | {"timestep": np.array([0.1, 0.5], "f")},
    ),
    "HunyuanVideoTransformer3DModel": (
        LAYERS | {"out_channels": 4, "num_single_layers": 1, "text_embed_dim": 16, "pooled_projection_dim": 8}
        | {"rope_axes_dim": (4, 4, 8)},
        MASKED | POOLED | {"hidden_states": CLIP, "guidance": np.array([3, 4], "f")},
    ),
    "Kandinsky3UNet": (
        {"time_embedding_dim": 8, "groups": 2, "attention_head_dim": 4, "layers_per_block": 2}
        | {"block_out_channels": (32, 64), "cross_attention_dim": 8, "encoder_hid_dim": 16},
        MASKED | {"sample": LATENT},
    ),
    "LatteTransformer3DModel": (
        LAYERS | {"out_channels": 8, "sample_size": 8, "patch_size": 2, "video_length": 3, "caption_channels": 16}
        | {"cross_attention_dim": 32, "norm_type": "ada_norm_single", "num_embeds_ada_norm": 1000},
        TEXT | {"hidden_states": CLIP},
    ),
    "LTXVideoTransformer3DModel": (
        LAYERS | {"out_channels": 4, "cross_attention_dim": 32, "caption_channels": 16},
        MASKED | {"hidden_states": normal(2, 8, 4), "num_frames": 2, "height": 2, "width": 2},
    ),
    "MochiTransformer3DModel": (
        LAYERS | {"pooled_projection_dim": 16, "text_embed_dim": 16, "time_embed_dim": 8},
        TEXT | {"hidden_states": CLIP, "encoder_attention_mask": MASK.astype(bool)},
    ),
    "PixArtTransformer2DModel": (
        LAYERS | {"sample_size": 8, "cross_attention_dim": 32, "caption_channels": 16},
        MASKED | {"hidden_states": LATENT},
    ),
    "PriorTransformer": (
        {"num_attention_heads": 2, "attention_head_dim": 8, "num_layers": 2, "embedding_dim": 16, "num_embeddings": 5},
        TEXT | {"hidden_states": normal(2, 16), "proj_embedding": -normal(2, 16), "attention_mask": MASK.astype(bool)},
    ),
    "QwenImageTransformer2DModel": (
        LAYERS | {"in_channels": 16, "out_channels": 4, "joint_attention_dim": 16, "axes_dims_rope": (8, 4, 4)},
        TEXT | {"hidden_states": normal(2, 4, 16), "encoder_hidden_states_mask": MASK}
        | {"img_shapes": [(1, 2, 2)] * 2, "txt_seq_lens": [5, 3], "timestep": np.array([0.1, 0.5], "f")},
    ),
    "SanaTransformer2DModel": (
        LAYERS | {"out_channels": 4, "num_cross_attention_heads": 2, "cross_attention_head_dim": 16, "sample_size": 8}
        | {"cross_attention_dim": 32, "caption_channels": 16},
        MASKED | {"hidden_states": LATENT},
    ),
    "SD3Transformer2DModel": (
        LAYERS | {"out_channels": 4, "sample_size": 8, "joint_attention_dim": 16, "caption_projection_dim": 32}
        | {"pooled_projection_dim": 8, "pos_embed_max_size": 8, "qk_norm": "rms_norm"},
        TEXT | POOLED | {"hidden_states": LATENT},
    ),
    "T2IAdapter": ({"channels": [8, 16], "downscale_factor": 2}, {"x": IMAGE["sample"]}),
    "UNet1DModel": ({"extra_in_channels": 16}, STEP | {"sample": normal(2, 2, 32)}),
    "UNet2DConditionModel": (UNET, TEXT | {"sample": LATENT}),
    "UNet2DModel": (SMALL | blocks("DownBlock2D AttnDownBlock2D", "AttnUpBlock2D UpBlock2D"), STEP | IMAGE),
    "UNet3DConditionModel": (
        CROSS | blocks("CrossAttnDownBlock3D DownBlock3D", "UpBlock3D CrossAttnUpBlock3D") | {"attention_head_dim": 8},
        TEXT | {"sample": CLIP},
    ),
    "UNetMotionModel": (
        CROSS | blocks("CrossAttnDownBlockMotion DownBlockMotion", "UpBlockMotion CrossAttnUpBlockMotion"),
        STEP | {"sample": CLIP, "encoder_hidden_states": normal(6, 5, 16)},
    ),
    "UNetSpatioTemporalConditionModel": (
        blocks(
            "CrossAttnDownBlockSpatioTemporal DownBlockSpatioTemporal",
            "UpBlockSpatioTemporal CrossAttnUpBlockSpatioTemporal",
        )
        | {"in_channels": 4, "block_out_channels": (32, 64), "layers_per_block": 1, "cross_attention_dim": 16}
        | {"num_attention_heads": 2, "addition_time_embed_dim": 8, "projection_class_embeddings_input_dim": 24},
        STEP | {"sample": FRAMES, "encoder_hidden_states": normal(2, 1, 16), "added_time_ids": normal(2, 3)},
    ),
    "VQModel": (VAE, IMAGE),
    "WanTransformer3DModel": (
        LAYERS | {"out_channels": 4, "text_dim": 16, "freq_dim": 16, "ffn_dim": 32, "rope_max_seq_len": 8}
        | {"attention_head_dim": 12},  # Hugging Face splits the rotary embedding wrongly for 16
        TEXT | {"hidden_states": CLIP},
    ),
}  # fmt: skip
"""The config and the inputs of each class."""

IN_FLOAT16 = "Flux LTXVideo Mochi QwenImage Wan"
"""MindONE casts the operands of these models' attention to float16."""

MINDONES_BUGS = {"AutoencoderKLWan": "it gives FlashAttentionScore no scale, so the scores are not scaled"}
WRONG_GRADIENTS = {"QwenImageTransformer2DModel": "MindONE applies the rotary embedding under `_no_grad`"}


def last(output: Any) -> Any:
    """The first output. If that holds one tensor for each level, the last of them."""
    first = output[0] if isinstance(output, tuple | dict) else output
    return first[-1] if isinstance(first, tuple | list) else first


def compare_model(name: str) -> str:
    settings, inputs = MODELS[name]
    with _mindone.on_torch():
        torch.manual_seed(0)
        theirs = _mindone.shake(getattr(diffusers, name)(**settings))
        theirs.save_pretrained(".")
        expected = last(theirs(**_mindone.as_tensors(inputs, torch.tensor)))
        expected_gradients = _mindone.torch_gradients(theirs, expected)

    # On any other target, MindONE joins the axes of batch and head in all but the mask, which then does not fit.
    if is_masked := any("attention_mask" in key for key in inputs):
        ms.set_device("Ascend")
    tolerance = HALF_TOLERANCE if is_masked or name.startswith(tuple(IN_FLOAT16.split())) else TOLERANCE
    ours = getattr(mindone.diffusers, name).from_pretrained(".")
    found, gradients = _mindone.mindspore_run(ours, lambda: last(ours(**_mindone.as_tensors(inputs, ms.tensor))))
    output = _mindone.agree("output", found, expected.detach().numpy(), tolerance)
    if name in WRONG_GRADIENTS:
        return f"{output}; no gradients, since {WRONG_GRADIENTS[name]}"
    return f"{output}, {_mindone.gradients_agree(gradients, expected_gradients, _get_pt2ms_mappings(ours), tolerance)}"


def save_stable_diffusion(scheduler: str) -> Any:
    torch.manual_seed(0)
    letters = [letter + end for letter in "abcdefghijklmnopqrstuvwxyz" for end in ("", "</w>")]
    words = ["<|startoftext|>", *letters, "<|endoftext|>"]
    Path("vocab.json").write_text(json.dumps({word: i for i, word in enumerate(words)}))
    Path("merges.txt").write_text("#version: 0.2\n")
    text = tiny.config("clip").text_config
    text.update({"hidden_size": 16, "bos_token_id": 0, "eos_token_id": len(words) - 1})
    pipeline = diffusers.StableDiffusionPipeline(
        vae=_mindone.shake(diffusers.AutoencoderKL(**VAE)),
        text_encoder=_mindone.shake(transformers.CLIPTextModel(text)),
        tokenizer=transformers.CLIPTokenizer("vocab.json", "merges.txt", model_max_length=24),
        unet=_mindone.shake(diffusers.UNet2DConditionModel(**UNET, sample_size=8)),
        scheduler=getattr(diffusers, scheduler)(beta_start=0.00085, beta_end=0.012, beta_schedule="scaled_linear"),
        safety_checker=None,
        feature_extractor=None,
        requires_safety_checker=False,
    )
    pipeline.save_pretrained("pipeline")
    return pipeline


def compare_pipeline(scheduler: str) -> str:
    """From the prompt to the image, with guidance. The two draw other noise, so both are given the first latents."""
    request = {"prompt": "a red cat", "latents": LATENT[:1], "num_inference_steps": 6, "output_type": "np"}
    with _mindone.on_torch():
        expected = save_stable_diffusion(scheduler)(**_mindone.as_tensors(request, torch.tensor))[0]
    ours = mindone.diffusers.StableDiffusionPipeline.from_pretrained("pipeline")
    assert type(ours.scheduler).__name__ == scheduler
    return _mindone.agree("image", ours(**_mindone.as_tensors(request, ms.tensor))[0], expected, IMAGE_TOLERANCE)


if __name__ == "__main__":
    cases = {name: functools.partial(compare_model, name) for name in MODELS}
    cases |= {name: functools.partial(compare_pipeline, name) for name in SCHEDULERS}
    _mindone.sweep(__doc__, cases, MINDONES_BUGS)
