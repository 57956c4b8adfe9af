# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import amp as amp
from . import callback as callback
from . import dataset_helper as dataset_helper
from . import loss_scale_manager as loss_scale_manager
from . import metrics as metrics
from . import mind_ir_pb2 as mind_ir_pb2
from . import model as model
from . import serialization as serialization
from . import summary as summary
from . import train_thor as train_thor
from ms_compat.train._sliced import build_searched_strategy as build_searched_strategy
from ms_compat.train._sliced import ckpt_to_safetensors as ckpt_to_safetensors
from ms_compat.train._sliced import get_ckpt_path_with_strategy as get_ckpt_path_with_strategy
from ms_compat.train._sliced import load_distributed_checkpoint as load_distributed_checkpoint
from ms_compat.train._sliced import load_segmented_checkpoints as load_segmented_checkpoints
from ms_compat.train._sliced import merge_pipeline_strategys as merge_pipeline_strategys
from ms_compat.train._sliced import merge_sliced_parameter as merge_sliced_parameter
from ms_compat.train._sliced import rank_list_for_transform as rank_list_for_transform
from ms_compat.train._sliced import safetensors_to_ckpt as safetensors_to_ckpt
from ms_compat.train._sliced import transform_checkpoint_by_rank as transform_checkpoint_by_rank
from ms_compat.train._sliced import transform_checkpoints as transform_checkpoints
from ms_compat.train._sliced import unified_safetensors as unified_safetensors
from mindspore import data_sink as data_sink
from ms_compat.train import *
from ms_compat._private.train import *
