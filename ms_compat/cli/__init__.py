"""The `ms-compat` command."""

import click

from ms_compat.cli._code import check, convert
from ms_compat.cli._files import ckpt, summary
from ms_compat.cli._msrun import msrun
from ms_compat.cli._networks import export, verify
from ms_compat.cli._run import run
from ms_compat.cli._training import compare


@click.group(
    context_settings={"help_option_names": ["-h", "--help"]},
    commands=[run, msrun, check, convert, ckpt, summary, export, verify, compare],
)
@click.version_option(package_name="ms-compat")
def main() -> None:
    """Unmodified MindSpore code, running on PyTorch."""
