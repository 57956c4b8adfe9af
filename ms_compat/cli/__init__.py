"""The `ms-compat` command."""

import click

from ms_compat.cli._run import run


@click.group(context_settings={"help_option_names": ["-h", "--help"]}, commands=[run])
@click.version_option(package_name="ms-compat")
def main() -> None:
    """Unmodified MindSpore code, running on PyTorch."""
