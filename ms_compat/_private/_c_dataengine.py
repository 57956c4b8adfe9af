"""`mindspore._c_dataengine`: the built-in transforms that a library's own transforms return from `parse`."""

from ms_compat._core import dtypes
from ms_compat.dataset.text import BasicTokenizer as BasicTokenizerOperation
from ms_compat.dataset.text import Lookup, Vocab

__all__ = ["BasicTokenizerOperation", "LookupOperation", "Vocab"]


def LookupOperation(vocab: Vocab, unknown_token: str | None, data_type: str) -> Lookup:
    return Lookup(vocab, unknown_token, dtypes.from_numpy_dtype(data_type))
