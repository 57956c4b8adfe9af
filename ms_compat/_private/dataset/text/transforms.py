"""`mindspore.dataset.text.transforms`."""

from ms_compat.dataset.text import NormalizeForm

__all__ = ["DE_C_INTER_NORMALIZE_FORM"]

DE_C_INTER_NORMALIZE_FORM = {form: form for form in NormalizeForm}
"""The data engine's value for each form, which here is the form itself."""
