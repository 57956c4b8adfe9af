"""`ms-compat run`, as a user runs it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from ms_compat.cli import main

ROOT = Path(__file__).parents[2]

REPORTER = """
import importlib.metadata, json, multiprocessing, sys

def version(_=None):
    import mindspore
    return mindspore.__name__, mindspore.__version__

if __name__ == "__main__":
    before_import = importlib.metadata.version("mindspore")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(json.dumps([sys.argv, sys.path[0], before_import, version(), pool.map(version, [0])[0]]))
    sys.exit(7)
"""


def python(*args):
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "MS_COMPAT_API": ""}
    return subprocess.run([sys.executable, *args], capture_output=True, text=True, env=environment, timeout=300)


def run(*args):
    return python("-m", "ms_compat", "run", *args)


def test_arguments_path_status_and_spawned_workers():
    script = Path("模型 a", "train.py")
    script.parent.mkdir()
    script.write_text("\ufeff" + REPORTER, encoding="utf-8", newline="\r\n")
    arguments = ["--api", "x", "-m", "--help", "--", "a b; $(c)", ""]
    result = run("--api", "2.0", "--device", "CPU", str(script), *arguments)
    assert result.returncode == 7, result.stderr
    ours = ["mindspore", "2.0.0"]
    assert json.loads(result.stdout) == [[str(script), *arguments], str(script.parent.resolve()), "2.0.0", ours, ours]


def test_a_module_and_its_traceback():
    Path("job.py").write_text("import sys, mindspore\nraise KeyError((sys.argv[1:], mindspore.__version__))\n")
    result = run("--api", "2.10", "-m", "job", "--device", "-x")
    assert result.returncode == 1
    assert result.stderr.endswith("KeyError: (['--device', '-x'], '2.10.0')\n")
    assert 'job.py", line 2' in result.stderr
    assert "ms_compat" not in result.stderr.replace(str(Path.cwd()), "")


def test_a_script_for_ascend_in_graph_mode():
    Path("train.py").write_text(
        "from mindspore import Tensor, context, nn\n"
        "context.set_context(mode=context.GRAPH_MODE, device_target='Ascend', device_id=3, save_graphs=False,\n"
        "                    ascend_config={'precision_mode': 'allow_fp32_to_fp16'}, max_device_memory='30GB')\n"
        "print(nn.Dense(2, 1, 'ones', 'zeros')(Tensor([[1.0, 2.0]])))\n"
    )
    result = run("--api", "2.10", "train.py")
    assert result.stdout == "[[3.]]\n"
    assert re.fullmatch(r"ms_compat: device_target 'Ascend' runs on \S+\.\n", result.stderr)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Name a script"),
        (["-m"], "Name a script"),
        (["--api", "3.0", "a.py"], "but got '3.0'"),
        (["--device", "abacus", "a.py"], "but got 'abacus'"),
        (["--device", "cuda:99", "a.py"], "GPUs"),
        (["--logdir", "", "a.py"], "must not be empty"),
        (["--fast", "a.py"], "--fast"),
    ],
)
def test_usage_errors(arguments, message):
    result = CliRunner().invoke(main, ["run", *arguments], env={"MS_COMPAT_DEVICE": ""})
    assert result.exit_code == 2
    assert message in result.output


def test_importing_is_light_and_changes_nothing():
    result = python(
        "-c",
        "import sys, torch; before = set(sys.modules); import ms_compat\n"
        "print(*sorted({name.split('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names))\n"
        "assert not torch.cuda.is_initialized()\n"
        "sys.modules['mindspore'] = sys; ms_compat.install()",
    )
    assert result.stdout == "ms_compat\n"
    assert "must come before the first 'import mindspore'" in result.stderr


def test_the_demo():
    result = run(str(ROOT / "scripts/examples/train_digits.py"))
    assert result.returncode == 0, result.stderr
    assert float(re.search(r"test accuracy (.+)%", result.stdout)[1]) >= 97
    assert result.stdout.endswith("tensorboard --logdir runs/digits\n")
