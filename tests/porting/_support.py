"""What the tests of the porting jobs and of their commands share."""

import contextlib
import json
import resource
import signal
import sys
import textwrap
from pathlib import Path

import pytest

from tests.oracle import outcomes

DATA = Path(__file__).with_name("data")


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
    return path


def files_in(folder="."):
    paths = (path for path in Path(folder).rglob("*") if "__pycache__" not in path.parts)
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in paths}


def real_checkpoint(writer, scenario="bytes_on_disk", part=None):
    """The bytes that a real release wrote."""
    result = outcomes.load(writer, "train.checkpoint")[f"eager | {scenario}"]["result"]
    return bytes.fromhex(result if part is None else result["tuple"][part])


def real_events(writer):
    """The file of scripts/record_event_file.py."""
    return (DATA / f"events-{writer}.0").read_bytes()


@contextlib.contextmanager
def disk_full_after(size):
    """The system refuses to let any file grow past `size` bytes."""
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.fixture(autouse=True)
def forget_users_modules(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "path", list(sys.path))
    before = set(sys.modules)
    yield
    for name in set(sys.modules) - before:
        if str(tmp_path) in str(getattr(sys.modules[name], "__spec__", "")):
            del sys.modules[name]


def notebook(name, *sources, as_lines=True, newline="\n", encoding="utf-8", indent=1, ensure_ascii=False):
    """None stands for a cell of Markdown."""

    def cell(number, source):
        kind = dict(cell_type="markdown") if source is None else dict(cell_type="code", execution_count=1, outputs=[])
        source = "import mindspore as ms" if source is None else source
        return dict(kind, id=str(number), source=source.splitlines(True) if as_lines else source, metadata={})

    book = dict(nbformat=4, nbformat_minor=5, metadata={}, cells=[cell(*pair) for pair in enumerate(sources)])
    text = json.dumps(book, indent=indent, ensure_ascii=ensure_ascii)
    return write(name, text.replace("\n", newline).encode(encoding))
