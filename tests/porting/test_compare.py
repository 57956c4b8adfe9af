"""`compare`. ms_compat stands in for the reference, and a script plants faults when it finds itself there."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

import ms_compat
from ms_compat import porting
from ms_compat.cli import main
from tests.porting._support import files_in, write

REFERENCE = ["env", "IN_REFERENCE=1", sys.executable, "-m", "ms_compat", "run", "--api", "2.0"]
PRELUDE = """
import os, random, sys
import numpy as np
import mindspore as ms
from mindspore import dataset as ds, nn, ops

THERE = "IN_REFERENCE" in os.environ
"""


@pytest.fixture(autouse=True)
def finds_ms_compat(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(ms_compat.__file__).parents[1]))


def script(text):
    path = write("train.py", text)
    path.write_text(PRELUDE + path.read_text())
    return path


def departures(report):
    """The first of each step."""
    return {item.step: (item.kind, item.name) for item in reversed(report.comparisons) if item.departs}


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True, check=False).stdout
    return state.strip()[:1] not in ("", "Z")


def test_each_planted_fault_is_named_in_its_own_step():
    """That includes the faults that the loss does not show. A clean step after them shows that none carries over."""
    path = script("""
        class Descent(nn.Optimizer):
            def __init__(self, weights):
                super().__init__(1e-3, weights)
                self.sums = self.parameters.clone("sums", "zeros")

            def construct(self, gradients):
                for weight, total, gradient in zip(self.parameters, self.sums, gradients):
                    ops.assign_add(total, gradient * (1.05 if fault == "state" else 1))
                    ops.assign_sub(weight, gradient * (1.02e-3 if fault == "rate" else 1e-3))

        class Step(nn.Cell):
            def __init__(self):
                super().__init__(auto_prefix=False)
                self.net = nn.SequentialCell(nn.Dense(4, 4, "ones"), nn.BatchNorm1d(4), nn.Dense(4, 2, "normal"))
                self.optimizer = Descent(self.net.trainable_params())

            def construct(self, x):
                if fault == "forward twice":
                    self.net(x)
                loss, gradients = ms.value_and_grad(self.loss, None, self.optimizer.parameters)(x)
                if fault == "gradient":
                    gradients = [g * (p.name != "1.beta") for p, g in zip(self.optimizer.parameters, gradients)]
                if fault != "no update":
                    self.optimizer(gradients)
                return {"loss": loss * 1.001, "nan": loss * float("nan")}.get(fault, loss)

            def loss(self, x):
                return (self.net(x) - x[:, :2] - 1).square().mean()

        step = Step().set_train()
        for fault in ["batch", "loss", "nan", "forward twice", "gradient", "rate", "state", "no update", None]:
            fault = None if THERE else fault
            step(ms.Tensor(np.random.randn(8, 4) + 0.01 * (fault == "batch"), ms.float32))
    """)
    report = porting.compare(path, reference=REFERENCE, steps=9)
    assert departures(report) == {
        1: ("batch", "input 1 of Step"),
        2: ("loss", "result 1 of Step"),
        3: ("loss", "result 1 of Step"),
        4: ("moving statistic", "1.moving_mean"),
        5: ("Parameter", "1.beta"),
        6: ("Parameter", "2.bias"),
        7: ("optimizer state", "sums.2.bias"),
        8: ("Parameter", "2.bias"),
    }
    assert (report.first_departure.step, report.steps, report.api) == (1, 9, "2.0")


def test_starting_weights_and_rows():
    path = script("""
        normal = np.random.RandomState(int(THERE)).normal
        table = np.sin(np.arange(4096.0)).reshape(64, 64)
        ms.save_checkpoint([{"name": "loaded", "data": ms.Tensor(normal(size=64))}], "w.ckpt")
        starts = {
            "drawn": normal(size=(64, 64)),
            "wider": normal(0, 1 if THERE else 1.3, (64, 64)),
            "constant": np.full(8, 0.25 if THERE else 0.2),
            "single": np.full(1, 0.25 if THERE else 0.2),
            "transposed": table if THERE else table.T,
            "shaped": np.ones(2 + THERE),
            "loaded": ms.load_checkpoint("w.ckpt")["loaded"].value(),
        }
        net = nn.Dense(2, 1)
        for name, value in starts.items():
            setattr(net, name, ms.Parameter(ms.Tensor(value), name, requires_grad=False))
        x = np.arange(8, dtype=np.float32).reshape(4, 2)
        rows = ds.NumpySlicesDataset({"x": x, "y": x[:, :1] + np.float32([[0], [0], [0], [THERE]])}, shuffle=False)
        ms.Model(net, nn.MSELoss(), nn.SGD(net.trainable_params(), 0.01)).train(1, rows.batch(2))
    """)
    report = porting.compare(path, reference=REFERENCE, steps=2)
    departing = {(item.step, item.name) for item in report.comparisons if item.departs}
    names = {"wider", "constant", "single", "transposed", "shaped", "loaded"}
    assert departing == {(1, name) for name in names} | {(2, "column 1 in row 2 of iterator 1")}


@pytest.mark.parametrize(("rate", "departing"), [(1, set()), (1.03, {"plain"})])
def test_an_update_that_rounding_moves_as_far_is_no_finding(rate, departing):
    """Ten weights lie on a kink, and the reference rounds them to its other side."""
    path = script(f"""
        class Net(nn.Cell):
            def __init__(self):
                super().__init__()
                self.plain = ms.Parameter(ops.ones(4))
                self.kinked = ms.Parameter(ms.Tensor([2.0] * 990 + [1.0] * 10))

            def construct(self):
                scaled = self.plain + (self.plain - ops.stop_gradient(self.plain)) * (0 if THERE else {rate} - 1)
                return scaled.sum() + ops.relu(self.kinked - 1 + THERE * 1e-7).sum()

        net = Net()
        nn.TrainOneStepCell(net, nn.SGD(net.trainable_params(), 0.1))()
    """)
    report = porting.compare(path, reference=REFERENCE, steps=1)
    assert {item.name for item in report.comparisons if item.departs and item.kind == "Parameter"} == departing
    (kinked,) = (item for item in report.comparisons if (item.kind, item.name) == ("Parameter", "kinked"))
    assert (kinked.error, "rounding moves it" in kinked.note) == (pytest.approx(0.1, rel=0.01), True)


NOISY = """
    from mindspore.dataset import vision

    ms.set_context(mode=ms.GRAPH_MODE)

    class Net(nn.Cell):
        def __init__(self):
            super().__init__()
            self.first = nn.Dense(12, 4, ms.Tensor(np.random.RandomState().normal(size=(4, 12)), ms.float32))
            self.norm, self.drop = nn.BatchNorm1d(4), nn.Dropout(p=0.5)
            self.noise, self.recurrent = ops.StandardNormal(), nn.GRU(4, 4, 2, dropout=0.5)

        def construct(self, x):
            y = self.drop(self.norm(self.first(x.reshape(-1, 12).astype(ms.float32))))
            y = self.recurrent(ops.dropout(y + self.noise(y.shape) + ops.rand(4), 0.5)[None])[0]
            return ops.Dropout(0.5)(y)[0].square().mean()

    def jitter(x):
        return x + np.float32(np.random.rand(1 + THERE)[-1] + random.random())

    images = np.arange(192, dtype=np.uint8).reshape(16, 2, 2, 3)
    rows = ds.NumpySlicesDataset((images,), ["x"], shuffle=True).map(vision.RandomHorizontalFlip())
    rows = rows.map(jitter, num_parallel_workers=2).batch(4)
    first, second = Net().set_train(), Net().set_train()
    fixed, functional = nn.Adam(first.trainable_params()), nn.Momentum(second.trainable_params(), 0.1, 0.9)
    cell, gradient = nn.TrainOneStepCell(first, fixed), ms.value_and_grad(second, None, functional.parameters)

    def step(x):
        loss, gradients = gradient(x)
        functional(gradients)
        return loss

    steps = [cell, step, ms.jit(step)]
    for (x,), run in zip(rows, steps):
        run(x + np.random.rand())
    ms.Model(cell).train(1, rows, dataset_sink_mode=True)
