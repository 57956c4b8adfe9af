"""Carrying the edits of a notebook's Python back to its file. All other bytes stay, which rules out writing it anew."""

import json
import re
from collections.abc import Iterable, Iterator

from ms_compat._project._notebook import Notebook, lines_of
from ms_compat.porting._rewrite import Edit

_SOURCE_KEY = re.compile(r'"(?:source|input)"\s*:\s*')
_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"')
_IMPORT = re.compile(r"""(?:^|[\s;"'])(?:import|from)\s+mindspore\b""")


def edited_sources(book: Notebook, edits: Iterable[Edit]) -> dict[int, str]:
    """The new source of each cell that changes. `edits` are in the bytes of `book.text`."""
    data, cells = book.text.encode(), dict[int, list[bytes]]()
    for start, end, text in sorted(edits, reverse=True):
        number, row = book.place(data.count(b"\n", 0, start) + 1)
        original = [line.encode() for line in lines_of(book.cells[number - 1].source)]
        lines = cells.setdefault(number, original.copy())
        written, line = original[row - 1].rstrip(b"\r\n"), lines[row - 1]
        at = len(written) - (data.index(b"\n", start) - start)  # an indent or a `%time` may stand before the Python
        if text.endswith(b"\n") and data[start - 1 : start] == b"\n":  # whole lines go before those
            at = len(written) - len(written.lstrip())
            text = text.replace(b"\n", (original[row - 1][len(written) :] or b"\n") + written[:at])
        lines[row - 1] = line[:at] + text + line[at + end - start :]
    return {number: b"".join(lines).decode() for number, lines in cells.items()}


def with_sources(data: bytes, book: Notebook, sources: dict[int, str]) -> bytes:
    """The notebook's file `data`, with `sources` in the place of those of its cells."""
    text = data.decode()
    values = [(key.end(), *json.JSONDecoder().raw_decode(text, key.end())) for key in _SOURCE_KEY.finditer(text)]
    parts, done = [], 0
    for cell in book.cells:
        for start, value, end in values:
            if start >= done and cell.source in (value, _joined(value)):
                new = sources.get(cell.number)
                parts += [text[done:start], text[start:end] if new is None else _like(text[start:end], new, text)]
                done = end
                break
        else:
            if cell.number in sources:
                raise ValueError("it is in an old format. Open it in Jupyter and save it")
    return "".join([*parts, text[done:]]).encode()


def hidden_imports(book: Notebook) -> Iterator[tuple[int, int]]:
    """The cell and the line of each import that is no Python of the notebook's, as under `%%writefile` or `!python`."""
    for index, python in enumerate(lines_of(book.text), 1):
        number, row = book.place(index)
        is_hidden = row and (not python.strip() or "get_ipython()." in python)
        if is_hidden and _IMPORT.search(lines_of(book.cells[number - 1].source)[row - 1]):
            yield number, row


def _joined(value: object) -> str | None:
    return "".join(value) if isinstance(value, list) and all(isinstance(line, str) for line in value) else None


def _like(old: str, source: str, file: str) -> str:
    """`source` as JSON, laid out as `old` is: one string, or a list of lines."""
    strings, is_ascii = list(_STRING.finditer(old)), file.removeprefix("\ufeff").isascii()
    if not old.startswith("["):
        return json.dumps(source, ensure_ascii=is_ascii)
    spelled = {json.loads(string[0]): string[0] for string in strings}
    opening, closing = old[: strings[0].start()], old[strings[-1].end() :]
    between = old[strings[0].end() : strings[1].start()] if len(strings) > 1 else f",{opening[1:]}"
    lines = (spelled.get(line) or json.dumps(line, ensure_ascii=is_ascii) for line in lines_of(source))
    return opening + between.join(lines) + closing
