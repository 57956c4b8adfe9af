"""Python runs this at its start. It installs the simulated GPU as soon as torch has been imported, and not before."""

import importlib.util
import sys
from pathlib import Path


class AfterTorch:
    def find_spec(self, name, path=None, target=None):
        if name != "torch":
            return None
        sys.meta_path.remove(self)
        spec = importlib.util.find_spec(name)
        sys.meta_path.insert(0, self)  # the caller may only be looking
        run = spec.loader.exec_module

        def run_and_install(module):
            run(module)
            sys.meta_path.remove(self)
            install()

        spec.loader.exec_module = run_and_install
        return spec


def install():
    root = str(Path(__file__).parents[4])
    sys.path.insert(0, root)
    importlib.import_module("tests.gpu.simulator").install()
    sys.path.remove(root)


sys.meta_path.insert(0, AfterTorch())
