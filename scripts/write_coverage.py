"""Write docs/coverage.md: which public names of the recorded releases exist here, and why the others do not.

With --check it writes nothing, and exits with 1 if the page is out of date.
"""

from __future__ import annotations

import argparse
import re
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

import ms_compat  # noqa: E402

ms_compat.set_api("2.10")
ms_compat.install()

from ms_compat._core import left_out  # noqa: E402
from tests.oracle import signatures  # noqa: E402

PAGE = ROOT / "docs/coverage.md"
RELEASES = ("2.0", "2.10")

# A name takes the first reason whose pattern matches the whole of it. `train` repeats top-level names.
REASONS = {
    "Not meant to be public: they leak from an import, or are inner names of things that exist": r"""
        .*\.?absolute_import | numpy\..*_module | common\.initializer\..* | mint\.(?!distributed).* | nn\..*Ext
        | ops\.(\w+_ext|fill_|reshape_|shape_|type_as|stop_gradient_) | get_obj_module_and_name_info | is_\w*jit_forb\w+
        | amp\.(?!get_)\w+ | experimental\..*\.(bisect_right|jit_class)
        | mindrecord\.(EXCEPTIONS|SYS_ID|\w*Error\w*|LogRuntime)
        | dataset(\.config)?\.(\w*check\w*|[A-Z_0-9]+|\w+_to_\w+|\w+To\w+Mode|\w+BaseDataset|replace_none|\w*worker\w*
        |BlockReleasePair|DummyIterator|ExceptionHandler|FuncWrapper|GeneratorType|Pipe|Tensor|encrypt|import_module
        |flatten_single_lists|get_multiprocessing_start_method|select_sampler|sync_wait_for_dataset|to_list)
        | train\.SummaryRecord\.count
    """,
    "Custom operators in C++, which torch cannot load": r"ops\.Custom\w+",
    "Fused kernels, types and tools that exist only for Ascend": r"""
        ops\.(moe_\w+|nsa_\w+|Paged\w+|ReshapeAndCache|\w+_attention\w*|lightning_indexer|ApplyRotaryPosEmb|GroupTopk
        |multi_scale\w+|rotated_iou|all_gather_matmul|matmul_reduce_scatter|Dump\w+|[Tt]ensor[Dd]ump|ConfusionMatrix)
        | float8_\w+ | hifloat8 | qint4x2 | \w*sdc_\w+ | stress_detect | \w*TFT\w* | nn\.OptTFTWrapper
        | TrainFaultTolerance | RSCPluginHandle | \w*mindio\w* | \w*exec\w*_order_check | set_dump | OnRequestExit
        | ExitByRequest | FlopsUtilizationCollector | flops_collection | communication\.get_comm_name
        | dataset\.(GetOffloadModel|TransferDataset|Dataset\.(device_que|send|recv))
    """,
    "Splitting a model over devices, and the parameter server. Each process here holds the whole model": r"""
        Layout | \w*shard | ops\.[Rr]eshard | \w*strateg\w+ | \w*transform\w* | load_(distributed|segmented)_\w+
        | merge_sliced_parameter | parameter_broadcast | restore_group_info_list | sync_pipeline\w+
        | unified_safetensors | train\.Model\.infer_\w+_layout
        | nn\.(Pipeline\w+|VirtualDataset\w+|AdaSum\w+) | \w+(\.Cell)?\.set_param_fl
        | ops\.(Pull|Push|Map[CU]\w+|SubAndFilter|make_map_parameter) | \w+\.\w*persistent_data\w*
    """,
    "Rarer collectives. [distributed.md](distributed.md) lists those that exist": r"""
        ops\.(All\w+V\w*|BatchISendIRecv|Collective\w+|Neighbor\w+|P2POp|Reduce|ReduceScatterV|TCPStore|all_\w+|barrier
        |batch_isend_irecv|broadcast|\w+_object\w*|\w+_process_group\w*|gather_into_tensor|get_\w*(rank|backend|size)
        |i?recv|i?send|is_available|is_initialized|new_group|reduce|reduce_scatter\w*|scatter_tensor|set_comm_\w+)
    """,
    "THOR, a second-order optimizer that needs kernels of its own": r"nn\.(\w+Thor|thor) | ConvertNetUtils",
    "Splitting and converting MindIR files, MindInsight, and MindSpore's encrypted or obfuscated files": r"""
        export_split_mindir | convert_model | \w*obf\w+ | set_(enc|dec)_\w+ | parse_print
        | SummaryLandscape | mindrecord\.set_\w+
    """,
    "Streams, memory pools and storage, which torch manages here": r"""
        \w*[Ss]tream\w* | Event | DeviceCtx | \w*([Mm]em_?[Pp]ool|memory\w*) | PluggableAllocator | \w+_device_limit
        | UntypedStorage | swap_tensors
        | Tensor\.(offload\w*|pin_memory|\w*storage|delete_) | ops\.(MoveTo|move_to)
    """,
    "Internals of MindSpore's compiler and runtime": r"""
        (Tensor|Parameter|nn\.Cell|ops\.Primitive)\.\w+ | MsDispatchMode | TensorType | get_py_obj_dtype | uint
        | nn\.GetNextSingleOp | ops\.(CopyWithSlice|DtypeToEnum|[Gg]e[Ss]witch|GetNext|J|[Mm]erge|PyExecute|Reusing
        |\w+View
        |SliceGetItem|UpdateState|array_\w+|augassign_\w+|broadcast_gradient_args|dict_setitem|distribute|embed|env\w+
        |hastype|hyper_add|is_dynamic\w+|is_tensor_bool_cond|iter_converter|make_\w+|ms_\w*next|recompute_block
        |reduced_shape|ref_to_embed|switch_layer|tensor_operator_registry|typeof)
        | dataset\.(\w*[Ss]erializ\w+|compare|show|Dataset\.\w+|(config\.)?\w+Hook)
    """,
    "Data in OBS, graphs in memory, video, and the rarer transforms. See [data.md](data.md) and "
    "[transforms.md](transforms.md#left-out)": r"""
        dataset\.(\w+Dataset|Graph\w*|WorkerTarget|LineReader|SentencePieceModel
        |(audio|text)\.\w+|transforms\.Plugin|.*[Vv]ideo\w*)
    """,
    "Not built. None of the 442 public projects that were surveyed uses them": r"""
        EnvProfiler | async_ckpt_thread_status | ckpt_to_safetensors | safetensors_to_ckpt | load_checkpoint_async
        | (mindrecord\.)?Cifar\w+ToMR
    """,
}


