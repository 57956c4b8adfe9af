"""Sources in memory, the operations on datasets, and their iterators."""

import mindspore as ms
import mindspore.dataset as ds
import numpy as np

from tests.dataset.samples import epochs, lists, numbers, rows
from tests.oracle.cases import raised, scenario

_TUNES_THE_ENGINE = "The default is that of 2.10, for an argument that has no effect."
SIGNATURES = {
    **{f"dataset.{name}Dataset": _TUNES_THE_ENGINE for name in ("Batch", "Generator", "Map")},
    **{f"dataset.{name}Iterator": _TUNES_THE_ENGINE for name in ("Dict", "Tuple")},
    **{f"dataset.Dataset.create_{name}_iterator": _TUNES_THE_ENGINE for name in ("dict", "tuple")},
    "dataset.Dataset.map": "The releases disagree on the fourth argument, which is told apart by its type.",
}


def triples(count=4):
    a = np.arange(count, dtype=np.int64)
    return ds.NumpySlicesDataset((a, np.stack([a, -a], 1) / 2, a % 2 == 0), ["a", "b", "c"], shuffle=False)


def ragged():
    items = [(np.arange(1, n + 1), np.full((n, 2), n, np.float32)) for n in (3, 1, 5, 2, 6, 4, 2)]
    return ds.GeneratorDataset(items, ["a", "b"], shuffle=False)


def account(dataset):
    return dataset.get_dataset_size(), dataset.get_col_names(), rows(dataset)


@scenario
def kinds_of_source():
    def function():
        yield from ((np.array([i]), i) for i in range(3))

    class Iterable:
        def __iter__(self):
            self.left = 3
            return self

        def __next__(self):
            self.left -= 1
            if self.left < 0:
                raise StopIteration
            return [np.array([self.left]), self.left]

        def __len__(self):
            return 3

    sources = [function, Iterable(), list(function()), zip(np.ones((2, 1)), range(2))]
    found = [ds.GeneratorDataset(source, ["a", "b"], shuffle=False) for source in sources]
    found.append(ds.GeneratorDataset(function, ["a", "b"], num_samples=2))
    return [(len(dataset), epochs(dataset)) for dataset in found]


@scenario
def types_of_column():
    row = (1, 1.5, True, "é", [1, 2], [0.5], np.float16(2), np.uint16(3), ms.Tensor([1.0]), np.zeros((0, 2), np.int8))
    dataset = ds.GeneratorDataset([row, row], [f"c{i}" for i in range(len(row))], shuffle=False)
    numeric = dataset.project([name for name in dataset.get_col_names() if name not in ("c3", "c9")])
    return rows(dataset), list(numeric), list(numeric.batch(2)), dataset.output_shapes(), numeric.output_types()


@scenario(releases=("2.10",))
def a_generator_object_serves_every_epoch():
    return epochs(ds.GeneratorDataset(((np.array(i),) for i in range(3)), "x"))


@scenario
def numpy_slices():
    sources = [[1, 2], [[1.5, 2], [3, 4]], ([1, 2], [[3], [4]]), {"b": [1, 2], "a": ["x", "yy"]}, np.eye(2, dtype=int)]
    return [account(ds.NumpySlicesDataset(data, shuffle=False)) for data in sources]


@scenario
def mapping():
    return [
        account(dataset)
        for dataset in (
            triples().map(lambda a: a + 1),
            triples().map([lambda b: b * 2, lambda b: b.sum()], "b", "sum"),
            triples().map(lambda c, a: (a, c), ["c", "a"]),
            triples().map(lambda b: (b[0], b[1]), "b", ["p", "q"]),
            triples().map(lambda a, c: a * c, ["a", "c"], "product"),
            triples().map([lambda a: (a, 2), lambda a, k: a * k], "a"),
            triples().map(lambda a: [1, 2], "a"),
            triples().map(lambda a: 0.5, "a", num_parallel_workers=2),
            triples().map(lambda b: b + 1, "b", num_parallel_workers=2, python_multiprocessing=True),
        )
    ]


@scenario
def batching():
    def shifted(column, info):
        return ([x + 100 * info.get_batch_num() + 1000 * info.get_epoch_num() for x in column],)

    def both(a, b, info):
        return np.array(a) * 2, [x[:1] for x in b], b

    return [
        account(triples(5).batch(2)),
        account(triples(5).batch(2, drop_remainder=True)),
        account(triples(6).batch(2).batch(2)),
        account(numbers().batch(lambda info: info.get_batch_num() + 1)),
        account(triples().batch(2, per_batch_map=both, input_columns=["a", "b"], output_columns=["p", "q", "r"])),
        epochs(numbers(4).batch(2, per_batch_map=shifted, input_columns=["x"])),
        epochs(numbers(4).batch(2, per_batch_map=shifted, input_columns=["x"], num_parallel_workers=2).repeat(2)),
    ]


@scenario
def padding():
    choices = [{}, {"a": (None, 9), "b": ([4, 3], -1.5)}, {"a": ([2], 0), "b": ([None, 1], 7)}]
    return [account(ragged().padded_batch(3, pad_info=pad_info)) for pad_info in choices]