"""


def test_randomness_is_put_aside_for_each_style_of_step():
    report = porting.compare(script(NOISY), reference=REFERENCE)
    assert (report.first_departure, report.steps) == (None, 5)
    callees = [item.name.removeprefix("result 1 of ") for item in report.comparisons if item.kind == "loss"]
    assert callees == ["TrainOneStepCell", "the gradient function", "step", "TrainOneStepCell", "TrainOneStepCell"]
    assert report.warnings == [
        "the reference is ms_compat too, and not real MindSpore",
        "the data pipeline draws random numbers, so columns that differ were copied, not compared",
    ]


def test_initializers_leave_the_scripts_draws_alone():
    path = script("""
        from mindspore.common import initializer as init

        np.random.seed(7)
        for kind in (init.Normal, init.Uniform, init.TruncatedNormal, init.HeUniform, init.Orthogonal):
            ms.Parameter(init.initializer(kind(), (2, 2)))
        net = nn.Dense(2, 1, "normal", "uniform")
        assert np.random.rand() == np.random.RandomState(7).rand()
        cell = nn.TrainOneStepCell(nn.WithLossCell(net, nn.MSELoss()), nn.SGD(net.trainable_params()))
        cell(ops.ones((1, 2)), ops.ones((1, 1)))
    """)
    report = porting.compare(path, reference=REFERENCE, steps=1)
    assert (report.first_departure, report.steps) == (None, 1)


def test_randomness_can_be_kept():
    report = porting.compare(script(NOISY), reference=REFERENCE, steps=1, keep_randomness=True)
    assert {item.kind for item in report.comparisons if item.departs} >= {"batch", "starting weight"}


TRAINS = """
    net = nn.Dense(2, 1)
    cell = nn.TrainOneStepCell(nn.WithLossCell(net, nn.MSELoss()), nn.SGD(net.trainable_params()))

    def train(steps):
        for _ in range(steps):
            cell(ops.ones((1, 2)), ops.ones((1, 1)))
