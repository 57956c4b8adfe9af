"""`mindspore.train`: `Model`, its callbacks and metrics, checkpoints and summaries."""

from ms_compat.amp._managers import *
from ms_compat.amp._training import *
from ms_compat.nn.metrics import *
from ms_compat.train._background import async_ckpt_thread_status as async_ckpt_thread_status
from ms_compat.train._background import load_checkpoint_async as load_checkpoint_async
from ms_compat.train._export import export as export
from ms_compat.train._mindir import load as load
from ms_compat.train._mindir import load_mindir as load_mindir
from ms_compat.train._mindir import save_mindir as save_mindir
from ms_compat.train.callback import *
from ms_compat.train.dataset_helper import *
from ms_compat.train.model import *
from ms_compat.train.serialization import load_checkpoint as load_checkpoint
from ms_compat.train.serialization import load_param_into_net as load_param_into_net
from ms_compat.train.serialization import save_checkpoint as save_checkpoint
from ms_compat.train.summary import SummaryRecord as SummaryRecord
from ms_compat.train.train_thor import ConvertModelUtils as ConvertModelUtils
