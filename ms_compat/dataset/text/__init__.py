"""Vocabularies and tokenizers."""

from ms_compat.dataset.text._base import TextTensorOperation as TextTensorOperation
from ms_compat.dataset.text._base import to_bytes as to_bytes
from ms_compat.dataset.text._base import to_str as to_str
from ms_compat.dataset.text._sequences import AddToken as AddToken
from ms_compat.dataset.text._sequences import Ngram as Ngram
from ms_compat.dataset.text._sequences import SlidingWindow as SlidingWindow
from ms_compat.dataset.text._sequences import Truncate as Truncate
from ms_compat.dataset.text._sequences import TruncateSequencePair as TruncateSequencePair
from ms_compat.dataset.text._tokenizers import BasicTokenizer as BasicTokenizer
from ms_compat.dataset.text._tokenizers import BertTokenizer as BertTokenizer
from ms_compat.dataset.text._tokenizers import NormalizeForm as NormalizeForm
from ms_compat.dataset.text._tokenizers import PythonTokenizer as PythonTokenizer
from ms_compat.dataset.text._tokenizers import UnicodeCharTokenizer as UnicodeCharTokenizer
from ms_compat.dataset.text._tokenizers import WhitespaceTokenizer as WhitespaceTokenizer
from ms_compat.dataset.text._tokenizers import WordpieceTokenizer as WordpieceTokenizer
from ms_compat.dataset.text._vocab import Lookup as Lookup
from ms_compat.dataset.text._vocab import Vocab as Vocab
from ms_compat.dataset.transforms._base import Implementation as Implementation
