"""Write docs/reference.md: by name, what is refused, what has no effect and what departs from MindSpore.

It exits with 1 if a public parameter is neither read nor declared, or a declaration is reached by no public name. With
--check it writes nothing, and also exits with 1 if the page is out of date.
"""

from __future__ import annotations

import argparse
import itertools
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

import ms_compat  # noqa: E402

ms_compat.set_api("2.10")
ms_compat.install()

from ms_compat._core import declare, left_out  # noqa: E402
from scripts.reference import refusals, surface  # noqa: E402

PAGE = ROOT / "docs/reference.md"
INTRODUCTION = """# Reference by name

`scripts/write_reference.py` makes this page from the code. Look a name up by its last part: `Tensor.sort` is under S.

| kind | means |
|---|---|
| Refused | The call raises, and never ignores the argument. The error is NotImplementedError unless another is named |
| No effect | The argument is accepted, and changes no result |
| Departs | The result is not MindSpore's, on purpose |
| Left out | The name imports, and raises NotImplementedError when it is run |
| Bug in MindSpore | ms_compat gives the right result where a release does not |

An operator's function, class, method and layer share one body, so read the entries of its other spellings too. Rules
that hold for many names are in [operators.md](operators.md), the keys of `set_context` in
[compatibility.md](compatibility.md#settings), and the departures of data pipelines, gradients and graphs on their own
pages. [coverage.md](coverage.md) has the names that are missing, and [releases.md](releases.md) what each release
changed.
"""


def bugs(known: set[str]) -> dict[str, list[str]]:
    """For each name in a table of bugs in operators.md, links to the sections that have it."""
    links: dict[str, list[str]] = {}
    for section in (ROOT / "docs/operators.md").read_text(encoding="utf-8").split("\n## ")[1:]:
        title = section.partition("\n")[0]
        anchor = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
        rows = " ".join(re.findall(r"(?m)^\| (?:Both|\d\.\d+) \|(.*)", section))
        for name in set(re.findall(r"`(?:x\.)?([\w.]+)[`(]", rows)):
            spellings = [f"numpy.{name}"] if "numpy" in title else [f"ops.{name}", f"nn.{name}"]
            spellings = [name, *spellings] if "." in name else spellings
            if spelling := next((spelling for spelling in spellings if spelling in known), None):
                links.setdefault(spelling, []).append(f"[{title}](operators.md#{anchor})")
    return links


def facts(api: Any, links: list[str]) -> Iterator[tuple[str, str]]:
    if why := left_out.reason(api):
        yield "Left out", why[0].upper() + why[1:]
        return
    for function in surface.functions(api):
        yield from (("Refused", text) for text in refusals.described(function))
    for note in surface.notes(api):
        arguments = ", ".join(f"`{name}`" for name in note.arguments)
        yield note.kind, f"{arguments}: {note.text}" if arguments else note.text
    yield from (("Bug in MindSpore", link) for link in links)


def rows(api: Any, names: list[str], links: dict[str, list[str]]) -> Iterator[str]:
    found = dict.fromkeys(facts(api, [link for name in names for link in links.get(name, ())]))
    label = ", ".join(f"`{name}`" for name in names)
    for kind in dict.fromkeys(kind for kind, _ in found):
        text = "<br>".join(text for other, text in found if other == kind).replace("|", r"\|")
        yield f"| {label} | {kind} | {text} |"
        label = ""


def page(public: dict[Any, list[str]]) -> str:
    def last(name: str) -> str:
        return name.rpartition(".")[2].lower()

    links, entries = bugs({name for names in public.values() for name in names}), []
    for api, names in public.items():
        for key, same in itertools.groupby(sorted(names, key=last), last):
            entries.append((key, list(rows(api, list(same), links))))
    lines = [INTRODUCTION]
    for letter, group in itertools.groupby(sorted(x for x in entries if x[1]), lambda entry: entry[0][0]):
        lines += [f"## {letter.upper()}\n", "| name | kind | what |\n|---|---|---|"]
        lines += [*(row for _, entry in group for row in entry), ""]
    return "\n".join(lines)


def faults(public: dict[Any, list[str]]) -> Iterator[str]:
    for api, names in public.items():
        if unread := surface.undeclared(api):
            yield f"{names[0]} never reads {unread}. Honour, refuse or declare each: see _core/declare.py."
    shown = {note.text for api in public for note in surface.notes(api)}
    for api, notes in declare.NOTES.items():
        if any(note.text not in shown for note in notes):
            yield f"No public name leads to a declaration on {api}."


def main() -> str | None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    is_check = parser.parse_args().check
    public = surface.public()
    text, found = page(public), list(faults(public))
    if not is_check:
        PAGE.write_text(text, encoding="utf-8")
    elif PAGE.read_text(encoding="utf-8") != text:
        found.append("docs/reference.md is out of date. Run scripts/write_reference.py.")
    return "\n".join(found) or None


if __name__ == "__main__":
    sys.exit(main())
