"""The attributes of each Cell, optimizer and callback are the real release's, and have its effect when set later.

`scripts/record_members.py` records them. A change that we refuse by name passes: it is not silently lost.
"""

import inspect
import re

import pytest
import torch

import ms_compat
from ms_compat import mint, nn, ops
from ms_compat._core import left_out
from tests.oracle import floats, members, outcomes, signatures

# A pattern matches "Class.attribute", and then the kind of difference: absent, value, effect or operands.
KNOWN = {
    "The state of MindSpore's compiler, and its switches for Ascend and the parameter server": r"""
        nn\.Cell\.\w+\ absent
        | .*\.(skip_auto_parallel_compile|is_graph_mode|support_non_tensor_inputs|\w*ascend\w*|enable_allfinite|gpu
        |use_graceful_exit|is_ps_server|use_dist_optimizer|\w+_opts|use_\w+_opt_flags|generator_step)\ absent
    """,
    "Pieces of MindSpore's own algorithm, where we call one kernel or another algorithm": r"""
        nn\.(LGamma|DiGamma|IGamma|LBeta|MSSSIM|MatDet|MatInverse|MatrixDiag\w*|MatrixSetDiag|SampledSoftmaxLoss|Jvp|Vjp
        |MultiFieldEmbeddingLookup|ClipByNorm|PipelineCell|GradAccumulationCell|MicroBatchInterleaved)\.\w+\ absent
        | nn\.(RNN|GRU|LSTM)\.rnn\ absent | nn\.Roll\.op_list\ absent | mint\.nn\.BCELoss\.bce_loss\ absent
        | .*SyncBatchNorm\.(group_name|is_global|rank_id|world_size|sync_batch_norm)\ absent
        | train\.TimeMonitor\.data_sink\ absent
        | (mint|experimental)\.optim\.\w+\.(\w*opt|op_\w+|pow|assign|max_\w+|continuous_\w+|global_amsgrad)\ absent
    """,
    "An operator that only reads a shape or a type, casts to float32 or counts the step is not called": r"""
        .*\.(shape|shape_op|dtype|cast|assignadd)\ operands | nn\.BatchNorm1d\.reshape\ operands
    """,
    "The layer calls one kernel, as 2.10's GroupNorm does, and these members are for subclasses": r"""
        nn\.GroupNorm\.\w+\ operands | nn\.CosineEmbeddingLoss\.reduce_sum\ operands
    """,
    "Another callable that does the same": r"""
        nn\.(\w+Pool1d|GroupNorm)\.(shape|reshape|square)\ value | nn\.Rprop\.fill\ value | .*\.grad_reducer\ value
        | nn\.\w+\.(out_proj|linear1|linear2)\ value
    """,
    "The same setting, as the other release holds it or as it was given": r"""
        nn\.\w+Pad\dd\.padding\ value | nn\.(GELU\.approximate|RReLU\.(lower|upper)|Roll\.(axis|shift))\ value
        | nn\.AdaptiveMaxPool3d\.output_size\ value | nn\.TrainOneStepWithLossScaleCell\.sens\ value
        | mint\.nn\.(MaxUnpool2d\.stride|SyncBatchNorm\.process_group)\ value
        | mint\.optim\.(\w+\.increase_tensor|SGD\.defaults)\ value
    """,
    "Subclasses take the branch that looks at the gradients, which works on any device": r".*\.gpu_target\ value",
    "It is random, or depends on the folder, the clock or the device": r"""
        train\.TimeMonitor\.epoch_time\ value | nn\.AdaFactor\.use_fused_ada_factor\ value |
        nn\.Embedding\.init_tensor\ value | train\.BackupAndRestore\.backup_file\ value | nn\.RReLU\.construct\ effect
    """,
    "MindSpore keeps a copy in an operator and ignores the change. Here it counts": r"""
        nn\.\w+\.use_nesterov\ effect | nn\.AdaFactor\.(scale_parameter|use_first_moment)\ effect
        | nn\.(GLU\.dim|BCEWithLogitsLoss\.reduction)\ effect
    """,
    "The flag then contradicts the learning rate, which raises here": r"nn\.\w+\.(is_group_lr|dynamic_lr)\ effect",
    "MindSpore's CPU kernels are wrong: FTRL's L1 term, and mint's optimizers leave the weights as they are": r"""
        nn\.FTRL\.l1\ effect | mint\.optim\.(Adam|SGD)\.construct\ effect
    """,
}
DECIDE_THE_WEIGHTS = "affine|channels|features|groups|kernel_size|shape|track_running_stats"
NEEDS_PROCESSES = ("nn.DistributedGradReducer",)


