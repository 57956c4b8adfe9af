"""Vocabularies and tokenizers."""

from pathlib import Path

from mindspore.dataset import GeneratorDataset, text

from tests.dataset._transform_rows import calls, rows

PIECES = "[UNK] [CLS] [unused1] the The un ##believ ##able @@able cafe café , ! 床 前 a b [ ] cls ss 1 ##2 fi"
SENTENCES = [
    repr(sentence)
    for sentence in (
        "The unbelievable, café!",
        "床前 a\tb  [unused1] xyz [CLS]",
        "ß ﬁ \uff112 a\u200bb “a” a\u3000b a\u0301",
        "unable",
        "",
    )
]
BERT_OPTIONS = (
    *("", "lower_case=True", "keep_whitespace=True", "unknown_token=''", "suffix_indicator='@@'"),
    *("preserve_unused_token=False", "preserve_unused_token=False, lower_case=True", "max_bytes_per_token=5"),
    *(f"normalization_form=text.NormalizeForm.{form}" for form in ("NFC", "NFKC", "NFD")),
)


def from_file(content, *args, **kwargs):
    Path("词.txt").write_bytes(content.encode())
    return sorted(text.Vocab.from_file("词.txt", *args, **kwargs).vocab().items())


def from_dataset(*args, **kwargs):
    data = GeneratorDataset([("c b c 床", "x"), ("a c b d", "a")], ["line", "tag"], shuffle=False)
    data = data.map(text.WhitespaceTokenizer(), "line")
    return sorted(text.Vocab.from_dataset(data, *args, **kwargs).vocab().items())


def vocab():
    return text.Vocab.from_list(PIECES.split())


TABLE = [
    *rows(
        "Vocab",
        [
            f"sorted(text.Vocab.{call}.vocab().items())"
            for call in (
                *calls("from_list", "['b', '床']", "['b'], ['<s>']", "['b'], ['<s>'], False"),
                "from_dict({'a': 4})",
            )
        ],
        calls("from_file", r"'b\n床\nc d'", r"'b,1\nc,2\n', ','", r"'b\nc\nd\n', '', 2, ['<s>']", r"'b\n\nc\n'"),
        calls("from_file", r"'b\n', special_tokens=['<s>'], special_first=False"),
        calls(
            "from_dataset",
            "",
            "'line'",
            "['line'], (2, None)",
            "'line', (None, 2), 3",
            "'tag', None, 1, ['<s>'], False",
        ),
        calls("vocab().tokens_to_ids", "'the'", "['the', 'none']", "['a']"),
        calls("vocab().ids_to_tokens", "3", "[3, 99]"),
        bad=[
            *calls("from_dataset", "'line', (3, 1)", "top_k=0", "'line', (9, 9)", "special_tokens=['a']"),
            *calls("text.Vocab.from_list", "['a', 'a']", "[1]", "['a'], ['a']", "'ab'"),
            *["text.Vocab.from_dict({'a': -1})", "text.Vocab.from_file('none')", r"from_file('a\na\n')"],
        ],
        from_file=from_file,
        from_dataset=from_dataset,
        vocab=vocab,
    ),
    *rows(
        "Lookup",
        calls(
            ["text.Lookup(vocab())", "text.Lookup(vocab(), data_type=ms.int64)"], "'the'", "np.array([['a'], ['床']])"
        ),
        calls("text.Lookup(vocab(), '[UNK]')", "['a', 'none']"),
        ["mapped([text.BertTokenizer(vocab()), text.Lookup(vocab()), T.PadEnd([6], 0)], 'the unable')"],
        bad=[
            "text.Lookup(vocab())('none')",
            "text.Lookup(vocab(), 'none')('a')",
            "text.Lookup(vocab())(1)",
            "text.Lookup({})",
        ],
        vocab=vocab,
    ),
    *rows(
        "tokenizers",
        calls([f"text.BertTokenizer(vocab(), {options})" for options in BERT_OPTIONS], *SENTENCES),
        calls("text.BertTokenizer(vocab(), with_offsets=True)", *SENTENCES[:2]),
        calls([f"text.BasicTokenizer({options})" for options in ("", "True, True", "with_offsets=True")], *SENTENCES),
        calls(["text.WhitespaceTokenizer()", "text.WhitespaceTokenizer(True)"], *SENTENCES, "' a '"),
        calls(
            [f"text.WordpieceTokenizer(vocab(), {options})" for options in ("", "'@@', 7, '?', True")],
            "'unable'",
            "['the', 'unable', 'xyz']",
        ),
        calls("text.PythonTokenizer(str.split)", "np.array('a 床')", "np.array(['a b', 'c d'])", "np.array(b'a b')"),
        calls(["text.UnicodeCharTokenizer()", "text.UnicodeCharTokenizer(True)"], "'a 床é'", "''"),
        bad=["text.BertTokenizer(['a'])", *calls("text.UnicodeCharTokenizer()", "['a', 'b']", "1")],
        vocab=vocab,
    ),
    *rows(
        "TruncateSequencePair",
        calls(
            [f"text.TruncateSequencePair({length})" for length in (2, 5, 6, 20)],
            *("np.arange(6), np.arange(2)", "np.arange(2), np.arange(6)", "np.arange(4), np.arange(4)"),
        ),
        bad=["text.TruncateSequencePair(3)(np.arange(4))"],
    ),
    *rows(
        "to_str and to_bytes",
        ["text.to_bytes(np.array(['床', 'a']))", "text.to_str(np.array(['床'.encode('gbk')]), 'gbk')"],
        bad=["text.to_str(b'a')", "text.to_bytes('a')"],
    ),
]
