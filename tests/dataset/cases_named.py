"""The named data sets, on tiny files in their published layouts."""

import mindspore.dataset as ds
import numpy as np

from tests.dataset.layouts import LAYOUTS, made
from tests.dataset.samples import epochs, rows
from tests.oracle.cases import raised, scenario


def brief(value):
    """Large arrays are told by a sum that depends on the order of their elements."""
    if value.size <= 32:
        return value
    return value.shape, str(value.dtype), int(value.ravel().astype(np.int64) @ np.arange(value.size))


def read(name, *variants, inside="", sizes=True):
    """The columns, rows and size of a data set, for each dict of arguments."""
    root, found = made(LAYOUTS[name]()), []
    for options in variants or [{}]:
        options = {key: value.format(root) if isinstance(value, str) else value for key, value in options.items()}
        dataset = getattr(ds, f"{name}Dataset")(root + inside, shuffle=False, **options)
        content = [[brief(value) for value in row.values()] for row in rows(dataset)]
        found.append((name, dataset.get_col_names(), content, sizes and len(dataset)))
    return found


DECODE = {"decode": True}


@scenario
def fake_images():
    ds.config.set_seed(3)
    small = ds.FakeImageDataset(3, (4, 5, 3), 7, 11, shuffle=False)
    large = rows(ds.FakeImageDataset(1, (64, 64, 3)))[0]["image"]
    order = epochs(ds.FakeImageDataset(6, (1, 1, 1), 1000), column=1)
    return rows(small), brief(large), order, raised(ds.FakeImageDataset, 0), raised(ds.FakeImageDataset, 1, (2, 2))


@scenario
def classified_images():
    return [
        read("Caltech101", DECODE, {**DECODE, "target_type": "all"}),
        read("Caltech256", DECODE),
        read("Flowers102", DECODE, {**DECODE, "task": "Segmentation", "usage": "valid"}),
        read("Food101", DECODE),
        read("LFW", DECODE, {**DECODE, "task": "pairs", "usage": "10fold"}),
        read("LSUN", DECODE, {**DECODE, "usage": "train", "classes": ["tower"]}),
        read("Omniglot", DECODE, {**DECODE, "background": False}),
        read("Places365", DECODE, {**DECODE, "usage": "val", "small": False}),
        read("RenderedSST2", DECODE, {**DECODE, "usage": "val"}),
        read("SUN397", DECODE),
    ]


@scenario
def annotated_images():
    return [
        read("Cityscapes", DECODE, {**DECODE, "quality_mode": "coarse", "task": "polygon"}),
        read("DIV2K", {**DECODE, "usage": "all"}, {**DECODE, "scale": 8}, {**DECODE, "downgrade": "mild", "scale": 4}),
        read("Flickr", {**DECODE, "annotation_file": "{}/captions"}),
        read("KITTI", DECODE, {**DECODE, "usage": "test"}),
        read("SB", DECODE, {**DECODE, "task": "Segmentation", "usage": "val"}),
        read("SBU", DECODE),
        read("WIDERFace", DECODE, {**DECODE, "usage": "test"}),
    ]


@scenario
def small_images():
    return [
        read("PhotoTour", {"name": "liberty"}, {"name": "liberty", "usage": "test"}),
        read("Semeion"),
        read("STL10", {}, {"usage": "train+unlabeled"}),
        read("SVHN", {"usage": "train"}),
        read("USPS", {}, {"usage": "test"}),
    ]


@scenario
def texts():
    plain = "AGNews AmazonReview DBpedia SogouNews YahooAnswers YelpReview PennTreebank WikiText IMDB SQuAD IWSLT2016"
    tasks = ["AFQMC", "TNEWS", "IFLYTEK", "CMNLI", "WSC", "CSL"]
    return [
        *[read(name, {}, {"usage": "train"}) for name in [*plain.split(), "IWSLT2017"]],
        *[read(name, sizes=False) for name in ("CoNLL2000", "UDPOS", "EnWik9")],  # MindSpore counts their lines
        read("Multi30k", {}, {"usage": "valid", "language_pair": ["de", "en"]}),
        read("SST2", {}, {"usage": "test"}),
        read("CLUE", *[{"task": task, "usage": x} for task in tasks for x in ("eval", "test")], inside="/rows.json"),
    ]


@scenario
def sounds():
    talk = rows(ds.TedliumDataset(made(LAYOUTS["Tedlium"]()), "release3"))[0]
    return [
        *[read(name) for name in ("CMUArctic", "LibriTTS", "LJSpeech", "YesNo")],
        read("GTZAN", {}, {"usage": "train"}, {"usage": "test"}),
        read("SpeechCommands", {}, {"usage": "train"}, {"usage": "valid"}),
        {**talk, "waveform": talk["waveform"].shape},  # MindSpore's samples are all zeros
    ]


@scenario
def orders_and_faults():
    ds.config.set_seed(5)
    reviews, news = made(LAYOUTS["IMDB"]()), made(LAYOUTS["AGNews"]())
    return (
        epochs(ds.IMDBDataset(reviews)),
        epochs(ds.AGNewsDataset(news)),
        epochs(ds.AGNewsDataset(news, shuffle=False, num_shards=2, shard_id=1)),
        ds.Caltech256Dataset(made(LAYOUTS["Caltech256"]())).num_classes(),
        raised(ds.IMDBDataset, reviews, "valid"),
        raised(ds.IMDBDataset, reviews + "/nowhere"),
        raised(ds.DIV2KDataset, reviews, downgrade="wild"),
        raised(ds.Multi30kDataset, reviews, language_pair=["en", "fr"]),
        raised(lambda: rows(ds.SUN397Dataset(reviews))),
    )
