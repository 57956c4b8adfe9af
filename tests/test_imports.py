"""`import mindspore`, after `install()`."""

import importlib
import importlib.metadata
import importlib.util
import inspect
import os
import pickle
import subprocess
import sys

import pytest

import ms_compat
from ms_compat._core import naming
from ms_compat._imports import DEEP_PATHS, _home


@pytest.mark.parametrize(
    "path",
    [
        *DEEP_PATHS,
        "nn.layer.conv",
        "train.metrics.topk",
        "mint.nn.layer.conv",
        "ops.operations.sparse_ops",
        "formats.ckpt",
    ],
)
def test_both_names_give_one_module(path):
    module = importlib.import_module(f"mindspore.{path}")
    assert module is importlib.import_module(f"ms_compat.{path}")
    attribute = eval(f"ms_compat.{path.removesuffix('.grad_func')}")
    assert attribute is module or callable(attribute) or attribute == {}  # as `common.mutable` is
    assert module.__spec__.name == naming.own_name(module.__name__) == f"ms_compat.{_home(path)}"


def test_packages_and_classes_go_by_mindspores_name():
    import mindspore
    from mindspore import dataset, nn, ops

    assert [module.__name__ for module in (mindspore, nn, dataset)] == [
        "mindspore",
        "mindspore.nn",
        "mindspore.dataset",
    ]
    for kind in (nn.Dense, ops.Add, mindspore.Tensor, dataset.vision.Resize):
        assert kind.__module__.startswith("mindspore.")
        assert pickle.loads(pickle.dumps(kind)) is kind
        assert f"class {kind.__name__}(" in inspect.getsource(kind)


def test_a_spawned_worker_unpickles_what_a_program_makes_after_install(tmp_path):
    (script := tmp_path / "job.py").write_text(
        "if __name__ == '__main__':\n"
        "    import multiprocessing, ms_compat\n"
        "    print(ms_compat.__name__, ms_compat.Tensor.__module__.split('.')[0])\n"
        "    ms_compat.install()\n"
        "    import mindspore\n"
        "    with multiprocessing.get_context('spawn').Pool(1) as pool:\n"
        "        print(pool.apply_async(len, [mindspore.Tensor([1, 2])]).get(300))\n"
    )
    environment = {**os.environ, "PYTHONPATH": os.path.dirname(ms_compat.__path__[0])}
    result = subprocess.run([sys.executable, script], capture_output=True, text=True, env=environment)
    assert result.stdout.split() == ["ms_compat", "ms_compat", "2"], result.stderr


def test_usual_import_statements():
    import mindspore.common.dtype as mstype
    import mindspore.ops.operations as P
    from mindspore.common.tensor import Tensor
    from mindspore.ops import functional as F

    assert F.cast(P.Add()(Tensor(1), 2), mstype.float16).tolist() == 3
    assert callable(ms_compat.tensor)


def test_a_star_import_leaves_builtins_alone():
    namespace = {}
    exec("from mindspore import *", namespace)
    assert "Tensor" in namespace
    assert not {"int", "float", "bool"} & namespace.keys()
    assert (ms_compat.int, ms_compat.float) == (ms_compat.int32, ms_compat.float32)


@pytest.mark.parametrize(
    ("statement", "kind", "name"),
    [
        ("import mindspore; mindspore.Nothing", AttributeError, "mindspore.Nothing"),
        ("from mindspore import ops; ops.Nothing", AttributeError, "mindspore.ops.Nothing"),
        ("from mindspore import context; context.nothing", AttributeError, "mindspore.context.nothing"),
        ("import mindspore.nothing.deeper", ImportError, "mindspore.nothing"),
        ("from mindspore.nn import Nothing", ImportError, "mindspore.nn.Nothing"),
        ("from mindspore.ops import operations as P; P.Nothing", AttributeError, "mindspore.ops.operations.Nothing"),
        ("from mindspore.ops.operations.nn_ops import Nothing", ImportError, "mindspore.ops.operations.nn_ops.Nothing"),
        ("from mindspore.ops.operations.sparse_ops import No", ImportError, "mindspore.ops.operations.sparse_ops.No"),
        ("from mindspore.ops.operations._grad_ops import No", ImportError, "mindspore.ops.operations._grad_ops.No"),
        ("import mindspore.ops.operations._grad_ops as G; G.X", AttributeError, "mindspore.ops.operations._grad_ops.X"),
        ("import mindspore.ops.operations.nothing_ops", ImportError, "mindspore.ops.operations.nothing_ops"),
        ("from mindspore.ops.operations import _nothing", ImportError, "mindspore.ops.operations._nothing"),
        ("from mindspore.common.api import nothing", ImportError, "mindspore.common.api.nothing"),
        ("from ms_compat import nothing", ImportError, "mindspore.nothing"),
    ],
)
def test_a_missing_name_says_so(statement, kind, name):
    with pytest.raises(kind, match=f"ms_compat does not provide '{name}'"):
        exec(statement)


def test_asking_whether_a_name_exists():
    assert importlib.util.find_spec("mindspore.nn") is not None
    assert importlib.util.find_spec("mindspore.nothing") is None
    assert not hasattr(ms_compat.ops, "Nothing")


def test_the_version_follows_the_release(release):
    assert ms_compat.version.__version__ == ms_compat.__version__
    assert ms_compat.__version__ == importlib.metadata.version("mindspore") == f"{release}.0"


def test_pickles_load_under_either_name():
    assert pickle.loads(b"cmindspore.common.tensor\nTensor\n.") is ms_compat.Tensor
    assert pickle.loads(pickle.dumps(ms_compat.float16)) is ms_compat.float16
    p = pickle.loads(pickle.dumps(ms_compat.Parameter([1.0], "w", requires_grad=False)))
    assert (p.name, p.requires_grad, p.tolist()) == ("w", False, [1])


def test_the_check_of_an_installation(capsys):
    ms_compat.run_check()
    assert "successfully" in capsys.readouterr().out
