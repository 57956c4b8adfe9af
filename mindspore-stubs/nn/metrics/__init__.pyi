# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import accuracy as accuracy
from . import confusion_matrix as confusion_matrix
from . import dice as dice
from . import error as error
from . import fbeta as fbeta
from . import loss as loss
from . import metric as metric
from . import occlusion_sensitivity as occlusion_sensitivity
from . import perplexity as perplexity
from . import precision as precision
from . import recall as recall
from . import roc as roc
from . import topk as topk
from ms_compat.nn.metrics import *
