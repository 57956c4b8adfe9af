"""The sources over MindRecord and TFRecord files, and `save`."""

import io
import json

import mindspore as ms
import mindspore.dataset as ds
import numpy as np
from mindspore.mindrecord import FileReader
from PIL import Image

from tests.dataset import samples
from tests.dataset.samples import epochs, new_folder
from tests.mindrecord.samples import row, write, write_tfrecord
from tests.oracle.cases import raised, scenario


def rows(dataset):
    """A recording cannot hold bytes, so those are spelled out."""
    found = samples.rows(dataset)
    return [{name: repr(x) if x.dtype.kind == "S" else x for name, x in item.items()} for item in found]


def records(count=10, shards=1):
    return write(str(new_folder() / "data"), map(row, range(count)), shards=shards)


def orders(path, **options):
    dataset = ds.MindDataset(path, ["i"], **options)
    return len(dataset), epochs(dataset, 3)


def read(make):
    return raised(lambda: rows(make()))


@scenario
def every_type_of_field():
    whole = ds.MindDataset(records(2), shuffle=False)
    chosen = ds.MindDataset(records(2), ["name", "tokens", "i"], shuffle=False)
    return whole.get_col_names(), rows(whole), chosen.get_col_names(), rows(chosen), whole.num_classes()


@scenario
def record_shuffles():
    ds.config.set_seed(5)
    path, modes = records(12, shards=3), [None, False, ds.Shuffle.GLOBAL, ds.Shuffle.FILES, ds.Shuffle.INFILE]
    files = [path[:-1] + "2", path]
    return [orders(path, shuffle=mode) for mode in modes], orders(files, shuffle=False), orders(records(101))


@scenario
def record_shards():
    ds.config.set_seed(5)
    one, three = records(), records(12, shards=3)
    return (
        [orders(one, shuffle=shuffle, num_shards=3, shard_id=i) for shuffle in (False, True) for i in range(3)],
        [orders(three, shuffle=mode, num_shards=2, shard_id=1) for mode in (ds.Shuffle.FILES, ds.Shuffle.INFILE)],
        orders(one, shuffle=False, num_shards=3, shard_id=1, num_samples=2),
    )


@scenario
def record_samplers():
    ds.config.set_seed(5)
    path = records()
    samplers = [ds.SequentialSampler(3, 4), ds.RandomSampler(), ds.SubsetSampler([3, 1])]
    samplers += [ds.SubsetRandomSampler([3, 1, 7, 9]), ds.DistributedSampler(3, 1, False)]
    parts = [ds.MindDataset(path, ["i"], shuffle=False).split([7, 3], randomize) for randomize in (False, True)]
    return (
        [orders(path, sampler=sampler) for sampler in samplers],
        [[epochs(part, 1) for part in pair] for pair in parts],
        [len(rows(ds.MindDataset(path, num_samples=count))) for count in (4, 40)],
        orders(path, num_samples=4, shuffle=False),
    )


@scenario(releases=("2.0",))
def rows_of_each_class():
    dataset = ds.MindDataset(records(), ["label"], sampler=ds.PKSampler(2))
    return len(dataset), sorted(epochs(dataset, 1)[0])


@scenario
def padded_records():
    ds.config.set_seed(5)
    path, padding = records(), {"padded_sample": {"i": -1}, "num_padded": 2, "num_shards": 3}
    sample = {"score": 1, "name": "x", "image": b"ab", "mask": np.ones(6, np.int32)}
    return (
        [orders(path, shuffle=shuffle, shard_id=i, **padding) for shuffle in (False, True) for i in range(3)],
        rows(ds.MindDataset(path, list(sample), shuffle=False, padded_sample=sample, num_padded=1))[-1],
    )


@scenario
def images_in_records_decode():
    pixels, file = np.arange(36, dtype=np.uint8).reshape(3, 4, 3), io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    path = write("images", [{"data": file.getvalue()}] * 2, {"data": {"type": "bytes"}})
    return [rows(ds.MindDataset(path).map(decode).batch(2)) for decode in ([ds.vision.Decode()], decoded_by_pillow())]


def decoded_by_pillow():
    return [ds.vision.Decode(to_pil=True), ds.vision.ToTensor()]


@scenario
def bad_record_sources():
    path, sample = records(), {"i": -1}
    choices = [{"columns_list": ["absent"]}, {"columns_list": "i"}, {"padded_sample": sample, "num_padded": 1}]
    choices += [{"columns_list": ["i"], **extra} for extra in ({"padded_sample": sample}, {"num_padded": 1})]
    choices += [{"columns_list": ["i", "name"], "padded_sample": sample, "num_padded": 1}]
    choices += [{"columns_list": ["i"], "padded_sample": sample, "num_padded": -1}]
    choices += [{"columns_list": ["i"], "padded_sample": sample, "num_padded": 1, "num_shards": 3, "shard_id": 0}]
    return raised(ds.MindDataset, "absent"), [read(lambda c=c: ds.MindDataset(path, **c)) for c in choices]


def saved(dataset):
    path = str(new_folder() / "saved")
    dataset.save(path)
    reader = FileReader(path)
    return reader.schema(), rows(ds.MindDataset(path, shuffle=False))


