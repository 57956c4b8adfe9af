"""What `check` finds in calls. The oracle for a refusal is the call itself."""

import pytest

import ms_compat as ms
from ms_compat import porting
from ms_compat.porting import _refusals
from tests.porting._support import write


def found(source):
    report = porting.check(write("a.py", f"import mindspore as ms\n{source}\n"))
    assert not report.errors
    return report.findings


@pytest.mark.parametrize(
    "call",
    [
        "ms.save_checkpoint([], 'a.ckpt', enc_key=b'0123456789abcdef')",
        "ms.load_param_into_net(ms.nn.ReLU(), {}, False, True)",
        "ms.ops.DynamicRNN(keep_prob=0.5)",
        "ms.amp.auto_mixed_precision(ms.nn.ReLU(), 'auto')",
        "ms.numpy.gradient(ms.ops.ones(3), edge_order=2)",
        "ms.Model(ms.nn.ReLU(), boost_config_dict={'a': 1})",
        "ms.load('a.mindir', dec_key=b'1')",
        "ms.Parameter(ms.ops.ones(1)).init_data(layout=(1,))",
        "ms.set_context(mode=ms.GRAPH_MODE, grad_for_scalar=True)",
        "ms.context.set_context(nothing=len([]))",
        "ms.get_context('nothing')",
        "ms.set_auto_parallel_context(mirror_mean=True, pipeline_stages=2)",
    ],
)
def test_a_finding_is_the_error_of_the_call(call):
    (finding,) = found(call)
    with pytest.raises((NotImplementedError, ValueError)) as error:
        eval(call)
    assert finding.refused
    assert str(error.value).endswith(finding.refused)
    assert (finding.line, finding.stops) == (2, "import")


@pytest.mark.parametrize(
    "source",
    [
        "ms.save_checkpoint(net, 'a.ckpt', enc_key=None)",
        "ms.save_checkpoint(net, 'a.ckpt', enc_key=key)",
        "ms.load_param_into_net(*args, True, True)",
        "ms.load('a.mindir', dec_key=key)",
        "ms.Model(net, boost_config_dict={})",
        "ms.set_context(grad_for_scalar=False, save_graphs=True, precompile_only=flag, **more)",
        "ms.numpy.norm(vector, ord=2)",
        "x = ms.Tensor(1)\nx = other(x)\nx.nothing()",
        "x = ms.Tensor(1)\ndef f(x): x.nothing()",
        "x = ms.Tensor(1)\nfor x in xs: x.nothing()",
        "ms.Tensor.nothing = f\nms.Tensor(1).nothing()",
        "ms.Tensor(1).asnumpy().nothing()",
        "ms.nn.SequentialCell(layers).nothing()",
        "loss.backward()\nwindow.place()",
        "class A:\n def get_func_graph_proto(self): pass\na.get_func_graph_proto()",
    ],
)
def test_what_may_run_is_no_finding(source):
    assert not found(source)


@pytest.mark.parametrize(
    ("source", "name", "stops", "mindspore_lacks_it"),
    [
        ("ms.Tensor(1).nothing()", "Tensor.nothing", "import", True),
        ("x = ms.ops.ones(1)\ndef f(): x.nothing()", "Tensor.nothing", "call", True),
        ("model = ms.Model(net)\ntry: model.nothing()\nexcept AttributeError: pass", "Model.nothing", "nothing", True),
        ("net.get_func_graph_proto()", "nn.Cell.get_func_graph_proto", "import", False),
    ],
)
def test_methods(source, name, stops, mindspore_lacks_it):
    (finding,) = found(source)
    assert (finding.name, finding.stops, finding.mindspore_lacks_it) == (f"mindspore.{name}", stops, mindspore_lacks_it)


def test_refusals_are_listed_by_the_callers_names():
    assert {name for refusal in _refusals.refusals(ms.ops.BasicLSTMCell) for name in refusal.arguments} == {
        "keep_prob",
        "state_is_tuple",
    }
    assert ("bins",) in [refusal.arguments for refusal in _refusals.refusals(ms.numpy.histogram_bin_edges)]
    assert not _refusals.refusals(ms.ops.relu)
