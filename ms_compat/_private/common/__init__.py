"""The names under `mindspore.common` that are private, or whose home is in a higher layer here."""

from ms_compat.autodiff import jit

__all__ = ["jit"]
