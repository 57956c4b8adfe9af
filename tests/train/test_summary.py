"""Summaries, read back with TensorBoard's own reader."""

import errno
import io
import json
import logging
import os
import signal
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image
from tensorboard.backend.event_processing.event_accumulator import STORE_EVERYTHING_SIZE_GUIDANCE, EventAccumulator
from tensorboard.util.tensor_util import make_ndarray

import ms_compat as ms
from ms_compat import Parameter, SummaryRecord, Tensor, nn, ops
from ms_compat._core import summaries
from ms_compat.formats import events
from tests.cli.test_run import python, run

scalar = ops.ScalarSummary()


def read(folder="run"):
    return EventAccumulator(folder, STORE_EVERYTHING_SIZE_GUIDANCE).Reload()


def points(tag, folder="run"):
    return [(event.step, event.value) for event in read(folder).Scalars(tag)]


def written(kind, tag, value, **options):
    with SummaryRecord("run", **options) as record:
        record.add_value(kind, tag, value)
        record.record(1)
    return read()


def test_steps_may_repeat_and_fall_and_values_may_be_anything():
    values = [Tensor(1.5), Tensor([[2]]), Tensor(0.25, ms.bfloat16), Tensor(True), Tensor(np.inf), Tensor(np.nan)]
    steps = [5, 5, 3, -1, 2**40, 7]
    with SummaryRecord("run") as record:
        for step, value in zip(steps, values, strict=True):
            scalar("损失 / a", value)
            record.record(step)
    assert_array_equal(points("损失 / a"), list(zip(steps, [1.5, 2, 0.25, 1, np.inf, np.nan], strict=True)))
    assert record.log_dir == str(Path("run").resolve())


@pytest.mark.parametrize("mode", [ms.GRAPH_MODE, ms.PYNATIVE_MODE])
def test_a_value_is_captured_when_the_operator_runs(mode):
    ms.set_context(mode=mode)
    w = Parameter(2.0, "w")

    @ms.jit
    def loss(x):
        scalar("w", w * 0)  # the later value of one name wins
        scalar("w", w)
        return ms.recompute(lambda: scalar("y", w * x) or (w * x).exp())

    gradients = ms.grad(loss, None, [w])(Tensor(0.5))
    assert not any(ms.to_torch(entry[2]).requires_grad for entry in summaries.SUMMARY_TENSOR_CACHE)
    assert len(summaries.SUMMARY_TENSOR_CACHE) == 3
    nn.SGD([w])(gradients)
    with SummaryRecord("run") as record:
        record.record(1)
    assert points("w") + points("y") == [(1, 2), (1, 1)]


def test_inside_vmap_all_items_are_captured():
    ms.vmap(ms.grad(lambda x: ops.HistogramSummary()("x", x * 2) or x))(Tensor([[1.0], [2.0]]))
    assert summaries.SUMMARY_TENSOR_CACHE[0][2].tolist() == [[2], [4]]


def test_modes_filters_and_duplicates():
    with SummaryRecord("run") as record:
        record.set_mode("eval")
        scalar("waits", Tensor(1.0))
        for value in (2.0, 3.0):
            record.add_value("scalar", "twice", Tensor(value))
        record.add_value("histogram", "filtered", ops.ones(2))
        record.record(1, plugin_filter=lambda kind: kind == "scalar")
        record.set_mode("train")
        scalar("bad", ops.ones(2))
        with pytest.raises(ValueError, match=r"'bad' must have one element, but got Float32\[2\]"):
            record.record(2)
    assert (points("twice"), points("waits"), read().Tags()["histograms"]) == ([(1, 2), (1, 3)], [(2, 1)], [])


def test_pending_values_stay_bounded(monkeypatch):
    monkeypatch.setattr(summaries, "_MAX_ENTRIES", 100)
    for count in range(3000):
        scalar(f"tag {count}", Tensor(count))
    assert len(summaries.SUMMARY_TENSOR_CACHE) < 700
    assert summaries.SUMMARY_TENSOR_CACHE[-1][1] == "tag 2999"


