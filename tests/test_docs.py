"""The manual's examples run, its links lead somewhere, and its generated pages are current."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import ms_compat
from ms_compat._core import declare
from ms_compat._core.errors import api
from scripts.reference import surface

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
WITH_WHOLE_EXAMPLES = ("README", "data", "graphs", "optimizers", "prim", "records", "rewrite", "transforms")


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text())
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


@pytest.mark.parametrize("page", [page for page in PAGES if page.stem in WITH_WHOLE_EXAMPLES], ids=lambda p: p.stem)
def test_the_example_runs(page, tmp_path, monkeypatch):
    monkeypatch.setattr(ms_compat.prim._derivatives, "_enabled", False)
    (example,) = re.findall(r"(?s)```python\n(.*?)```", page.read_text())
    (tmp_path / "example.py").write_text(example)
    assert runpy.run_path(str(tmp_path / "example.py"))


def test_the_coverage_page_is_current():
    result = subprocess.run([sys.executable, ROOT / "scripts/write_coverage.py", "--check"], capture_output=True)
    assert result.returncode == 0, result.stderr


def test_the_reference_is_current_and_each_parameter_is_read_or_declared():
    result = subprocess.run([sys.executable, ROOT / "scripts/write_reference.py", "--check"], capture_output=True)
    assert result.returncode == 0, result.stderr.decode()


def test_a_parameter_that_is_never_read_is_found(monkeypatch):
    monkeypatch.setattr(declare, "NOTES", {})

    def body(read, closed_over, ignored, declared, *rest, **more):
        ignored = None  # noqa: F841
        return read, lambda: closed_over

    assert declare.no_effect("declared", "It is a hint")(body) is body
    assert surface.undeclared(api(body)) == ["ignored", "rest", "more"]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []
