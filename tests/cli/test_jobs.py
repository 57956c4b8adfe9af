"""The porting commands in a pipeline: exit status, `--json`, `--force`, and what goes to which stream."""

import json
import os
import pty
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from ms_compat import porting
from ms_compat.cli import main
from ms_compat.porting import _checkpoints, _probe
from tests.porting._support import files_in, real_events, write

EVENTS = "events.out.events.summary.1.0.host_MS"
MODEL = """
    import os
    import torch
    from mindspore import nn

    def net():
        print("building")
        return nn.SequentialCell(nn.Dense(2, 2))

    def unstable():
        return nn.SequentialCell(nn.LeakyReLU(0.5 if "IN_REFERENCE" in os.environ else 0.1))

    class OtherWhenTraced(nn.Cell):
        def construct(self, x):
            return x + int(torch.compiler.is_exporting())
"""
PYTHON = shlex.quote(sys.executable)
WRITERS = {
    "convert model.py -o out.py": "out.py",
    "convert src -o out": "out/a.py",
    "ckpt w.npz out.ckpt": "out.ckpt",
    "summary logs -o out": "out/events.out.tfevents.1.0.host_MS",
    "export model:net --input 1,2 -o out.pt2": "out.pt2",
}


@pytest.fixture(autouse=True)
def project(monkeypatch):
    def run_reference(command, **options):
        with monkeypatch.context() as patch:
            patch.setenv("IN_REFERENCE", "1")
            patch.setattr(sys, "stdout", sys.stderr)
            _probe.main(command[-1])

    monkeypatch.setattr("ms_compat.porting._reference.subprocess", type("", (), dict(DEVNULL=0, run=run_reference)))
    write("model.py", MODEL)
    write("src/a.py", "import mindspore as ms\nx.max(1)\n")
    write("lacks.py", "import mindspore.nothing\n")
    write("mixed/bad.py", "import mindspore as\n")
    write("mixed/good.py", "import mindspore.nothing\n")
    write(f"logs/{EVENTS}", real_events("2.0"))
    write(f"cut/{EVENTS}", real_events("2.0")[:-9])
    np.savez("w.npz", **{"fc.weight": np.ones((2, 2), np.float32), "fc.bias": np.ones(2, np.float32)})


def cli(line):
    return CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)


