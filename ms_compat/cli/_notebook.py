"""`ms-compat run book.ipynb`: the cells in order, in an IPython shell in this process."""

from __future__ import annotations

import os
import re
import sys
import traceback
import warnings
from pathlib import Path
from typing import Any

import IPython
from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from ms_compat._project._notebook import read_cells


class _Compiler(CachingCompiler):
    place = ""

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return self.place


class _Results(DisplayHook):
    def write_output_prompt(self) -> None:
        """A cell's value is printed with no `Out[n]:`."""


class _Shell(InteractiveShell):
    failure: BaseException | None = None
    """Magics such as `%%capture` report an error and go on, so a cell's result does not tell."""

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        self.failure = self.failure or sys.exc_info()[1]

    showsyntaxerror = showindentationerror = showtraceback

    def transform_cell(self, raw_cell: str) -> str:
        """With its leading blank lines, so that lines keep their numbers."""
        blank = re.match(r"\s*", raw_cell)
        return "\n" * (blank[0].count("\n") if blank else 0) + super().transform_cell(raw_cell)

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no window, but `%matplotlib` asks."""

    def system(self, cmd: str) -> None:
        sys.stdout.flush()
        self.system_raw(cmd)


def main(name: str, *arguments: str) -> None:
    """As in Jupyter, the notebook's folder is the working one."""
    cells = [cell for cell in read_cells(Path(name)) if cell.is_code and "skip-execution" not in cell.tags]
    sys.argv = [name, *arguments]
    os.chdir(Path(name).absolute().parent)
    sys.path[0] = os.getcwd()
    os.environ.setdefault("MPLBACKEND", "agg")  # `plt.show()` must not wait
    warnings.filterwarnings("ignore", "To exit: use|Attempting to work in a virtualenv")
    config = Config({"HistoryManager": {"enabled": False}})
    shell: Any = _Shell.instance(config=config, compiler_class=_Compiler, displayhook_class=_Results)
    shell.push({"exit": sys.exit, "quit": sys.exit})  # IPython's own take no status
    for cell in cells:
        shell.compile.place, shell.failure = f"{name}:cell {cell.number}", None
        result = shell.run_cell(cell.source, store_history=True)
        error = shell.failure or result.error_before_exec or result.error_in_exec
        if isinstance(error, SystemExit):
            raise error
        if error is not None:
            _show(error)
            if "raises-exception" not in cell.tags:
                print(f"{name} stopped in cell {cell.number}.", file=sys.stderr)
                sys.exit(130 if isinstance(error, KeyboardInterrupt) else 1)


def _show(error: BaseException) -> None:
    """Python's own traceback, without IPython's frames."""
    report, ipython = traceback.TracebackException.from_exception(error), os.path.dirname(IPython.__file__)
    frames = [frame for frame in report.stack if not frame.filename.startswith(ipython) and frame.filename != __file__]
    report.stack[:] = [] if isinstance(error, UsageError) else frames
    sys.stdout.flush()
    print("".join(report.format()), end="", file=sys.stderr)


if __name__ == "__main__":
    from ms_compat.cli import _notebook  # the shell takes `__main__` for the user's variables

    _notebook.main(*sys.argv[1:])
