"""Transforms of strings and of rows of tokens, and the tokenizers that go by Unicode's properties."""

import numpy as np
from mindspore.dataset import text

from tests.dataset._transform_rows import calls, rows

ROWS = dict(words=np.array(["to", "be", "或", "not"]), batch=np.array([["a", "b", "c"], ["d", "e", "ff"]]))
MIXED = ["'Straße ǅ Ⅷ ﬁ İ ẛ̣ ΐ Σς a\\u00adb Ａ ㎒ é e\\u0301'", "['Ab', '']", "[['Ab'], ['ſ']]"]  # noqa: RUF001
SENTENCES = ["'Go 1.5km,\\t北京ひらカナ  Привет! e\\u0301'", "' a  b '", "'  '", "''"]
DUMP = [
    "'<text>In 1905, [[Annus|the Year]] began.</text>'",
    "'In 1905, [[Annus|the Year]] {{cite}} &quot;began&quot; &amp; É<br/>x'",
    *map(repr, ["  Two  words ", "!!!", "#REDIRECT [[Other]]", "a\nb \n\n c", "a <b> c <d> e", "a <b\nc> d\n.e"]),
]


class Shortening(text.transforms.TextTensorOperation):
    def parse(self):
        return text.Truncate(2).parse()


TABLE = [
    *rows(
        "AddToken",
        calls(["text.AddToken('<s>')", "text.AddToken('</s>', False)"], "words", "batch", "['a']"),
        bad=[*calls("text.AddToken", "1", "'a', 1"), *calls("text.AddToken('a')", "[1, 2]", "'b'", "batch[None]")],
        **ROWS,
    ),
    *rows(
        "Truncate",
        calls(["text.Truncate(2)", "text.Truncate(9)"], "words", "batch", "np.arange(5.0)", "[[1, 2, 3]]"),
        ["Shortening()(words)", "mapped([Shortening()], batch)"],
        bad=[*calls("text.Truncate", "0", "1.5"), *calls("text.Truncate(1)", "'b'", "batch[None]")],
        Shortening=Shortening,
        **ROWS,
    ),
    *rows(
        "SlidingWindow",
        calls(calls("text.SlidingWindow", "1", "3", "2, -1", "7"), "words", "np.arange(5)"),
        bad=[
            *calls("text.SlidingWindow", "0", "2, 0.5"),
            "text.SlidingWindow(2, 1)(words)",
            "text.SlidingWindow(2)(batch)",
        ],
        **ROWS,
    ),
    *rows(
        "Ngram",
        calls(
            calls(
                "text.Ngram", "2", "[1, 3]", "[6, 2]", "3, ('<', 1)", "[2, 3], ('<', 5), ('>', 2), '-'", "5, ('_', 1)"
            ),
            "words",
            "['']",
        ),
        bad=[*calls("text.Ngram", "0", "[]", "2, ('a', -1)", "2, ['a', 1]", "2, separator=1"), "text.Ngram(2)(batch)"],
        **ROWS,
    ),
    *rows(
        "ToNumber",
        calls(calls("text.ToNumber", "ms.int8", "ms.uint16", "ms.int64"), "['1', ' 27', '+3x', '4.9']", "'7'"),
        calls(calls("text.ToNumber", "ms.float16", "ms.float32", "ms.float64"), "[['1.5', '-2e3'], ['.25kg', '7']]"),
        ["text.ToNumber(ms.uint64)(['18446744073709551615'])", "text.ToNumber(ms.float64)(['nan', '1e300'])"],
        bad=[
            *calls("text.ToNumber", "ms.string", "ms.bool_", "int"),
            *calls("text.ToNumber(ms.int8)", "['128']", "['x']", "['']", "[1]"),
            *("text.ToNumber(ms.uint8)(['-1'])", "text.ToNumber(ms.float32)(['1e39'])"),
        ],
    ),
    *rows("CaseFold", calls("text.CaseFold()", *MIXED), bad=["text.CaseFold()([1])"]),
    *rows(
        "NormalizeUTF8",
        calls([f"text.NormalizeUTF8(text.NormalizeForm({form}))" for form in range(5)], *MIXED[:2]),
        bad=["text.NormalizeUTF8('NFC')"],
    ),
    *rows(
        "RegexReplace",
        calls(
            calls(
                "text.RegexReplace",
                *(r"r'\s+', '_'", r"r'\s+', '_', False", r"r'\p{Han}', ' $0 '", r"r'(\d)\.(\d)', r'$2\$\\$10'"),
                *(r"r'(?<x>\p{Lu})', r'${x}\u00e9\n'", r"r'[\p{L}&&[^a-z]]|(z)', '$1'", "'^|$', '|'", "'(?i)GO', ''"),
            ),
            *SENTENCES[:2],
        ),
        bad=[*calls(calls("text.RegexReplace", "'(', ''", "'a', '$1'", "'a', '$'"), "'a'"), "text.RegexReplace(1, '')"],
        **ROWS,
    ),
    *rows("FilterWikipediaXML", calls("text.FilterWikipediaXML()", *DUMP), bad=["text.FilterWikipediaXML()([1])"]),
    *rows(
        "RegexTokenizer",
        calls(
            calls(
                "text.RegexTokenizer", r"r'\s+'", r"r'\s+', r'\s', True", r"r'(\p{Han})|\p{P}', r'\p{Han}', True", "''"
            ),
            *SENTENCES,
        ),
        bad=[*calls("text.RegexTokenizer", "None", "1", "'a', 1"), "text.RegexTokenizer(' ')(words)"],
        **ROWS,
    ),
    *rows(
        "UnicodeScriptTokenizer",
        calls(calls("text.UnicodeScriptTokenizer", "", "True", "with_offsets=True"), *SENTENCES),
        bad=["text.UnicodeScriptTokenizer(1)", "text.UnicodeScriptTokenizer()(words)"],
        **ROWS,
    ),
]
