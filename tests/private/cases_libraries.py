"""The private names through which MindFormers and MindNLP build on MindSpore."""

import os
import time

import mindspore as ms
import numpy as np

from tests.oracle import scenario
from tests.oracle.cases import raised
from tests.oracle.samples import count, floats

NEW = ("2.10",)


@scenario(releases=NEW)
def checks_of_arguments():
    from mindspore._checkparam import args_type_check, check_subclass

    @args_type_check(int, name=(str, list))
    def named(size, name=None, other=0):
        return size

    @args_type_check(size=int)
    def loose(**kwargs):
        return len(kwargs)

    calls = [raised(named, *given) for given in [(1, "a", 0.5), (None,), (1.0,), (1, 2)]]
    kinds = [raised(check_subclass, "x", ms.float16, wanted, "Op") for wanted in (ms.dtype.number_type, ms.int8)]
    return calls, raised(loose, size=1, other=""), raised(loose, size=""), kinds


@scenario(releases=NEW)
def a_state_made_from_the_record_of_a_weight():
    weight, state = ms.Parameter(floats(2), "weight", False, parallel_optimizer=False), ms.Parameter(floats(2))
    had_clones = hasattr(weight.param_info, "cloned_obj")
    weight.param_info.cloned_obj = []
    weight.param_info.cloned_obj.append(state)
    state.param_info = weight.param_info.clone()
    state.name = "m." + state.name
    weight.param_info.requires_grad = True
    flags = [[x.name, x.requires_grad, x.parallel_optimizer] for x in (weight, state)]
    return flags, had_clones, len(weight.param_info.cloned_obj), hasattr(state.param_info, "cloned_obj")


@scenario(releases=NEW)
def small_operators():
    from mindspore.nn.wrap.cell_wrapper import _MicroBatch
    from mindspore.ops.operations._sequence_ops import TensorToScalar
    from mindspore.ops.primitive import _primexpr

    doubled = _primexpr(lambda n: 2 * n)
    return (
        _MicroBatch(2)(1, count(4, 2), count(2)),
        raised(_MicroBatch(2), 0, count(3)),
        TensorToScalar()(ms.Tensor([3])),
        doubled(4),
        _primexpr(get_instance=False)(lambda n: n + 1)()(4),
    )


@scenario(releases=NEW)
def names_that_are_functions_and_modules():
    from mindspore.common import jit, lazy_inline, no_inline
    from mindspore.common.lazy_inline import lazy_inline as from_module

    return [jit is ms.jit, lazy_inline is ms.lazy_inline is from_module, no_inline is ms.no_inline]


@scenario(releases=NEW)
def the_parallel_mode():
    from mindspore.communication._comm_helper import _is_initialized
    from mindspore.parallel._cost_model_context import _set_rp_matmul_mem_coef
    from mindspore.parallel._utils import _is_in_auto_parallel_mode

    found = [_is_initialized(), _set_rp_matmul_mem_coef(0.2), _is_in_auto_parallel_mode()]
    ms.set_auto_parallel_context(parallel_mode="semi_auto_parallel")
    found.append(_is_in_auto_parallel_mode())
    ms.reset_auto_parallel_context()
    return found


@scenario
def seeded_starting_values():
    from mindspore.common.initializer import _INITIALIZER_ALIAS, _init_random_uniform

    ms.set_seed(3)
    return _init_random_uniform(-1, 2, (2, 3)), [_INITIALIZER_ALIAS[name].__name__ for name in ("zeros", "he_normal")]


@scenario
def the_domains_of_data_sets():
    from mindspore import dataset as ds

    with open("rows.csv", "w") as file:
        file.write("a\n1\n")
    os.makedirs("images/cats")
    text = ds.TextFileDataset("rows.csv")
    sets = [text, text.batch(1), ds.CSVDataset("rows.csv"), ds.ImageFolderDataset("images"), ds.NumpySlicesDataset([1])]
    return [[isinstance(x, kind) for kind in (ds.VisionBaseDataset, ds.TextBaseDataset)] for x in (*sets, [1])]


@scenario(releases=NEW)
def transforms_made_of_the_data_engines():
    import mindspore._c_dataengine as engine
    from mindspore.dataset.core.datatypes import mstype_to_detype
    from mindspore.dataset.text import NormalizeForm, Vocab
    from mindspore.dataset.text.transforms import DE_C_INTER_NORMALIZE_FORM, TextTensorOperation

    class Made(TextTensorOperation):
        def __init__(self, operation):
            super().__init__()
            self.operation = operation

        def parse(self):
            return self.operation

    form, kind = DE_C_INTER_NORMALIZE_FORM.get(NormalizeForm.NFD), str(mstype_to_detype(ms.int16))
    tokens = Made(engine.BasicTokenizerOperation(True, False, form, False, False))(np.array("Hello, Café"))
    vocabs = engine.Vocab.from_dict({"cafe": 4, "?": 1}), Vocab.from_list(["?", "hello"]).c_vocab
    return tokens.tolist(), [Made(engine.LookupOperation(vocab, "?", kind))(tokens) for vocab in vocabs]


@scenario(releases=NEW)
def checkpoints_as_entries_and_in_the_background():
    from mindspore.train.serialization import _exec_save, _parse_ckpt_proto

    _exec_save("own.ckpt", {"w": [[2, 3], "Float32", np.arange(6, dtype="float32")]})
    (entry,) = _parse_ckpt_proto("own.ckpt", None, None, None).value
    fields = entry.tag, list(entry.tensor.dims), entry.tensor.tensor_type, entry.tensor.tensor_content.hex()
    return fields, ms.load_checkpoint_async("own.ckpt").result()["w"].asnumpy(), ms.async_ckpt_thread_status()


@scenario(releases=NEW)
def a_manager_of_checkpoints():
    from mindspore.train.callback._checkpoint import CheckpointManager

    names, now, manager = (
        ["a-1_1", "a-1_2", "a-1_3", "a-2_1", "a-best", "ab-1_1", "a_1-1_1"],
        time.time(),
        CheckpointManager(),
    )
    os.mkdir("kept")
    for name, age in zip(names, [900, 500, 50, 20, 0, 0, 0]):
        open(f"kept/{name}.ckpt", "w").close()
        os.utime(f"kept/{name}.ckpt", (now - age, now - age))
    manager.update_ckpoint_filelist("kept", "a")
    before = manager.ckpoint_num
    manager.remove_oldest_ckpoint_file()
    manager.keep_one_ckpoint_per_minutes(1, now)
    return before, sorted(manager.ckpoint_filelist), sorted(os.listdir("kept"))


@scenario(releases=NEW)
def a_vocabulary_from_a_method_of_the_data_set():
    rows = ms.dataset.NumpySlicesDataset({"words": [["b", "a"], ["b", "c"]]}, shuffle=False)
    return sorted(rows._build_vocab(["words"], None, 2, ["?"], True).vocab().items())
