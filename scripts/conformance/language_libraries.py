"""Compare MindFormers and MindNLP, unmodified, with Hugging Face's code on torch.

    scripts/conformance/setup_language_libraries.sh
    python scripts/conformance/language_libraries.py [LIBRARY [CASE]]

Both arguments are regular expressions. Nothing is downloaded: the models are tiny, with random weights.
"""

from __future__ import annotations

import contextlib
import importlib
import os
import re
import subprocess
import sys
import tempfile

from _harness import REFERENCES, run_isolated

LIBRARIES = {"mindformers-1.3.2": "2.4", "mindformers-1.7.0": "2.7", "mindnlp-0.4.1": "2.5"}
"""Each with the MindSpore release that it was made for."""


def run_cases(library: str, pattern: str) -> int:
    """In a process that finds `library`. Returns how many cases fail."""
    importlib.import_module("ms_compat").install()
    with contextlib.redirect_stdout(sys.stderr):
        cases = importlib.import_module(f"_{library.partition('-')[0]}").CASES
    failures = 0
    for name in filter(re.compile(pattern).search, cases):
        reply = run_isolated(cases[name], seconds=900)
        result = reply.get("result", f"FAILED: {reply.get('error')}")
        print(f"{library:19}{name:48}{f'within {result:.0e}' if isinstance(result, float) else result}", flush=True)
        failures += "error" in reply
    return failures


def environment_of(library: str) -> dict[str, str]:
    folders = [REFERENCES / library, REFERENCES / "language-libraries"]
    if not all(folder.is_dir() for folder in folders):
        sys.exit(f"{library} is not in {REFERENCES}. Run scripts/conformance/setup_language_libraries.sh first.")
    path = os.pathsep.join([*map(str, folders), *filter(None, [os.environ.get("PYTHONPATH")])])
    return {**os.environ, "PYTHONPATH": path, "MS_COMPAT_API": LIBRARIES[library], "HF_HUB_OFFLINE": "1"}


def main(libraries: str = "", cases: str = "") -> int:
    failures = 0
    for library in filter(re.compile(libraries).search, LIBRARIES):
        environment = environment_of(library)
        with tempfile.TemporaryDirectory() as folder:  # importing MindFormers makes a folder of logs
            command = [sys.executable, os.path.abspath(__file__), "--inside", library, cases]
            failures += subprocess.run(command, env=environment, cwd=folder, check=False).returncode != 0
    return failures


if __name__ == "__main__":
    sys.exit(run_cases(*sys.argv[2:]) if sys.argv[1:2] == ["--inside"] else main(*sys.argv[1:]))
