"""`ms-compat ckpt` and `ms-compat summary`."""

import math
from typing import Any

import click

from ms_compat.cli._job import Job, Outcome, api_option, counted, force_option, key_option

_MOST_LISTED = 12


@click.command(cls=Job)
@click.argument("source", metavar="IN")
@click.argument("output", metavar="[OUT]", required=False)
@key_option
@click.option(
    "--names",
    type=click.Choice(["torch", "mindspore"], case_sensitive=False),
    help="Translate the built-in names, such as gamma and moving_mean, into these terms.",
)
@click.option(
    "--map", "maps", multiple=True, metavar="OLD=NEW", help="Replace whole dotted parts of names. May repeat."
)
@click.option("--like", metavar="MODULE:FACTORY", help="Use this network's names and shapes, and list misfits.")
@click.option("--strategy", metavar="FILE", help="Merge the pieces in IN/rank_N, which this strategy describes.")
@click.option("--suffix", metavar="TEXT", help="If a rank has several checkpoints, how the name of the one ends.")
@api_option()
@force_option
def ckpt(source: str, output: str | None, maps: tuple[str, ...], **options: Any) -> Outcome:
    """Convert weights among the formats of MindSpore, torch, safetensors and NumPy.

    IN may have any name. The suffix of OUT picks its format. With no OUT, list the contents.

    \b
    Example:
      ms-compat ckpt last.pth.tar net.ckpt --like model:resnet --map fc=head
    """
    from ms_compat import porting

    report = porting.convert_checkpoint(source, output, renames=_renames(maps), **options)
    width = max((len(entry.name) for entry in report.entries), default=0)
    lines = [] if output else [f"{entry.name:{width}}  {entry.dtype:8}  {entry.shape}" for entry in report.entries]
    lines += [
        f"{kind}: {name}" for kind in ("reshaped", "filled", "missing", "extra") for name in getattr(report, kind)
    ]
    lines += [f"misshapen: {item.name} is {item.shape}, and must be {item.expected}" for item in report.misshapen]
    values = sum(math.prod(entry.shape) for entry in report.entries if entry.dtype != "str")
    total = f"{counted(len(report.entries), 'name')}, {counted(values, 'value')}"
    dropped = f" Dropped {len(report.dropped)} num_batches_tracked." if report.dropped else ""
    total += f", from {report.key!r}" if report.key else ""
    if left_out := report.left_out:
        lines.append(f"left out: {', '.join(left_out[:_MOST_LISTED])}{', ...' * (len(left_out) > _MOST_LISTED)}")
    lines.append((f"Wrote {output}: {total}." if output else f"{total}.") + dropped)
    return Outcome(report, lines, not report.fits)


def _renames(maps: tuple[str, ...]) -> dict[str, str]:
    renames: dict[str, str] = {}
    for text in maps:
        old, equals, new = (part.strip() for part in text.partition("="))
        if not old or not equals:
            raise ValueError(f"--map must be OLD=NEW, but got {text!r}")
        if renames.setdefault(old, new) != new:
            raise ValueError(f"--map gives {old!r} two new names, {renames[old]!r} and {new!r}")
    return renames


@click.command(cls=Job)
@click.argument("source", metavar="DIR")
@click.option("-o", "--output", metavar="OUT", required=True, help="The folder to write.")
@force_option
def summary(source: str, output: str, **options: Any) -> Outcome:
    """Turn real MindSpore's event files into TensorBoard's.

    \b
    Example:
      ms-compat summary summary_dir/ -o runs/
    """
    from ms_compat import porting

    report = porting.convert_summaries(source, output, **options)
    values = ", ".join(counted(count, kind) for kind, count in report.values.items()) or "no values"
    lines = [f"Wrote {counted(len(report.files), 'file')} in {output}: {values}."]
    if report.skipped:
        lines.append(f"Left out {counted(report.skipped, 'graph or landscape')}, which TensorBoard cannot show.")
    return Outcome(report, lines)
