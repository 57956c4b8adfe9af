"""`ms-compat check` and `ms-compat convert`."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import click

from ms_compat._core import release
from ms_compat.cli._job import Job, Outcome, api_option, counted, force_option

if TYPE_CHECKING:
    from ms_compat.porting._jobs import Note


@click.command(cls=Job)
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@api_option()
def check(paths: tuple[str, ...], **options: Any) -> Outcome:
    """List the MindSpore names, methods and arguments that code or a notebook uses and ms_compat lacks.

    The code is not run. It names the release that `run` follows. If that is in doubt, calls whose meaning depends on it
    are listed as advice, which leaves the exit status alone.

    \b
    Example:
      ms-compat check train.py src/
    """
    from ms_compat import porting
    from ms_compat.porting._jobs import place

    report = porting.check(*paths, **options)
    lines = [f"{place(finding.file, finding.cell, finding.line)}: {_lack(finding)}" for finding in report.findings]
    lines += _advice([*report.advice, *report.exports])
    if report.api is not None:
        lines.append(f"It runs as MindSpore {report.api}, since {report.reason}.")
        if report.advice:
            lines[-1] += " If it was written for another release, give that as --api."
    missing = counted(len({finding.name for finding in report.findings if not finding.refused}), "missing name")
    if refused := sum(bool(finding.refused) for finding in report.findings):
        missing += f" and {counted(refused, 'refused argument')}"
    lines.append(f"{missing} in {counted(report.files, 'file')} of {counted(report.lines, 'line')}.")
    if stopped := {finding.file for finding in report.findings if finding.stops == "import"}:
        lines[-1] += f" {counted(len(stopped), 'file')} cannot be imported."
    return Outcome(report, lines, bool(report.findings))


def _lack(finding: Any) -> str:
    if finding.left_out:
        return f"ms_compat lacks {finding.name}: it imports, and refuses to run, since {finding.left_out}"
    effects = {"import": "stops the import", "call": "stops only a run of this line", "nothing": "stops nothing"}
    if finding.refused:
        return f"{finding.name} refuses this call, which {effects[finding.stops]}: {finding.refused}"
    too = ", and so does MindSpore" if finding.mindspore_lacks_it else ""
    return f"ms_compat lacks {finding.name}{too}: it {effects[finding.stops]}"


def _advice(notes: Iterable[Note]) -> Iterator[str]:
    """One line for each difference, at the first place that has it."""
    by_message: dict[str, list[Note]] = {}
    for note in notes:
        by_message.setdefault(note.message, []).append(note)
    for message, (first, *others) in by_message.items():
        more = f" (and {counted(len(others), 'more place')})" if others else ""
        yield str(dataclasses.replace(first, message=f"advice: {message}{more}"))


@click.command(cls=Job)
@click.argument("source", metavar="SRC")
@click.option("-o", "--output", metavar="DST", help="The file or folder to write.")
@click.option("--diff", is_flag=True, help="Only show the change.")
@api_option("The release to pin, with a call of set_api. Default: MS_COMPAT_API, or else the project's.")
@force_option
def convert(source: str, output: str | None, diff: bool, **options: Any) -> Outcome:
    """Copy a file, a notebook or a tree, with its imports changed to ms_compat.

    The copy runs under plain python. Every other byte stays as it is.

    \b
    Example:
      ms-compat convert project/ -o ported/ --api 2.0
    """
    from ms_compat import porting

    if output is None and not diff:
        raise ValueError("give -o DST to write the result, or --diff to see the change")
    report = porting.convert(source, None if diff else output, **options)
    if report.api is not None and report.changed and options["api"] is None:
        release.say(f"pinning MindSpore {report.api}, since {report.reason}. Use --api to choose another.")
    if diff:
        return Outcome(report, [report.diff.removesuffix("\n")] if report.diff else [])
    return Outcome(report, [f"Wrote {output}: changed {len(report.changed):,} of {counted(report.files, 'file')}."])
