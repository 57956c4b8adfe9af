"""`mindspore.train`: checkpoints and summaries."""

from ms_compat.train.serialization import load_checkpoint as load_checkpoint
from ms_compat.train.serialization import load_param_into_net as load_param_into_net
from ms_compat.train.serialization import save_checkpoint as save_checkpoint
from ms_compat.train.summary import SummaryRecord as SummaryRecord
