"""`ms-compat export` and `ms-compat verify`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from ms_compat.cli._job import Job, Outcome, api_option, counted, force_option, key_option

if TYPE_CHECKING:
    from ms_compat.porting._verify import Comparison

_network_argument = click.argument("network", metavar="MODULE:FACTORY")
_input_option = click.option(
    "--input",
    "inputs",
    multiple=True,
    metavar="SHAPE[:TYPE]",
    help="An input, such as 1,3,224,224 or 2,16:int32, or a .npy file. Give one for each argument. A .mindir"
    " file declares its own.",
)
_checkpoint_option = click.option("--ckpt", "checkpoint", metavar="FILE", help="The weights, in any format of `ckpt`.")
_TOLERANCE = click.FloatRange(min=0)


@click.command(cls=Job)
@_network_argument
@_input_option
@_checkpoint_option
@key_option
@click.option("-o", "--output", metavar="FILE", required=True, help="The .py, .pt2, .onnx or .mindir file to write.")
@click.option("--dynamic-batch", is_flag=True, help="Let the first axis of each input have any length.")
@click.option("--tolerance", type=_TOLERANCE, help="The relative error to allow. Default: 1e-4, more for half types.")
@api_option()
@force_option
def export(**options: Any) -> Outcome:
    """Write a network as PyTorch source (.py), .pt2, .onnx or .mindir, and check it.

    MODULE is found from the working folder. FACTORY makes the Cell, and may be given literal arguments. A .mindir file
    may stand in their place.

    \b
    Example:
      ms-compat export "model:resnet(classes=10)" --input 1,3,224,224 --ckpt net.ckpt -o net.onnx
    """
    from ms_compat import porting

    report = porting.export(**options)
    is_source = report.output.lower().endswith(".py")
    results = "outputs and gradients" if is_source else "outputs"
    if report.error is None:
        line = f"Wrote {report.output}, unchecked."
    elif report.matches:
        files = f"{report.output} and {report.output[:-3]}.pt" if is_source else report.output
        line = f"Wrote {files}. Its {results} match the network's within {report.error:.1e}."
    else:
        line = f"Did not write {report.output}: its {results} differ by {report.error:.1e}, past {report.tolerance:g}."
    return Outcome(report, [line], not report.matches)


@click.command(cls=Job)
@_network_argument
@_input_option
@click.option("--reference", metavar="PYTHON", required=True, help="A Python that has real MindSpore.")
@_checkpoint_option
@key_option
@click.option("--train", is_flag=True, help="Run in training mode. Dropout will differ.")
@click.option("--tolerance", type=_TOLERANCE, default=1e-4, show_default=True, help="For each output.")
@click.option("--gradient-tolerance", type=_TOLERANCE, default=1e-2, show_default=True, help="For each gradient.")
@api_option("The MindSpore release to follow. Default: that of the reference.", reads_variable=False)
def verify(**options: Any) -> Outcome:
    """Compare a network on real MindSpore and here, Cell by Cell.

    Both get the same weights and input. The first output or gradient that departs is named. A .mindir file may stand
    for MODULE:FACTORY.

    \b
    Example:
      ms-compat verify model:resnet --input 2,3,224,224 --reference ~/ms20/bin/python
    """
    from ms_compat import porting

    report = porting.verify(**options)
    lines = [f"{item.error:8.1e} {'!' if item.departs else ' '} {_described(item)}" for item in report.comparisons]
    versus = f"MindSpore {report.reference_version} and ms_compat as {report.api}"
    if (first := report.first_departure) is None:
        gradients = sum(item.kind == "gradient" for item in report.comparisons)
        totals = f"{counted(len(report.comparisons) - gradients, 'tensor')} and {counted(gradients, 'gradient')}"
        lines.append(f"{versus} agree on {totals}.")
    else:
        lines.append(f"{versus} first depart at the {_described(first)}, with an error of {first.error:.1e}.")
        if first.kind == "input":
            lines.append("An operator made that input: look at the construct that calls this Cell.")
    return Outcome(report, lines, first is not None)


def _described(item: Comparison) -> str:
    details = [item.cell_type, item.call and f"call {item.call + 1}", item.position and f"tensor {item.position + 1}"]
    brackets = ", ".join(str(detail) for detail in [*details, item.note] if detail)
    return f"{item.kind} of {item.name or 'the network'}" + (f" ({brackets})" if brackets else "")
