"""The manual's examples run, its links lead somewhere, and its generated page is current."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import ms_compat

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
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