def differences(name, recorded, tally):
    instance = members.make(name)
    is_comparable = recorded["outcome"] is not None and members.agree(recorded["outcome"], members.outcome(name))
    if recorded["outcome"] is not None and not is_comparable:
        yield f"{name}.construct effect"
    for key, sketch in recorded["members"].items():
        if not hasattr(instance, key):
            yield f"{name}.{key} absent"
            continue
        if members.sketch(getattr(instance, key)) != sketch:
            yield f"{name}.{key} value"
        else:
            tally["members", "equal"] += 1
        if is_comparable and key in recorded["trials"]:
            verdict = trial(name, key, members.is_operator(sketch), recorded["trials"][key])
            if verdict in ("effect", "operands"):
                yield f"{name}.{key} {verdict}"
            else:
                tally["members set later", verdict] += 1


def trial(name, key, is_operator, expected):
    try:
        found = (members.operands if is_operator else members.outcome)(name, key)
    except NotImplementedError as error:
        assert repr(key) in str(error)
        return "refused"
    except (TypeError, ValueError, IndexError):
        return "effect"
    if is_operator and found[0] != expected[0]:
        return "operands"
    return "as there" if members.agree(*((expected[1], found[1]) if is_operator else (expected, found))) else "effect"


def test_against_the_releases(tally):
    found = set()
    for release in outcomes.RELEASES:
        ms_compat.set_api(release)
        for name, recorded in outcomes.load(release, "members").items():
            kind = signatures.find(name)
            if kind is not None and not left_out.reason(kind) and name not in NEEDS_PROCESSES:
                found.update(differences(name, recorded, tally))
    excused = {why: {x for x in found if re.fullmatch(pattern, x, re.VERBOSE)} for why, pattern in KNOWN.items()}
    tally["members", "known differences"] = len(found)
    assert sorted(found.difference(*excused.values())) == []
    assert [why for why, matches in excused.items() if not matches] == []


def test_mint_layers_read_their_settings_on_each_call():
    """Most have no kernel on MindSpore's CPU. There each hands its attributes to a function."""
    compared = 0
    for name, recorded in outcomes.load("2.10", "members").items():
        if not name.startswith("mint.nn.") or recorded["outcome"] is not None:
            continue
        for key in inspect.signature(signatures.find(name).__init__).parameters.keys() & recorded["members"].keys():
            if not members.is_setting(recorded["members"][key]) or re.search(DECIDE_THE_WEIGHTS, key):
                continue
            try:
                expected = members.outcome_if_made_with(name, key)
            except (TypeError, ValueError):
                continue  # the other value does not fit the input
            assert members.agree(expected, members.outcome(name, key)), f"{name}.{key}"
            compared += 1
    assert compared > 50


@pytest.mark.parametrize(
    "name, settings",
    [
        ("MaxPool1d", dict(pad_mode="pad", padding=1, return_indices=True)),
        ("MaxPool2d", dict(pad_mode="pad", padding=(1, 0), dilation=(1, 2), ceil_mode=True)),
        ("MaxPool3d", dict(pad_mode="pad", padding=1)),
        ("MaxPool3d", dict(pad_mode="pad", return_indices=True)),
        ("AvgPool1d", dict(pad_mode="pad", padding=1, count_include_pad=False)),
        ("AvgPool2d", dict(pad_mode="same")),
        ("AvgPool2d", dict(pad_mode="same", divisor_override=2)),
        ("AvgPool2d", dict(pad_mode="pad", padding=(0, 1), ceil_mode=True)),
        ("AvgPool3d", dict(pad_mode="same")),
    ],
)
@pytest.mark.parametrize("batch", [(), (2,)])
def test_a_pool_gives_the_same_through_its_operator(name, settings, batch):
    layer, x = getattr(nn, name)(3, 2, **settings), floats(*batch, 2, *[6] * int(name[-2]))
    expected = outcomes.describe(layer(x))
    assert isinstance(getattr(layer, f"{name[:3].lower()}_pool"), ops.Primitive)
    assert not list(outcomes.differences(expected, outcomes.describe(layer(x)), name))


def test_a_member_that_our_construct_does_not_read():
    class Own(nn.LogSigmoid):
        def construct(self, x):
            return self.exp(x)

    layer, own = nn.LogSigmoid(), Own()
    layer.exp, layer.log, own.exp = ops.Exp().shard(((1,),)), ops.log, ops.Neg()
    assert own(ops.ones(1)).item() == -1
    for other in (ops.Neg(), ops.neg, nn.ReLU()):
        with pytest.raises(NotImplementedError, match="'exp'"):
            layer.exp = other


def test_instances_do_not_share_an_operator():
    first, second = nn.ReLU(), nn.ReLU()
    first.relu.shard(((2,),))
    assert "in_strategy" in first.relu.attrs and "in_strategy" not in second.relu.attrs


@pytest.mark.filterwarnings("ignore")
def test_torch_compiles_layers_whole():
    layers = [
        nn.Conv2d(2, 2, 1, has_bias=True),
        mint.nn.Conv2d(2, 2, 1),
        nn.MaxPool2d(2),
        mint.nn.Linear(2, 2),
        nn.Tanh(),
    ]
    net, x = nn.SequentialCell(layers), ms_compat.to_torch(floats(1, 2, 3, 3))
    torch.testing.assert_close(torch.compile(net, fullgraph=True, backend="eager")(x), net(x))
