"""`mindspore.ops.operations.nn_ops`."""

from ms_compat.mint.auto_generate import CLASSES

__all__ = ["IncreFlashAttention", "PromptFlashAttention"]

IncreFlashAttention = CLASSES["IncreFlashAttention"]
PromptFlashAttention = CLASSES["PromptFlashAttention"]
