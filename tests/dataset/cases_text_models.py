"""The text transforms that read a trained model: jieba, SentencePiece and vectors for words."""

from pathlib import Path

import numpy as np
from mindspore.dataset import GeneratorDataset, text

from tests.dataset._transform_rows import calls, rows

CHARACTERS = "山水天地人大小日月风"
VECTORS = "the 0.5 -1 2e-1\nOf 1 2 3\n, 4 5 6\n词 7 8 9\nthe 0 0 1\n"
GRAMS = "2gram-#BEGIN#a 1 2\n2gram-ab 3 5\n3gram-ab#END# -1 4\n4gram-#BEGIN#ab#END# 9 9\n"
TOKENS = ("'the'", "['Of']", "['THE', 'of', 'Of', '词', ',', 'no']", "[['the', 'Of'], ['x', ',']]")


def written(name, content):
    Path(name).write_bytes(content.encode())
    return name


def drawn(seed, count, lengths, characters):
    draws = np.random.RandomState(seed)
    return ["".join(draws.choice(list(characters), draws.randint(*lengths))) for _ in range(count)]


def jieba(mode, offsets=False, words=None):
    """A random dictionary and a random model, in which only the states that can follow each other do."""
    draws = np.random.RandomState(0)
    known = sorted({*drawn(1, 40, (1, 4), CHARACTERS), "T恤"})
    possible = ((0, 3), (1, 2), (0, 3), (1, 2), (0, 3))
    model = [" ".join(f"{-draws.rand() if i in row else -3.14e100}" for i in range(4)) for row in possible]
    model += [",".join(f"{c}:{-5 * draws.rand()}" for c in CHARACTERS[:-1]) for _ in range(4)]
    tokenizer = text.JiebaTokenizer(
        written("hmm.txt", "#start\n" + "\n".join(model) + "\n"),
        written("words.txt", "".join(f"{word} {draws.randint(1, 999)} n\n" for word in known)),
        getattr(text.JiebaMode, mode),
        offsets,
    )
    if words:
        tokenizer.add_dict(words if isinstance(words, dict) else written("user.txt", words))
    return tokenizer


def corpus():
    words, draws = drawn(2, 12, (2, 7), "abcde"), np.random.RandomState(3)
    return [" ".join(draws.choice(words, 6)) for _ in range(40)]


def pieces(kind, size, out="STRING", source="file", **params):
    settings = size, 0.9995, getattr(text.SentencePieceModel, kind), {"num_threads": "1", **params}
    if source == "dataset":
        data = GeneratorDataset([(line,) for line in corpus()], ["line"], shuffle=False)
        model = text.SentencePieceVocab.from_dataset(data, ["line"], *settings)
    else:
        model = text.SentencePieceVocab.from_file([written("corpus.txt", "\n".join(corpus()))], *settings)
    if source == "saved":
        text.SentencePieceVocab.save_model(model, ".", "m.model")
        model = "./m.model"
    return text.SentencePieceTokenizer(model, getattr(text.SPieceTokenizerOutType, out))


def vectors(content=VECTORS, *args, kind="Vectors", name="v.txt"):
    return getattr(text, kind).from_file(written(name, content), *args)


SENTENCES = [
    *map(repr, drawn(4, 5, (15, 25), CHARACTERS)),
    "'山水 T恤\\uff0c大v2.5x 3.14小。雨雪人!\\n'",
]
ADDED = ("words={'天地人': 900, '雨雪': None, '日月风': 1}", "words='天地人 900\\n\\n  雨雪\\n'")

TABLE = [
    *rows(
        "JiebaTokenizer",
        calls(calls("jieba", "'MIX'", "'MP'", "'HMM'", "'MIX', True"), *SENTENCES),
        ["jieba('MIX')('')"],
        calls([f"jieba('MP', {words})" for words in ADDED], "'山天地人雨雪日月风'"),
        bad=[
            *calls("text.JiebaTokenizer", "None, 'a'", "'absent', 'absent'", "1, 2"),
            *("jieba('MP').add_word('a', -1)", "jieba('MP').add_dict(3)", "jieba('MP')(['a', 'b'])"),
        ],
        jieba=jieba,
    ),
    *rows(
        "SentencePiece",
        calls(
            calls(
                "pieces",
                *("'CHAR', 9", "'WORD', 10, 'INT'", "'WORD', 10, source='dataset'", "'WORD', 10, 'INT', 'saved'"),
                "'CHAR', 10, 'INT', user_defined_symbols='x'",
            ),
            "corpus()[0] + ' xa'",
        ),
        # With room for every word or for none, the pieces do not depend on how a version of the trainer breaks ties.
        ["pieces('BPE', 99, hard_vocab_limit='false')(corpus()[0])", "pieces('UNIGRAM', 9)(corpus()[0])"],
        bad=[
            *("pieces('UNIGRAM', 5000)", "pieces('BPE', 30)(['a', 'b'])", "text.SentencePieceTokenizer('m', 0)"),
            "text.SentencePieceTokenizer('absent', text.SPieceTokenizerOutType.INT)('a')",
        ],
        pieces=pieces,
        corpus=corpus,
    ),
    *rows(
        "ToVectors",
        calls(calls("text.ToVectors", "vectors()", "vectors(), [1, 2, 3.5], True", "vectors(VECTORS, 2)"), *TOKENS),
        calls(
            calls(
                "text.ToVectors",
                "vectors('5 3\\n' + VECTORS, 2, kind='FastText', name='v.vec')",
                "vectors(kind='GloVe', name='glove.6B.3d.txt')",
            ),
            TOKENS[2],
        ),
        calls(
            [f"text.ToVectors(vectors(GRAMS, kind='CharNGram'), {options})" for options in ("", "[7, 7], True")],
            "['ab', 'Ab', 'abab', 'x']",
        ),
        bad=[
            *calls("vectors", "''", "'a 1 2\\nb 1 2 3'", "VECTORS, -1"),
            *("text.Vectors.from_file('absent')", "text.ToVectors({})", "text.ToVectors(vectors(), [1])('a')"),
        ],
        vectors=vectors,
        VECTORS=VECTORS,
        GRAMS=GRAMS,
    ),
]
