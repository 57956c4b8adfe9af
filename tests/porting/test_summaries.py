"""`summary`, on files that the real releases wrote. TensorBoard reads the result."""

import io
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.util.tensor_util import make_ndarray

import ms_compat as ms
from ms_compat.porting import convert_summaries
from tests.porting._support import disk_full_after, files_in, real_events, write

NAME = "events.out.events.summary.1700000000.0.host_MS"


def board(folder):
    return EventAccumulator(folder, size_guidance={"histograms": 0}).Reload()


@pytest.mark.parametrize("writer", ["2.0", "2.10"])
def test_no_value_changes(writer):
    data = write(f"logs/{NAME}", real_events(writer)).read_bytes()
    report = convert_summaries("logs", "out")
    assert (report.values, report.warnings, report.errors) == (dict(scalar=3, image=1, histogram=1, tensor=4), [], [])
    run = board("out")
    scalars = run.Scalars("损失/train")
    assert [(x.step, x.value) for x in scalars] == [(step, 1 / step) for step in (1, 4, 2**40)]
    assert all(np.float64(x.wall_time).tobytes() in data for x in scalars)

    (image,) = run.Images("picture")
    pixels = np.asarray(Image.open(io.BytesIO(image.encoded_image_string)))
    np.testing.assert_array_equal(pixels.transpose(2, 0, 1), np.arange(24).reshape(3, 2, 4) % 2 * 255)
    assert (image.step, image.height, image.width) == (7, 2, 4)

    histogram = run.Histograms("weights")[0].histogram_value
    assert (histogram.min, histogram.max, histogram.sum, histogram.num) == (0, 9, 17, 6)
    assert (histogram.bucket_limit, histogram.bucket) == ([3, 6, 9], [4, 1, 1])

    for dtype in ("float32", "float16", "int64", "bool"):
        tensor = make_ndarray(run.Tensors(f"{dtype}/tensor")[0].tensor_proto)
        np.testing.assert_array_equal(tensor, np.array([[1.5, 0, -3]]).astype(dtype), strict=True)


def test_each_folder_stays_a_run_and_one_bad_file_stops_no_other():
    write(f"logs/bad/{NAME}", b"<html>" * 9)
    write(f"logs/cut/{NAME}", real_events("2.0")[:-1])
    write(f"logs/empty/{NAME}", b"")
    write(f"logs/实验 1/{NAME}", real_events("2.10"))
    write(f"logs/实验 1/{NAME.replace('_MS', '_lineage')}", b"other messages")
    report = convert_summaries("logs", "out")
    assert [Path(note.file).parent.name for note in report.errors] == ["bad"]
    assert [Path(note.file).parent.name for note in report.warnings] == ["cut", "empty"]
    assert sorted(os.listdir("out")) == ["cut", "实验 1"]
    assert len(board("out/cut").Scalars("损失/train")) == len(board("out/实验 1").Scalars("损失/train")) == 3
    assert (board("out/cut").Tags()["images"], board("out/实验 1").Tags()["images"]) == ([], ["picture"])


def test_a_crash_may_leave_zeros_at_the_end():
    report = convert_summaries(write("renamed", real_events("2.0") + bytes(4096)), "out")
    assert (len(report.warnings), report.errors, board("out").Tags()["images"]) == (1, [], ["picture"])


def test_files_that_are_already_tensorboards():
    with ms.SummaryRecord("logs") as record:
        record.add_value("scalar", "loss", ms.Tensor(1.0))
        record.record(1)
    with pytest.raises(ValueError, match="no event file of MindSpore's"):
        convert_summaries("logs", "out")
    with pytest.raises(ValueError, match="TensorBoard may read it as it is"):
        convert_summaries(next(Path("logs").iterdir()), "out")
    assert os.listdir() == ["logs"]


def test_a_second_run_replaces_the_first():
    write(f"logs/{NAME}", real_events("2.0"))
    convert_summaries("logs", "logs/board")
    before = files_in()
    convert_summaries("logs", "logs/board", force=True)
    assert files_in() == before
    with pytest.raises(OSError, match="too large: 'logs/board'"), disk_full_after(200):
        convert_summaries("logs", "logs/board", force=True)
    assert files_in() == before
