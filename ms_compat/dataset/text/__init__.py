"""Vocabularies and the tokenizers that real projects use."""

from ms_compat.dataset.text._tokenizers import BertTokenizer as BertTokenizer
from ms_compat.dataset.text._tokenizers import NormalizeForm as NormalizeForm
from ms_compat.dataset.text._tokenizers import TruncateSequencePair as TruncateSequencePair
from ms_compat.dataset.text._tokenizers import UnicodeCharTokenizer as UnicodeCharTokenizer
from ms_compat.dataset.text._vocab import Lookup as Lookup
from ms_compat.dataset.text._vocab import Vocab as Vocab
from ms_compat.dataset.text._vocab import to_bytes as to_bytes
from ms_compat.dataset.text._vocab import to_str as to_str
