# Written by scripts/write_stubs.py.
# mypy: ignore-errors
import builtins
from collections.abc import Callable
from typing import Any, overload
from . import amp as amp
from . import boost as boost
from . import common as common
from . import communication as communication
from . import compression as compression
from . import context as context
from . import dataset as dataset
from . import device_context as device_context
from . import dtype as dtype
from . import experimental as experimental
from . import hal as hal
from . import log as log
from . import mindrecord as mindrecord
from . import mint as mint
from . import multiprocessing as multiprocessing
from . import nn as nn
from . import numpy as numpy
from . import ops as ops
from . import parallel as parallel
from . import profiler as profiler
from . import rewrite as rewrite
from . import runtime as runtime
from . import scipy as scipy
from . import train as train
from . import utils as utils
from . import version as version
from ms_compat.rewrite import ArgType as ArgType
from ms_compat.mindrecord import CsvToMR as CsvToMR
from ms_compat.mindrecord import FAILED as FAILED
from ms_compat.mindrecord import FileReader as FileReader
from ms_compat.mindrecord import FileWriter as FileWriter
from ms_compat.mindrecord import ImageNetToMR as ImageNetToMR
from ms_compat.parallel import Layout as Layout
from ms_compat.mindrecord import MindPage as MindPage
from ms_compat.mindrecord import MnistToMR as MnistToMR
from ms_compat.rewrite import Node as Node
from ms_compat.rewrite import NodeType as NodeType
from ms_compat.rewrite import PatternEngine as PatternEngine
from ms_compat.rewrite import PatternNode as PatternNode
from ms_compat.rewrite import Replacement as Replacement
from ms_compat.mindrecord import SUCCESS as SUCCESS
from ms_compat.rewrite import ScopedValue as ScopedValue
from ms_compat.rewrite import SparseFunc as SparseFunc
from ms_compat.rewrite import SymbolTree as SymbolTree
from ms_compat.mindrecord import TFRecordToMR as TFRecordToMR
from ms_compat.rewrite import TreeNodeHelper as TreeNodeHelper
from ms_compat.rewrite import ValueType as ValueType
from ms_compat.rewrite import VarNode as VarNode
from ms_compat.train._sliced import build_searched_strategy as build_searched_strategy
from ms_compat.train._sliced import ckpt_to_safetensors as ckpt_to_safetensors
from ms_compat.train._sliced import get_ckpt_path_with_strategy as get_ckpt_path_with_strategy
from ms_compat.train._sliced import load_distributed_checkpoint as load_distributed_checkpoint
from ms_compat.train._sliced import load_segmented_checkpoints as load_segmented_checkpoints
from ms_compat.train._sliced import merge_pipeline_strategys as merge_pipeline_strategys
from ms_compat.train._sliced import merge_sliced_parameter as merge_sliced_parameter
from ms_compat.train._sliced import rank_list_for_transform as rank_list_for_transform
from ms_compat.common._run_check import run_check as run_check
from ms_compat.train._sliced import safetensors_to_ckpt as safetensors_to_ckpt
from ms_compat.parallel.shard import shard as shard
from ms_compat.rewrite import sparsify as sparsify
from ms_compat.train._sliced import transform_checkpoint_by_rank as transform_checkpoint_by_rank
from ms_compat.train._sliced import transform_checkpoints as transform_checkpoints
from ms_compat.train._sliced import unified_safetensors as unified_safetensors
__version__: str
bool = dtype.bool
float = dtype.float
int = dtype.int
@overload
def data_sink(fn: Callable[..., Any], dataset: Any, sink_size: builtins.int = 1, jit_config: Any = None, input_signature: Any = None) -> Callable[[], Any]: 'A function that calls `fn` on each of the next `sink_size` batches, and returns the last result.'
@overload
def data_sink(fn: Callable[..., Any], dataset: Any, steps: builtins.int, sink_size: builtins.int = 1, jit: builtins.bool = False) -> Callable[[], Any]: ...
from ms_compat import *