@scenario
def bucketing():
    to_boundary = {"pad_info": {"a": ([None], 8), "b": ([None, 2], 0)}, "pad_to_bucket_boundary": True}
    return [
        account(ragged().bucket_batch_by_length(["a"], [3, 5], [2, 2, 3])),
        account(ragged().bucket_batch_by_length(["a"], [3, 5], [2, 2, 3], drop_remainder=True)),
        account(ragged().bucket_batch_by_length(["a"], [4, 8], [2, 2, 2], **to_boundary)),
        account(ragged().bucket_batch_by_length(["a", "b"], [7], [3, 2], lambda a, b: len(a) + len(b))),
    ]


@scenario
def choosing_rows():
    found = [
        numbers().skip(3).take(4),
        numbers(3).take(9).skip(0),
        numbers(3).skip(5),
        numbers(3).repeat(2).batch(4),
        numbers(3).batch(2).repeat(2).repeat(2),
        numbers().filter(lambda x: x % 3 == 0),
        triples().filter(lambda c: bool(c), "c", num_parallel_workers=2),
        numbers(2) + numbers(3) + numbers(1),
        numbers(2).concat([numbers(1), numbers(3)]).batch(4),
    ]
    return [(len(dataset), epochs(dataset)) for dataset in found]


@scenario
def choosing_columns():
    return [
        account(triples().project(["c", "a"])),
        account(triples().rename(["c", "a"], ["a", "z"])),
        account(ds.zip((numbers(3), triples()))),
        account(numbers(5).zip(numbers(2, "y"))),
        account(numbers(3).apply(lambda dataset: dataset.batch(2))),
        account(numbers(3).flat_map(lambda x: numbers(int(x) + 1))),
    ]


@scenario
def shuffling():
    ds.config.set_seed(11)
    found = [
        numbers().shuffle(4),
        numbers().shuffle(100).repeat(2),
        numbers().batch(3).shuffle(2),
        numbers(shuffle=None),
    ]
    found += [numbers(shuffle=True).shuffle(3), numbers(shuffle=True).take(3), numbers(shuffle=True).repeat(2).skip(12)]
    found += [numbers().shuffle(4).take(3), numbers().shuffle(4).zip(numbers(3, "y"))]
    return [epochs(dataset, 3) for dataset in found], lists(found[0]), lists(found[0])


@scenario
def the_global_seed_seeds_datasets():
    ms.set_seed(21)
    return ds.config.get_seed(), epochs(numbers(shuffle=True))


@scenario
def splitting():
    ds.config.set_seed(2)
    splits = [
        numbers().split([0.65, 0.35], randomize=False),
        numbers().split([0.33, 0.33, 0.34]),
        numbers().split([7, 3]),
        numbers().map(lambda x: x).split([7, 3]),
    ]
    train, _ = numbers().split([8, 2])
    train.use_sampler(ds.DistributedSampler(2, 1))
    return [[(len(part), epochs(part)) for part in parts] for parts in splits], epochs(train)


@scenario
def padded_shards():
    found = []
    for shard in range(3):
        dataset = numbers(7) + ds.PaddedDataset([{"x": np.array(-1, np.int64)}] * 2)
        dataset.use_sampler(ds.DistributedSampler(3, shard, shuffle=False))
        found.append((len(dataset), epochs(dataset)))
    return found


@scenario
def getters():
    dataset = triples(5).batch(2).repeat(3)
    counts = dataset.get_batch_size(), dataset.get_repeat_count(), dataset.num_classes(), dataset.get_class_indexing()
    flags = [(d.is_shuffled(), d.is_sharded()) for d in (dataset, numbers(shuffle=True, num_shards=2, shard_id=0))]
    return counts, flags, dataset.output_shapes(), dataset.output_types(), ragged().output_shapes(estimate=True)


@scenario
def iterators():
    spent = numbers(2).create_tuple_iterator(num_epochs=1)
    endless = triples(2).create_dict_iterator()
    return [
        list(spent),
        raised(next, spent),
        [list(endless) for _ in range(3)],
        list(triples(2).create_tuple_iterator(["c", "a"], output_numpy=True)),
        next(iter(triples().batch(2))),
    ]


@scenario(releases=("2.10",))
def dict_columns():
    def dicts():
        return ds.GeneratorDataset([({"n": i, "v": np.ones(2) * i}, i) for i in range(4)], ["d", "i"], shuffle=False)

    return rows(dicts().batch(2)), list(dicts().map(lambda d: d["v"], "d"))


@scenario(releases=("2.10",))
def resuming():
    ds.config.set_seed(4)
    dataset = numbers(6, shuffle=True).batch(2)
    dataset.set_init_step(4)
    iterator = dataset.create_tuple_iterator(num_epochs=3, output_numpy=True)
    return [list(iterator) for _ in range(2)]


@scenario(releases=("2.10",))
def batch_sampler():
    options = {"batch_sampler": [[3, 1], [0]], "shuffle": None}
    return rows(numbers(**options)), rows(numbers(collate_fn=lambda column: np.array(column) * 2, **options))