def exists(name: str) -> bool:
    """An attribute that only instances have counts if the class declares it."""
    prefix, _, last = name.rpartition(".")
    owner = signatures.find(prefix)
    return hasattr(owner, last) or any(
        last in vars(kind).get("__annotations__", ()) for kind in getattr(owner, "__mro__", ())
    )


def refusal(name: str) -> str | None:
    prefix, _, last = name.rpartition(".")
    return left_out.reason(getattr(signatures.find(prefix), last, None))


def cell(total: int, absent: int, refusing: int) -> str:
    return f"{total - absent - refusing} of {total}{f' ({refusing})' if refusing else ''}" if total else ""


def page() -> str:
    namespaces = sorted([*signatures.MODULES, *signatures.CLASSES], key=str.lower)
    recorded = {r: {name for name in signatures.load(r) if name.rpartition(".")[0] in namespaces} for r in RELEASES}
    absent = sorted(name for name in set().union(*recorded.values()) if not exists(name))
    refusing = {name: why for name in set().union(*recorded.values()) if (why := refusal(name))}
    lines = [
        "# Coverage",
        "",
        "`scripts/write_coverage.py` writes this page. Each cell gives the names that exist here, out of all",
        "that `dir()` shows in that release. A name that is left out is absent, and using it raises an error.",
        "Those that [only import](#names-that-only-import) do not count as existing, and are given in brackets.",
        "",
        f"| namespace | {' | '.join(RELEASES)} |",
        "|---|" + "---|" * len(RELEASES),
    ]
    for namespace in namespaces:
        groups = [{name for name in recorded[r] if name.rpartition(".")[0] == namespace} for r in RELEASES]
        cells = [cell(len(group), len(group.intersection(absent)), len(group & refusing.keys())) for group in groups]
        lines.append(f"| `{namespace or 'mindspore'}` | {' | '.join(cells)} |")
    lines += ["", "## Left out"]
    for reason, pattern in REASONS.items():
        names = [name for name in absent if re.fullmatch(rf"(?:train\.)?(?:{pattern})", name, re.VERBOSE)]
        absent = [name for name in absent if name not in names]
        listed = ", ".join(f"`{name}`" for name in names)
        lines += ["", f"**{reason}.**", "", textwrap.fill(listed, 120)] if names else []
    if absent:
        sys.exit(f"These names are absent, and no reason matches them: {', '.join(absent)}")
    lines += ["", "## Names that only import", "", "They can be imported and declared, and refuse by name when run."]
    for why in sorted(set(refusing.values())):
        listed = ", ".join(f"`{name}`" for name in sorted(refusing) if refusing[name] == why)
        lines += ["", f"**{why[0].upper()}{why[1:]}.**", "", textwrap.fill(listed, 120)]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--check", action="store_true")
    if not parser.parse_args().check:
        PAGE.write_text(page())
    elif PAGE.read_text() != page():
        sys.exit(f"{PAGE} is out of date. Run scripts/write_coverage.py.")


if __name__ == "__main__":
    main()