@pytest.mark.parametrize(("count", "buckets"), [(4, 2), (10, 3), (55, 6), (5000, 90)])
def test_histograms(count, buckets):
    array = np.random.randn(count)
    (event,) = written("histogram", "h", Tensor(np.r_[array, np.nan, np.inf])).Histograms("h")
    counts, edges = np.histogram(array, buckets)
    found = event.histogram_value
    assert (event.step, found.num, found.min, found.max, found.bucket) == (
        1,
        count,
        array.min(),
        array.max(),
        list(counts),
    )
    np.testing.assert_allclose([found.sum, *found.bucket_limit], [array.sum(), *edges[1:]])


@pytest.mark.parametrize(
    ("array", "count"),
    [
        (np.zeros(0), 0),
        (np.full(2, np.nan), 0),
        (np.full(3, 7, np.uint8), 3),
        (np.array([-1e308, 1e308]), 2),
        (np.ones(2, "e"), 2),
    ],
)
@pytest.mark.filterwarnings("ignore:overflow:RuntimeWarning:tensorboard")
def test_odd_histograms(array, count):
    found = written("histogram", "h", Tensor(array)).Histograms("h")[0].histogram_value
    assert found.num == sum(found.bucket) == count
    assert np.isfinite(found.bucket_limit).all()


@pytest.mark.parametrize(
    ("array", "expected"),
    [(np.array([3, 200], np.uint8), [3, 200]), (np.array([np.nan, 0.5, np.inf, 0]), [0, 127, 127, 0])],
)
def test_bytes_stay_and_values_that_are_not_finite_are_clipped(array, expected):
    (event,) = written("image", "i", Tensor(array.reshape(1, 1, 1, -1))).Images("i")
    assert np.array(Image.open(io.BytesIO(event.encoded_image_string)))[0, :, 0].tolist() == expected


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int64", "uint64", "float16", "float64", "complex64"])
@pytest.mark.parametrize("shape", [(2, 3), (0, 2)])
def test_tensors_read_back_exactly(dtype, shape):
    if dtype == "uint64" and 0 in shape:
        pytest.skip("TensorBoard's make_ndarray cannot read an empty uint64 tensor")
    array = (np.random.rand(*shape) * 200).astype(dtype)
    reader = written("tensor", "t", Tensor(array))
    exact = make_ndarray(reader.Tensors("t/tensor")[0].tensor_proto)
    assert (exact.dtype, exact.shape, exact.tolist()) == (array.dtype, shape, array.tolist())
    assert (
        f"shape={list(shape)} dtype={dtype}" in reader.Tensors("t/text_summary")[0].tensor_proto.string_val[0].decode()
    )


def test_one_tag_for_two_kinds():
    with SummaryRecord("run") as record:
        record.add_value("histogram", "x", ops.ones(2))
        record.add_value("scalar", "x", Tensor(1))
        record.record(1)
    assert (read().Tags()["scalars"], read().Tags()["histograms"]) == (["x"], ["x/histogram"])


@pytest.mark.parametrize("tag", ["../../escape", "/absolute", "长" * 300])
def test_a_tag_never_chooses_a_path(tag):
    written("tensor", tag, Tensor([1, 2]), export_options={"tensor_format": "npy"})
    (path,) = Path().rglob("*.npy")
    assert path.match("run/export_*/tensor/*_1.npy")
    assert np.load(path).tolist() == [1, 2]


def test_the_graph_follows_the_data_through_the_cells():
    net = nn.SequentialCell(nn.Dense(2, 2), nn.SequentialCell(nn.ReLU()))
    with SummaryRecord("run", "events", "_MS", 4, net):
        ms.grad(net, None, net.trainable_params())(ops.ones((1, 2)))
    inputs = {node.name: list(node.input) for node in read().Graph().node}
    assert inputs["SequentialCell/0/linear"] == ["input", "SequentialCell/0/weight", "SequentialCell/0/bias"]
    assert inputs["SequentialCell/1/0/relu"] == ["SequentialCell/0/linear"]


def test_the_graph_of_a_network_that_never_ran():
    SummaryRecord("run", "events", "_MS", nn.SequentialCell(nn.PReLU())).close()
    assert [node.name for node in read().Graph().node] == ["SequentialCell/0/w", "SequentialCell/0/PReLU"]


