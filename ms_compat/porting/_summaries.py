"""`summary`: real MindSpore's event files as TensorBoard's."""

import collections
import contextlib
import dataclasses
from pathlib import Path

from ms_compat.formats import atomic
from ms_compat.porting._jobs import Note, Progress, StrPath, existing, output_path, silent, walk

_MARK = "out.events.summary."


@dataclasses.dataclass
class SummaryReport:
    output: str
    files: list[str] = dataclasses.field(default_factory=list)
    """The files that were written."""
    values: dict[str, int] = dataclasses.field(default_factory=dict)
    """How many there were of each kind: scalar, image, histogram and tensor."""
    skipped: int = 0
    """How many graphs and loss landscapes there were, which TensorBoard cannot show."""
    warnings: list[Note] = dataclasses.field(default_factory=list)
    errors: list[Note] = dataclasses.field(default_factory=list)
    """The files that are damaged or foreign. The events before the damage were converted."""


def convert_summaries(
    source: StrPath, output: StrPath, *, force: bool = False, progress: Progress = silent
) -> SummaryReport:
    """Convert an event file, or all those below a folder. Each subfolder stays a run of its own."""
    root, report = existing(source), SummaryReport(str(output))
    target = output_path(output, [], force, folder=True)
    if target.exists() and target.samefile(root):
        raise ValueError(f"{output} is the input, which is never overwritten")
    found = walk(root, report.errors) if root.is_dir() else ()
    files = [path for path in found if _MARK in path.name and not path.name.endswith("_lineage") and path.is_file()]
    if not (files := [root] if root.is_file() else files):
        raise ValueError(
            f"{source} holds no event file of MindSpore's, whose name has '{_MARK}' in it."
            " TensorBoard reads those of ms_compat as they are"
        )
    counts: collections.Counter[str] = collections.Counter()
    with atomic.filling(target) as scratch:
        for path in files:
            prefix, _, rest = path.name.rpartition(_MARK)
            name = f"{prefix or 'events.'}out.tfevents.{rest}"
            relative = Path(name) if path == root else path.relative_to(root).with_name(name)
            _convert_file(path, scratch / relative, counts, report, progress)
            report.files += [str(target / relative)] if (scratch / relative).exists() else []
        if report.errors and not report.files:
            raise ValueError("; ".join(map(str, report.errors)))
    report.skipped, report.values = counts.pop("other", 0), dict(counts)
    return report


def _convert_file(
    path: Path, target: Path, counts: collections.Counter[str], report: SummaryReport, progress: Progress
) -> None:
    from ms_compat.formats import events, mindspore_events  # TensorBoard is slow to import

    try:
        file = path.open("rb")
    except OSError as error:
        report.errors.append(Note.of(path, error))
        return
    with file, contextlib.closing(events.EventFile(target, None)) as out:
        try:
            for event in mindspore_events.read(file, counts):
                target.parent.mkdir(parents=True, exist_ok=True)
                out.write(**event)
                progress(f"converting {path.parent.name}/{path.name}", file.tell(), path.stat().st_size)
        except EOFError as error:
            report.warnings.append(Note(str(path), None, f"{error}. Every whole record was converted"))
        except ValueError as error:
            report.errors.append(Note.of(path, error))