"""


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ("train(1)", "train.py ends after 1 of 2 updates"),
        ("net(ops.ones((1, 2))); sys.exit(0)", "train.py ends after 0 of 2 updates"),
        ("train(1); {}['key']", r"fails after 1 of 2 updates: KeyError: 'key' \(train.py:\d+\)"),
        ("os._exit(0)", "Python ended with status 0 and no result"),
    ],
)
def test_a_reference_that_stops_early_is_bad_input(ending, cause):
    with pytest.raises(ValueError, match=cause):
        porting.compare(script(f"{TRAINS}    {ending}"), reference=REFERENCE, steps=2)


def test_the_command_finds_a_run_that_fails_here_alone():
    script(f"""{TRAINS}
    assert sys.argv[1:] == ["--steps", "9", "--json", "a b", "--help"]
    print("the script's own words")
    train(2 if THERE else 1)
    ops.no_such_name
    """)
    options = ["--json", "--steps", "2", "--reference", shlex.join(REFERENCE)]
    result = CliRunner().invoke(main, ["compare", *options, "train.py", "--steps", "9", "--json", "a b", "--help"])
    report = json.loads(result.stdout)
    assert (result.exit_code, report["steps"]) == (1, 1)
    assert (report["first_departure"]["kind"], report["first_departure"]["step"]) == ("run", 2)
    assert "no_such_name" in report["first_departure"]["note"]


def test_no_file_or_process_is_left(capfd):
    write("data/old.txt", "old")
    write("log.txt", "kept")
    script(f"""{TRAINS}
    import shutil, subprocess
    from mindspore.mindrecord import FileWriter

    assert open("log.txt").read() == "kept" and os.listdir("data") == ["old.txt"]
    shutil.rmtree("data")
    os.makedirs("out/deep")
    open("log.txt", "w").close()
    ms.save_checkpoint(net, "out/deep/net.ckpt")
    writer = FileWriter("rows", 2)
    writer.add_schema({{"x": {{"type": "int32"}}}})
    writer.write_raw_data([{{"x": 1}}, {{"x": 2}}])
    writer.commit()
    print("child", subprocess.Popen(["sleep", "600"]).pid)
    try:
        train(100)
    finally:
        print("went on")
    """)
    before = files_in()
    result = CliRunner().invoke(main, ["compare", "--reference", shlex.join(REFERENCE), "train.py"])
    assert (result.exit_code, files_in()) == (0, before)
    assert result.stdout.splitlines()[-1] == "MindSpore 2.0.0 and ms_compat as 2.0 agree over 5 updates."
    printed = capfd.readouterr().err
    children = [line.split()[1] for line in printed.splitlines() if line.startswith("child")]
    assert (len(children), any(map(is_running, children)), "went on" in printed) == (2, False, False)


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGTERM, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_the_script_ends_with_the_command(stop, status, tmp_path):
    script("import time\nopen('new.txt', 'w').close()\nprint('pid', os.getpid())\ntime.sleep(600)")
    command = [sys.executable, "-m", "ms_compat", "compare", "--reference", shlex.join(REFERENCE), "train.py"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env={**os.environ, "TMPDIR": tmp_path}) as job:
        pid = next(line.split()[1] for line in job.stderr if line.startswith("pid"))
        job.send_signal(stop)
        job.stderr.read()  # which ends when nothing is left to write there
    time.sleep(0.2)
    assert (job.returncode, is_running(pid), Path("new.txt").exists()) == (status, False, stop == signal.SIGKILL)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--reference", sys.executable, "absent.py"], "absent.py does not exist"),
        (["--reference", sys.executable, "."], "is not a Python file"),
        (["--reference", "absent/python", "train.py"], "is no program"),
        (["--reference", f"{shlex.quote(sys.executable)} -E", "train.py"], "No module named 'mindspore'"),
        (["--reference", sys.executable, "--steps", "0", "train.py", "--json"], "--steps"),
    ],
)
def test_bad_input(arguments, cause):
    script("")
    result = CliRunner().invoke(main, ["compare", *arguments])
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