def test_the_size_limit(capsys):
    with SummaryRecord("run", max_file_size=300) as record:
        for step in range(20):
            scalar("a", Tensor(step))
            assert record.record(step)
    assert 250 < next(Path("run").iterdir()).stat().st_size <= 300
    assert points("a")[:2] == [(0, 0), (1, 1)]
    assert capsys.readouterr().err.count("max_file_size") == 1


def test_a_folder_that_cannot_be_written():
    Path("file").touch()
    with pytest.raises(OSError, match=r"cannot write summaries.*file.run"):
        SummaryRecord("file/run")
    SummaryRecord("run").close()


@pytest.mark.parametrize("raise_exception", [False, True])
def test_a_full_disk_tears_nothing(monkeypatch, capsys, raise_exception):
    class Filling(io.FileIO):
        is_full = False

        def write(self, data):
            if self.is_full:
                super().write(data[:5])
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(data)

    monkeypatch.setattr(events.io, "FileIO", Filling)
    errors = []
    with SummaryRecord("run", raise_exception=raise_exception) as record:
        for step in range(3):
            Filling.is_full = step == 1
            scalar("a", Tensor(step))
            try:
                record.record(step)
            except RuntimeError as error:
                errors.append(str(error))
    assert "No space left" in ("".join(errors) if raise_exception else capsys.readouterr().err)
    assert (len(errors), points("a")) == (raise_exception, [(0, 0), (2, 2)])


def test_a_killed_process_leaves_all_it_flushed():
    result = python(
        "-c",
        "import os, ms_compat as ms\n"
        "record = ms.SummaryRecord('run')\n"
        "for step in range(50): record.add_value('scalar', 'a', ms.Tensor(step)); record.record(step)\n"
        "record.flush(); os.kill(os.getpid(), 9)",
    )
    assert result.returncode == -signal.SIGKILL
    assert points("a") == [(step, step) for step in range(50)]


def test_logdir_collects_a_step_for_each_update():
    Path("train.py").write_text(
        "import os, mindspore as ms\n"
        "os.chdir('..')\n"
        "w = ms.Parameter(4.0, 'w'); optimizer = ms.nn.SGD([w], 1.0)\n"
        "for _ in range(3): ms.ops.ScalarSummary()('w', w); optimizer([ms.Tensor(1.0)])\n"
        "ms.ops.ScalarSummary()('w', w)\n"
    )
    result = run("--api", "2.10", "--logdir", "run", "train.py")
    assert (result.returncode, result.stderr) == (0, "")
    assert points("w") == [(1, 4), (2, 3), (3, 2), (4, 1)]


def test_the_profiler_names_cells():
    net = nn.SequentialCell(nn.Dense(2, 2), nn.ReLU())
    profiler = ms.Profiler(output_path="out", start_profile=False, aicore_metrics=1)
    profiler.start()
    net(ops.ones((1, 2)))
    profiler.analyse()
    (path,) = Path("out/profiler").iterdir()
    names = {event["name"] for event in json.loads(path.read_text())["traceEvents"]}
    assert {"SequentialCell", "SequentialCell.0 (Dense)", "SequentialCell.1 (ReLU)", "aten::relu"} <= names
    with pytest.raises(TypeError, match="'schedule'"):
        ms.Profiler(schedule=3)


def test_logging(monkeypatch, capsys):
    for name, value in {"GLOG_v": "1", "GLOG_logtostderr": "0", "GLOG_log_dir": "logs"}.items():
        monkeypatch.setenv(name, value)
    logger = logging.Logger("probe")
    assert ms.log._configure(logger)["GLOG_v"] == "1"
    logger.debug("hidden"), logger.info("quiet"), logger.warning("loud %d", 3)
    logger.handlers[1].close()
    lines = Path(f"logs/rank_0/logs/mindspore.log.{os.getpid()}").read_text().splitlines()
    assert [(line.split()[0], line.split("] ")[-1]) for line in lines] == [("[INFO]", "quiet"), ("[WARNING]", "loud 3")]
    assert capsys.readouterr().err == f"{lines[1]}\n"
    assert f"[{__file__}:" in lines[1]
