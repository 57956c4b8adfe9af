"""Notebooks under `ms-compat run`, and in a Jupyter kernel."""

import json
import subprocess
import sys
from pathlib import Path

from tests.cli.test_run import ROOT, run
from tests.porting._support import notebook

NETWORK = """
class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.w = ms.Parameter(ms.Tensor([1.0]), name="w")

    def construct(self, x):
        y = x
        y *= FACTOR  # in a graph, this leaves x alone
        return (self.w * (x + y)).sum()
"""
TRAINING = """
net = Net()
step = nn.TrainOneStepCell(net, nn.SGD(net.trainable_params(), 0.125))
print([float(step(ms.Tensor([1.0]))) for _ in range(3)])
"""
KERNEL = """
import json, sys, nbclient, nbformat
book = nbformat.read(sys.argv[1], 4)
nbclient.NotebookClient(book, timeout=300, startup_timeout=300).execute()
print(json.dumps([output.text for cell in book.cells for output in cell.outputs]))
"""


def losses(factor):
    """The loss is (1 + factor) * w, and so is its slope at w = 1."""
    return str([(1 + factor) * (1 - 0.125 * (1 + factor) * step) for step in range(3)])


def test_run_goes_through_the_cells_until_one_fails():
    notebook(
        "模型 a/book.ipynb",
        "if False:\n    !pip install mindspore==2.2.14",
        "%%writefile beside.py\nVALUE = 5",
        None,
        "import sys, beside, mindspore as ms\nfrom mindspore import nn\nms.set_context(mode=ms.GRAPH_MODE)",
        "!echo shell {beside.VALUE}\nms.__version__, sys.argv[1:]",
        NETWORK.replace("FACTOR", "2"),
        TRAINING,
        "\n\ndef fail():\n    raise KeyError('here')",
        "%%capture\nfail()",
        "print('too far')",
    )
    result = run("模型 a/book.ipynb", "--epochs", "a b")
    assert result.stdout.splitlines()[1:] == ["shell 5", "('2.2.14', ['--epochs', 'a b'])", losses(2)], result.stderr
    assert result.returncode == 1
    assert 'book.ipynb:cell 8", line 4, in fail\n    raise KeyError' in result.stderr
    assert result.stderr.endswith("book.ipynb stopped in cell 9.\n")
    assert "IPython" not in result.stderr


def test_tags_and_the_notebooks_own_exit_status():
    failing = ["x = (", "%nothing", "%%time\n1 / 0", "if 1:\nx"]
    book = notebook("a.ipynb", *failing, "print('skipped')", "import asyncio\nawait asyncio.sleep(0, 5)", "exit(7)")
    content = json.loads(book.read_text())
    for cell, tag in zip(content["cells"], ["raises-exception"] * len(failing) + ["skip-execution"], strict=False):
        cell["metadata"]["tags"] = [tag]
    book.write_text(json.dumps(content))
    result = run("a.ipynb")
    assert (result.returncode, result.stdout.splitlines()[-1]) == (7, "5"), result.stderr
    assert "skipped" not in result.stdout
    for text in ('"a.ipynb:cell 1", line 1', "`%nothing` not found", "ZeroDivisionError", "IndentationError"):
        assert text in result.stderr


def test_a_kernel_trains_in_graph_mode_as_a_cell_is_changed(monkeypatch):
    book = notebook(
        "book.ipynb",
        "%load_ext ms_compat",
        "import mindspore as ms\nfrom mindspore import nn\nms.set_context(mode=ms.GRAPH_MODE)",
        NETWORK.replace("FACTOR", "2"),
        TRAINING,
        NETWORK.replace("FACTOR", "3"),
        TRAINING,
        "%%time\n" + NETWORK.replace("FACTOR", "4"),
        TRAINING,
        "if False:\n    %pip install mindspore==2.2.14\nprint(ms.__version__)",
    )
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("MS_COMPAT_API", "")
    monkeypatch.setenv("JPY_SESSION_NAME", "served/from/book.ipynb")
    for variable in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(variable, str(Path("jupyter").absolute()))
    result = subprocess.run([sys.executable, "-c", KERNEL, book], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    printed = [line for line in "".join(json.loads(result.stdout)).splitlines() if line.startswith(("[", "2."))]
    assert printed == [losses(2), losses(3), losses(4), "2.2.14"]
