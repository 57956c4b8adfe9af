"""Workers: order, seeds, errors, and that none hangs or outlives its use."""

import multiprocessing
import os
import random
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import mindspore as ms
import mindspore.dataset as ds
import numpy as np
import pytest
from mindspore.dataset import vision

from tests.dataset.samples import epochs, image_folder, lists, numbers, pixels, rows, write

PATIENCE = 120

pytestmark = pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="workers need a fork")


@pytest.fixture(autouse=True)
def no_hang_and_no_worker_left():
    before = set(multiprocessing.active_children())
    signal.signal(signal.SIGALRM, lambda *_: pytest.fail("The test hangs."))
    signal.alarm(PATIENCE)
    yield
    signal.alarm(0)
    assert set(multiprocessing.active_children()) <= before


class Source:
    def __init__(self, function, size=8):
        self.function, self.size = function, size

    def __getitem__(self, index):
        return self.function(index)

    def __len__(self):
        return self.size


def in_a_source(function, size=8):
    return ds.GeneratorDataset(Source(function, size), "x", shuffle=False, num_parallel_workers=2)


def in_a_map(function, size=8):
    return numbers(size).map(lambda x: function(int(x)), num_parallel_workers=2)


def in_a_batch(function, size=8):
    def mapped(column, info):
        return (np.asarray(function(int(column[0]))),)

    return numbers(size).batch(1, num_parallel_workers=2, per_batch_map=mapped, input_columns=["x"])


everywhere = pytest.mark.parametrize("pipeline", [in_a_source, in_a_map, in_a_batch])


@everywhere
def test_two_workers_run_at_once(pipeline):
    both = multiprocessing.get_context("fork").Barrier(2)

    def meet(index):
        both.wait(PATIENCE)
        return os.getpid()

    assert len({pid for (pid,) in lists(pipeline(meet, 2))} - {os.getpid()}) == 2


@everywhere
def test_a_late_row_keeps_its_place(pipeline):
    overtaken = multiprocessing.get_context("fork").Event()

    def first_comes_last(index):
        overtaken.set() if index else overtaken.wait(PATIENCE)
        return index

    assert epochs(pipeline(first_comes_last, 300), 2) == [list(range(300))] * 2


@everywhere
def test_draws_repeat_under_a_seed_and_differ_by_row_and_epoch(pipeline):
    def draws(seed):
        ds.config.set_seed(seed)
        return np.array(epochs(pipeline(lambda _: np.array([np.random.rand(), random.random()]), 6)))

    first = draws(1)
    assert len(np.unique(first)) == first.size
    assert np.array_equal(first, draws(1))
    assert not np.isin(first, draws(2)).any()


def test_random_transforms_do_not_depend_on_the_number_of_workers():
    def crops(workers):
        source = ds.NumpySlicesDataset(pixels(0, 12, 9, 9, 3))
        return epochs(source.map(vision.RandomCrop(2), num_parallel_workers=workers).shuffle(4).batch(5))

    ds.config.set_seed(3)
    alone = crops(1)
    assert alone[0] != alone[1]
    assert crops(2) == crops(3) == alone


@pytest.mark.parametrize("seed", range(6))
def test_any_pipeline_gives_with_workers_what_it_gives_without(seed):
    steps = [
        lambda d: d.map(lambda x: x * 3 + 1, num_parallel_workers=2),
        lambda d: d.filter(lambda x: x % 5 != 0, num_parallel_workers=2),
        lambda d: d.shuffle(7),
        lambda d: d.repeat(2),
        lambda d: d.skip(3),
        lambda d: d.take(31),
        lambda d: d + numbers(4),
        lambda d: d.batch(2).map(np.sum),
        lambda d: d.zip(numbers(50, "y")).map(np.add, ["x", "y"], "x"),
    ]
    dataset = numbers(60, shuffle=True, num_parallel_workers=2)
    for step in random.Random(seed).sample(steps, 5):
        dataset = step(dataset)
    ds.config.set_seed(seed)
    shared = epochs(dataset)
    ds.config.set_debug_mode(True)
    assert shared == epochs(dataset)
    assert shared[0]


@pytest.mark.parametrize("shared_memory", [True, False])
def test_large_batches_stay_intact_while_the_program_keeps_them(shared_memory):
    ds.config.set_enable_shared_mem(shared_memory)
    batches = rows(in_a_source(lambda i: np.full((200, 200), i, np.float32), 300).batch(2))
    assert [(b["x"][0].min(), b["x"][1].max()) for b in batches] == [(i, i + 1) for i in range(0, 300, 2)]


