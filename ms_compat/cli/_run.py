"""`ms-compat run`."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import click

from ms_compat import _imports, _metadata, _project
from ms_compat._core import device, release
from ms_compat._project._notebook import is_notebook, read_cells
from ms_compat.cli import _launch
from ms_compat.cli._job import api_option
from ms_compat.train.summary.summary_record import writable_folder


@click.command(
    context_settings={"allow_interspersed_args": False, "ignore_unknown_options": True},
    options_metavar="[--api RELEASE] [--device DEVICE] [--logdir DIR] [--nproc N] [--compile]",
)
@api_option()
@click.option(
    "--device",
    "device_name",
    metavar="DEVICE",
    help="cpu, cuda or cuda:N, whatever the script asks for. Default: MS_COMPAT_DEVICE.",
)
@click.option(
    "--logdir",
    metavar="DIR",
    help="Write the script's summary operators here for TensorBoard, one step for each update of an optimizer.",
)
@click.option(
    "--nproc",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="Start N processes with torchrun. Each has RANK_ID, RANK_SIZE and DEVICE_ID set.",
)
@click.option(
    "--compile",
    "compiles",
    is_flag=True,
    help="Trace jit functions, graph-mode Cells and training steps, for inductor. Default: MS_COMPAT_COMPILE.",
)
@click.argument("program", nargs=-1, type=click.UNPROCESSED, metavar="(SCRIPT | NOTEBOOK | -m MODULE) [ARGS]...")
def run(
    api: str | None,
    device_name: str | None,
    logdir: str | None,
    nproc: int | None,
    compiles: bool,
    program: tuple[str, ...],
) -> None:
    """Run a Python program or a notebook in which `import mindspore` gives ms_compat.

    \b
    Example:
      ms-compat run --api 2.0 train.py --epochs 3
    """
    if not program or program == ("-m",):
        raise click.UsageError("Name a script, or a module after -m.")
    if program[0].startswith("-") and program[0] != "-m":
        raise click.NoSuchOption(program[0])
    if is_notebook(program[0]):
        _check_notebook(program[0])
    if compiles:
        os.environ["MS_COMPAT_COMPILE"] = "1"
    if device_name is not None:
        os.environ["MS_COMPAT_DEVICE"] = device_name
    try:
        device.choose()
    except (ValueError, RuntimeError) as error:
        raise click.BadParameter(str(error), param_hint="--device or MS_COMPAT_DEVICE") from None
    if logdir is not None:
        try:
            os.environ["MS_COMPAT_LOGDIR"] = str(writable_folder(logdir))
        except (ValueError, OSError) as error:
            raise click.BadParameter(str(error), param_hint="--logdir") from None
    version = choose_release(api, program)
    if nproc is not None:
        _launch.launch(nproc, program)
    _launch.enter_rank()
    paths = [str(_imports.SITE), str(_metadata.folder_for(version)), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    _become_python(("-m", "ms_compat.cli._notebook", *program) if is_notebook(program[0]) else program)


def _check_notebook(name: str) -> None:
    try:
        if not any(cell.is_code for cell in read_cells(Path(name))):
            raise ValueError("it has no cell of Python")
    except (ValueError, OSError) as error:
        raise click.UsageError(f"Cannot run {name}: {getattr(error, 'strerror', None) or error}.") from None


def choose_release(api: str | None, program: Sequence[str]) -> release.Version:
    """For the program and all its processes, which find it in the environment."""
    if api is not None:
        os.environ["MS_COMPAT_API"] = api
        return release.parse(api)
    if program[0] != "-m" and not os.path.exists(program[0]):
        return release.NEWEST  # Python says what is wrong
    start = _project.Start.of_module(program[1]) if program[0] == "-m" else _project.Start.of_script(program[0])
    try:
        return _project.pass_on(start)
    except _project.Contradiction as error:
        raise click.UsageError(str(error)) from None


def _become_python(arguments: Sequence[str]) -> NoReturn:
    """Python itself runs the program, so its arguments, path, traceback, signals and exit status are the usual ones."""
    command = [sys.executable, *_interpreter_options(), *arguments]
    if os.name != "posix":
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)


def _interpreter_options() -> list[str]:
    """The `-u` in `python -u -m ms_compat run`."""
    options = sys.orig_argv[1 : -len(sys.argv)]
    return options[:-1] if options[-1:] == ["-m"] else []