@pytest.mark.parametrize(
    ("line", "status", "text", "fields"),
    [
        ("check src", 0, "src/a.py:2: advice: x.max(1)", dict(findings=[], files=1, lines=2)),
        (
            "check lacks.py src",
            1,
            "lacks.py:1: ms_compat lacks mindspore.nothing, and so does MindSpore: it stops the import",
            dict(
                findings=[
                    dict(
                        file="lacks.py",
                        line=1,
                        name="mindspore.nothing",
                        stops="import",
                        mindspore_lacks_it=True,
                        left_out="",
                        refused="",
                        cell=None,
                    )
                ]
            ),
        ),
        ("check mixed", 2, "mixed/good.py:1: ms_compat lacks", dict(files=1)),
        ("convert src -o out --api 1.10", 0, "changed 1 of 1 file", dict(changed=["src/a.py"])),
        ("convert src --diff", 0, "+import ms_compat as ms", dict(output=None)),
        ("convert mixed -o out", 2, "changed 1 of 2 files", dict(changed=["mixed/good.py"])),
        ("ckpt w.npz", 0, "fc.weight  float32   [2, 2]", dict(output=None)),
        ("ckpt w.npz out.pt --map fc=0 --like model:net", 0, "2 names, 6 values", dict(missing=[])),
        ("ckpt w.npz --key fc", 0, "6 values, from 'fc'", dict(key="fc")),
        ("ckpt w.npz --like model:net", 1, "missing: 0.weight", dict(extra=["fc.weight", "fc.bias"])),
        ("summary logs -o out", 0, "3 scalars, 1 image", dict(warnings=[])),
        ("summary cut -o out", 0, "3 scalars.", dict(values=dict(scalar=3))),
        ("export model:net --input 1,2 -o out.pt2", 0, "outputs match", dict(checked_shapes=[[[1, 2]]])),
        ("export model:OtherWhenTraced --input 2 -o out.pt2", 1, "Did not write", dict(tolerance=1e-4)),
        (f"verify model:net --input 1,2 --reference {PYTHON}", 0, "and 3 gradients", dict(first_departure=None)),
        (
            f"verify model:unstable --input 9 --reference {PYTHON}",
            1,
            "at the output of 0 (LeakyReLU)",
            dict(api="2.10"),
        ),
    ],
)
def test_status_text_and_json(line, status, text, fields):
    plain, as_json = cli(line), cli(f"{line} --json" + " --force" * ("out" in line))
    assert (plain.exit_code, as_json.exit_code) == (status, status), plain.output
    assert text in plain.stdout
    assert json.loads(as_json.stdout).items() >= fields.items()
    assert plain.stderr == as_json.stderr
    assert all(re.match("building$|Warning: |Error: ", note) for note in plain.stderr.splitlines())
    assert ("Error: " in plain.stderr) == (status == 2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("check", "PATH"),
        ("check absent", "absent does not exist"),
        ("check src --fast", "--fast"),
        ("convert src", "-o DST"),
        ("convert src -o out --api 3", "but got '3'"),
        ("convert model.py -o model.py --force", "is the input"),
        ("convert model.py -o src --force", "not a regular file"),
        ("convert mixed/bad.py -o out.py", "bad.py:1"),
        ("ckpt w.npz ./w.npz --force", "is the input"),
        ("ckpt w.npz no/out.ckpt", "no folder no"),
        ("ckpt w.npz out.h5", "suffix"),
        ("ckpt w.npz --map fc", "OLD=NEW"),
        ("ckpt w.npz --map fc=a --map fc=b", "two new names"),
        ("ckpt w.npz out.ckpt --map bias=weight", "would both be named 'fc.weight'"),
        ("ckpt w.npz --like lacks:net", "does not provide 'mindspore.nothing'"),
        ("summary src -o out", "no event file"),
        ("summary logs -o logs --force", "is the input"),
        ("export model:net -o out.pt2", "--input"),
        ("export model:net --input 1,2 -o out.air", ".onnx"),
        ("export model:net --input 1,2 --ckpt absent.ckpt -o out.pt2", "absent.ckpt"),
        ("verify model:net --input 1,2 --reference absent", "is no program"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(line, cause):
    before = files_in()
    plain, as_json = cli(line), cli(f"{line} --json")
    assert (plain.exit_code, as_json.exit_code, plain.stdout) == (2, 2, "")
    assert plain.stderr == f"Error: {json.loads(as_json.stdout)['error']}\n"
    assert cause in plain.stderr
    assert files_in() == before


@pytest.mark.parametrize(("line", "output"), WRITERS.items())
def test_an_output_is_replaced_only_by_force(line, output):
    write(output, b"old")
    refused = cli(line)
    assert (refused.exit_code, "--force" in refused.stderr, Path(output).read_bytes()) == (2, True, b"old")
    assert cli(f"{line} --force").exit_code == 0
    assert Path(output).read_bytes() != b"old"


@pytest.mark.parametrize("command", main.commands)
def test_help_has_an_example_that_parses(command):
    result = cli(f"{command} --help")
    example = shlex.split(re.search(rf"Example:\s+ms-compat {command} (.*)", result.stdout)[1])
    assert main.commands[command].make_context(command, example).params


def test_a_fault_of_our_own_is_not_taken_for_findings(monkeypatch):
    monkeypatch.setattr(porting, "check", lambda *paths, **options: [][0])
    result = cli("check src")
    assert (result.exit_code, result.stderr) == (2, "Error: IndexError: list index out of range\n")


def test_a_job_that_is_stopped_leaves_nothing(monkeypatch):
    monkeypatch.setitem(_checkpoints._WRITERS, ".ckpt", lambda *_: signal.raise_signal(signal.SIGTERM))
    before = files_in()
    assert cli("ckpt w.npz out.ckpt").exit_code == 130
    assert files_in() == before


def test_progress_shows_on_a_terminal_and_names_survive_any_stream():
    write("src/模型.py", "import mindspore.nothing")
    terminal, stderr = pty.openpty()
    environment = {"PYTHONPATH": str(Path(porting.__file__).parents[2]), "PYTHONIOENCODING": "ascii", "TERM": "xterm"}
    command = [sys.executable, "-m", "ms_compat", "check", "src"]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=stderr, env=os.environ | environment, timeout=300)
    os.set_blocking(terminal, False)
    with open(terminal, "rb") as screen, open(stderr, "wb"):
        assert b"checking" in screen.read()
    assert (result.returncode, result.stdout.split(b":")[0]) == (1, rb"src/\u6a21\u578b.py")


def test_a_second_signal_does_not_cut_the_cleaning_short(monkeypatch):
    def check(*args, **kwargs):
        try:
            signal.raise_signal(signal.SIGTERM)
        finally:
            signal.raise_signal(signal.SIGINT)
            write("cleaned", "")

    monkeypatch.setattr(porting, "check", check)
    assert (CliRunner().invoke(main, ["check", "src"]).exit_code, Path("cleaned").exists()) == (130, True)
