"""A network as PyTorch source that reads like a port by hand, with its weights beside it.

The network is recorded in both modes, and at two batch sizes if those are free. Each call of a Cell becomes Steps, and
all the calls of a class are merged into one `forward`. The file is run before it is kept.
"""

from ms_compat.train._export.source.writing import weights_path, write_source

__all__ = ["weights_path", "write_source"]