def saved_types(types):
    columns = {f"{kind}/{len(shape)}": np.full(shape, 3, kind) for kind in types for shape in ((2,), (2, 3), (2, 1, 2))}
    return saved(ds.NumpySlicesDataset(columns, shuffle=False))


@scenario
def saving():
    ragged = ds.GeneratorDataset([(np.arange(n), np.array("é" * n)) for n in (2, 3)], ["a", "b"], shuffle=False)
    return saved_types(["int8", "uint8", "uint16", "int32", "uint32", "int64", "float32", "float64"]), saved(ragged)


@scenario(releases=("2.10",))
def saving_newer_types():
    return saved_types(["bool", "float16", "uint64"]), saved(ds.NumpySlicesDataset({"a": np.array([b"xy"])}))


@scenario
def bad_saves():
    dataset = ds.NumpySlicesDataset({"a": np.arange(4)}, shuffle=False)
    dataset.save("two", 2)
    calls = [("two", 2), ("a", 0), ("a", 1001), ("a", "1"), (1,), ("a", 1, "tfrecord")]
    texts = ds.NumpySlicesDataset({"a": [["x", "y"]]})
    return len(ds.MindDataset("two0")), [raised(dataset.save, *call) for call in calls], raised(texts.save, "b")


def examples(numbers=range(2), name="a.tf", compression=None):
    features = {"v": [1, 2, 3, 300], "f": [0.5, 1.5], "b": [b"abc"], "bs": [b"a", b"bcd"]}
    return write_tfrecord(name, [{"i": [i], **features} for i in numbers], compression)


def schema(**columns):
    result = ds.Schema()
    for name, (kind, shape) in columns.items():
        result.add_column(name, kind, shape)
    return result


def schema_file(content):
    path = new_folder() / "schema.json"
    path.write_text(json.dumps(content))
    return str(path)


def account(*arguments, **options):
    dataset = ds.TFRecordDataset(*arguments, shuffle=False, **options)
    return len(dataset), dataset.get_col_names(), rows(dataset)


@scenario
def examples_with_no_schema():
    return account(examples()), account(examples(), columns_list=["v", "b"], num_samples=1)


@scenario
def examples_with_a_schema():
    path = examples()
    schemas = [
        schema(v=("int8", [2, 2]), i=("int32", None), b=("string", []), bs=("string", [-1]), f=("float32", [2])),
        schema(v=(ms.uint16, [-1, 2]), i=("int32", []), b=("uint8", [-1]), bs=("uint8", [-1])),
        schema(bs=("uint8", None)),
    ]
    return [account(path, item) for item in schemas], account(path, schemas[0], ["i", "v"])


@scenario
def schemas_in_files():
    columns = {"v": {"type": "int64", "rank": 1, "shape": [4]}, "i": {"type": "int32", "rank": 0}}
    columns["f"] = {"type": "float32", "rank": 1}
    path, content = examples(range(5)), {"datasetType": "TF", "numRows": 3, "columns": columns}
    parsed, built = ds.Schema(), schema(v=("int64", [4]), i=(ms.int32, None))
    parsed.from_json(content)
    return (
        [account(path, schema_file(content), num_samples=count) for count in (None, 4)],
        [account(path, schema_file({**content, "numRows": count}))[0] for count in (0, 30)],
        [parsed.to_json(), built.to_json(), ds.Schema.get_num_rows(schema_file(content))],
    )


@scenario
def example_orders():
    ds.config.set_seed(5)
    files = [examples(range(20, 22), "c.tf"), examples(range(5), "a.tf"), examples(range(10, 13), "b.tf")]
    choices = [{"shuffle": False}, {"shuffle": False, "num_parallel_workers": 2}, {}, {"shuffle": ds.Shuffle.FILES}]
    for equal, count, index in ((False, 2, 0), (False, 2, 1), (True, 2, 1), (True, 4, 3)):
        choices.append({"shuffle": False, "num_shards": count, "shard_id": index, "shard_equal_rows": equal})
    datasets = [ds.TFRecordDataset(files, None, ["i"], **{"num_parallel_workers": 1, **item}) for item in choices]
    return [(len(dataset), epochs(dataset)) for dataset in datasets]


@scenario
def compressed_examples():
    return [account(examples(range(3), kind, kind), None, ["i"], compression_type=kind) for kind in ("GZIP", "ZLIB")]


@scenario
def bad_examples():
    path = examples()
    schemas = [schema(v=("int64", [3])), schema(b=("int32", [-1])), schema(absent=("int32", [1]))]
    return (
        [raised(account, path, item) for item in schemas],
        raised(account, path, schemas[0], ["i"]),
        raised(account, path, num_shards=2, shard_id=0),
        raised(account, path, compression_type="zip"),
        raised(account, examples(name="z", compression="GZIP")),
        [raised(schema, a=column) for column in (("int", None), ("int32", (1,)))],
        [raised(ds.Schema, name) for name in ("absent", schema_file({"numRows": 2}))],
    )


@scenario
def random_rows():
    dataset = ds.RandomDataset(3, schema(v=("int8", [2, 2]), i=("float32", None)))
    return len(rows(dataset)), dataset.get_col_names(), dataset.output_shapes(), list(map(str, dataset.output_types()))
