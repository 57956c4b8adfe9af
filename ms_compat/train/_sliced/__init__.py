"""MindSpore's functions for the checkpoints of a split model. Each works in one process, one tensor at a time."""

from ms_compat.train._sliced._loading import load_distributed_checkpoint as load_distributed_checkpoint
from ms_compat.train._sliced._loading import load_segmented_checkpoints as load_segmented_checkpoints
from ms_compat.train._sliced._loading import merge_sliced_parameter as merge_sliced_parameter
from ms_compat.train._sliced._strategies import build_searched_strategy as build_searched_strategy
from ms_compat.train._sliced._strategies import get_ckpt_path_with_strategy as get_ckpt_path_with_strategy
from ms_compat.train._sliced._strategies import merge_pipeline_strategys as merge_pipeline_strategys
from ms_compat.train._sliced._strategies import rank_list_for_transform as rank_list_for_transform
from ms_compat.train._sliced._transforming import ckpt_to_safetensors as ckpt_to_safetensors
from ms_compat.train._sliced._transforming import safetensors_to_ckpt as safetensors_to_ckpt
from ms_compat.train._sliced._transforming import transform_checkpoint_by_rank as transform_checkpoint_by_rank
from ms_compat.train._sliced._transforming import transform_checkpoints as transform_checkpoints
from ms_compat.train._sliced._transforming import unified_safetensors as unified_safetensors

# The names that `mindspore.parallel` has for them.
convert_checkpoint_by_rank = transform_checkpoint_by_rank
convert_checkpoints = transform_checkpoints
rank_list_for_convert = rank_list_for_transform
