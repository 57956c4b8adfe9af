# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import algo_parameter_config as algo_parameter_config
from . import auto_parallel as auto_parallel
from . import checkpoint_convert as checkpoint_convert
from . import checkpoint_transform as checkpoint_transform
from . import nn as nn
from . import shard as shard
from . import transform_safetensors as transform_safetensors
from ms_compat.train._sliced import build_searched_strategy as build_searched_strategy
from ms_compat.train._sliced import ckpt_to_safetensors as ckpt_to_safetensors
from ms_compat.train._sliced import convert_checkpoint_by_rank as convert_checkpoint_by_rank
from ms_compat.train._sliced import convert_checkpoints as convert_checkpoints
from ms_compat.train._sliced import get_ckpt_path_with_strategy as get_ckpt_path_with_strategy
from ms_compat.train._sliced import load_distributed_checkpoint as load_distributed_checkpoint
from ms_compat.train._sliced import load_segmented_checkpoints as load_segmented_checkpoints
from ms_compat.train._sliced import merge_pipeline_strategys as merge_pipeline_strategys
from ms_compat.train._sliced import merge_sliced_parameter as merge_sliced_parameter
from ms_compat.train._sliced import rank_list_for_convert as rank_list_for_convert
from ms_compat.train._sliced import rank_list_for_transform as rank_list_for_transform
from ms_compat.train._sliced import safetensors_to_ckpt as safetensors_to_ckpt
from ms_compat.train._sliced import transform_checkpoint_by_rank as transform_checkpoint_by_rank
from ms_compat.train._sliced import transform_checkpoints as transform_checkpoints
from ms_compat.train._sliced import unified_safetensors as unified_safetensors
from ms_compat.parallel import *
from ms_compat._private.parallel import *
from ms_compat._private.parallel._cost_model_context import *
from ms_compat._private.parallel._utils import *
