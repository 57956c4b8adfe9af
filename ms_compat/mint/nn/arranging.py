"""The `mint.nn` layers that rearrange a tensor."""

from ms_compat.nn.layer.arranging import PixelShuffle

__all__ = ["PixelShuffle"]