def large_batches():
    dataset = in_a_source(lambda i: np.full((200, 200), i, np.float32), 200).batch(2, num_parallel_workers=2)
    return (x for (x,) in dataset.create_tuple_iterator(num_epochs=1, output_numpy=True))


@pytest.mark.parametrize("keep", [lambda x: x[0, :1], lambda x: ms.Tensor.from_numpy(x)[0], memoryview])
def test_a_kept_batch_stays_intact_while_others_are_dropped(keep):
    kept = [keep(x) for index, x in enumerate(large_batches()) if index % 10 == 3]
    assert [np.asarray(x).min() for x in kept] == list(range(6, 200, 20))


def test_a_batch_stays_intact_in_a_fork_after_the_program_drops_it():
    fork, batches = multiprocessing.get_context("fork"), large_batches()
    ours, theirs = fork.Pipe()
    held = [next(batches) for _ in range(8)]
    child = fork.Process(target=lambda: theirs.recv() and theirs.send([float(x.min()) for x in held]))
    child.start()
    held.clear()
    ours.send(sum(1 for _ in batches))
    assert ours.recv() == list(range(0, 16, 2))
    child.join()


def test_a_function_sees_what_the_program_changed_before_the_epoch():
    offset = np.zeros((), int)
    iterator = numbers(2).map(lambda x: x + offset, num_parallel_workers=2).create_tuple_iterator(None, 2, True)
    assert list(iterator) == [[0], [1]]
    offset += 10
    assert list(iterator) == [[10], [11]]


def test_a_function_stays_in_the_program_unless_workers_are_asked_for():
    seen = []
    rows(numbers(3, num_parallel_workers=2).map(lambda x: seen.append(int(x)) or x))
    assert seen == [0, 1, 2]


def test_a_worker_can_use_operators():
    ms.ops.ones((400, 400)).matmul(ms.ops.ones((400, 400)))  # start the threads that a fork loses
    assert lists(in_a_source(lambda i: ms.ops.ones((400, 400)).sum() * i, 2)) == [[0], [160000]]


@everywhere
def test_an_error_comes_with_its_row_and_traceback(pipeline):
    def fails_on_five(index):
        return {}["key"] if index == 5 else index

    with pytest.raises(RuntimeError, match=r"(?s)in fails_on_five.*(row|batch) 5: KeyError: 'key'") as held:
        rows(pipeline(fails_on_five))
    assert held.value
    assert not multiprocessing.active_children()


def test_an_error_in_a_generator_passes_the_workers():
    def source():
        yield from range(3)
        raise OSError("gone")

    with pytest.raises(RuntimeError, match="row 3: OSError: gone"):
        rows(ds.GeneratorDataset(source, "x").map(abs, num_parallel_workers=2))


@pytest.mark.parametrize("workers", [1, 2])
def test_an_error_in_a_later_step_names_the_file(workers):
    root = image_folder()
    write(f"{root}/dog/kaputt é.jpg", b"\xff\xd8\xff\xe0 cut")
    with pytest.raises(RuntimeError, match=r"dog/kaputt é\.jpg"):
        rows(ds.ImageFolderDataset(root).shuffle(3).map(vision.Decode(), num_parallel_workers=workers).batch(2))


def test_a_row_that_cannot_be_sent_is_an_error():
    with pytest.raises((RuntimeError, AttributeError), match=r"pickle|local object"):
        rows(in_a_source(lambda i: {"function": lambda: i}))


@pytest.mark.parametrize("death", [lambda: os.kill(os.getpid(), signal.SIGKILL), lambda: os._exit(3)])
def test_the_death_of_a_worker_is_an_error(death):
    with pytest.raises(RuntimeError, match="worker"):
        rows(in_a_source(lambda i: death() if i == 4 else i))


@pytest.mark.parametrize("make", [in_a_source, in_a_map])
def test_dropping_an_iterator_ends_its_workers(make):
    for _ in make(abs).repeat():
        assert len(multiprocessing.active_children()) == 2
        break
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("ending", ["pass", "os.kill(os.getpid(), 9)"])
def test_no_worker_outlives_the_program(ending):
    """The workers are stuck in the user's code, and hold the pipe that `run` reads to its end."""
    program = f"""
        import os, time
        import ms_compat.dataset as ds
        dataset = ds.NumpySlicesDataset([0, 1000, 1000], shuffle=False)
        iterator = iter(dataset.map(lambda x: time.sleep(int(x)) or x, num_parallel_workers=2))
        print(next(iterator)[0], flush=True)
        {ending}
    """
    root, command = Path(ms.__file__).parents[1], [sys.executable, "-c", textwrap.dedent(program)]
    assert subprocess.run(command, cwd=root, stdout=subprocess.PIPE, check=False).stdout.split() == [b"0"]