@scenario
def bad_rows_are_left_out():
    def picky(x):
        return x if x % 3 else 1 // 0

    ds.config.set_error_samples_mode(ds.config.ErrorSamplesMode.SKIP)
    try:
        return lists(numbers().map(picky, num_parallel_workers=1))
    finally:
        ds.config.set_error_samples_mode(ds.config.ErrorSamplesMode.RETURN)


@scenario
def map_callbacks():
    seen = {"begin": [], "epoch_begin": [], "step_begin": [], "epoch_end": []}

    def noting(name):
        return lambda _, at: seen[name].append((at.cur_epoch_num, at.cur_step_num_in_epoch, at.cur_step_num))

    callback = type("Noting", (ds.DSCallback,), {f"ds_{name}": noting(name) for name in seen})(step_size=2)
    return epochs(numbers(3).map(lambda x: x, num_parallel_workers=1, callbacks=callback)), seen


@scenario
def training_steers_a_pipeline():
    class Scale(ds.WaitedDSCallback):
        factor = 1

        def sync_step_begin(self, train_run_context, ds_run_context):
            self.factor = 10 * train_run_context.original_args().cur_step_num

    class Identity(ms.nn.Cell):
        def construct(self, x):
            return x

    scale, seen = Scale(step_size=2), []
    dataset = numbers(4).map(lambda x: x + scale.factor, num_parallel_workers=1, callbacks=scale).batch(2)
    note = ms.train.LambdaCallback(on_train_step_end=lambda run: seen.append(run.original_args().net_outputs))
    ms.Model(Identity()).train(2, dataset, [note, scale], dataset_sink_mode=False)
    return seen


@scenario
def sync_update():
    offsets, seen = [0], []
    dataset = numbers(6).sync_wait("next", callback=offsets.append).map(lambda x: x + offsets[-1]).batch(2)
    for (batch,) in dataset.create_tuple_iterator(num_epochs=1, output_numpy=True):
        seen.append(batch.tolist())
        dataset.sync_update("next", data=100 * len(seen))
    return seen


@scenario
def refused_arguments():
    calls = [
        lambda: ds.GeneratorDataset(3, "x"),
        lambda: ds.GeneratorDataset([1]),
        lambda: ds.GeneratorDataset([1], ["x", "x"]),
        lambda: ds.GeneratorDataset(lambda: iter([1]), "x", num_shards=2, shard_id=0),
        lambda: numbers(num_shards=2),
        lambda: numbers(num_parallel_workers=0),
        lambda: numbers(shuffle=1),
        lambda: ds.NumpySlicesDataset([]),
        lambda: ds.NumpySlicesDataset(([1], [1, 2])),
        lambda: ds.NumpySlicesDataset([1], ["a", "b"]),
        lambda: numbers().map(3),
        lambda: numbers().map(abs, 3),
        lambda: numbers().batch(0),
        lambda: numbers().batch(2.0),
        lambda: numbers().batch(2, drop_remainder=1),
        lambda: numbers().batch(2, input_columns=["x"]),
        lambda: numbers().shuffle(1),
        lambda: numbers().repeat(0),
        lambda: numbers().take(0),
        lambda: numbers().skip(-1),
        lambda: numbers().split([0.5, 0.6]),
        lambda: numbers().split([5, 6]),
        lambda: numbers().rename("x", ["a", "b"]),
        lambda: numbers().zip([numbers()]),
        lambda: ds.zip((numbers(),)),
        lambda: numbers().concat(3),
        lambda: numbers().bucket_batch_by_length(["x"], [3, 2], [1, 1, 1]),
        lambda: numbers().sync_update("none"),
        lambda: ds.config.set_seed(-1),
        lambda: ds.config.set_prefetch_size(0),
        lambda: ds.config.set_enable_shared_mem(1),
    ]
    return list(map(raised, calls))


@scenario
def refused_rows():
    makers = [
        lambda: numbers().map(lambda x: 1 // 0),
        lambda: numbers().map(lambda x: (x, x)),
        lambda: numbers().map(lambda x: None),
        lambda: numbers().map(abs, "y"),
        lambda: numbers().project("y"),
        lambda: numbers().zip(numbers()),
        lambda: numbers() + numbers(name="y"),
        lambda: ragged().batch(2),
        lambda: ds.GeneratorDataset([(1, 2)], "x"),
        lambda: ds.GeneratorDataset([(1,)], "x", [ms.float32]),
    ]
    return [raised(lambda make=make: rows(make())) for make in makers]


@scenario
def settings():
    config, found = ds.config, []
    choices = {"prefetch_size": 3, "num_parallel_workers": 1, "enable_shared_mem": False, "numa_enable": False}
    choices.update(callback_timeout=5, enable_watchdog=False, auto_num_workers=True, monitor_sampling_interval=9)
    for name, value in choices.items():
        getattr(config, f"set_{name}")(value)
        found.append(getattr(config, f"get_{name}")())
    config.set_seed(9)
    return found, config.get_seed(), np.random.rand()
