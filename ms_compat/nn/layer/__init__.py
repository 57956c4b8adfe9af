"""The layers, a module per topic."""

from ms_compat.nn.layer.activation import *
from ms_compat.nn.layer.adaptive_pooling import *
from ms_compat.nn.layer.arranging import *
from ms_compat.nn.layer.attention import *
from ms_compat.nn.layer.basic import *
from ms_compat.nn.layer.clipping import *
from ms_compat.nn.layer.combined import *
from ms_compat.nn.layer.container import *
from ms_compat.nn.layer.conv import *
from ms_compat.nn.layer.dense import *
from ms_compat.nn.layer.dropping import *
from ms_compat.nn.layer.embedding import *
from ms_compat.nn.layer.image import *
from ms_compat.nn.layer.linalg import *
from ms_compat.nn.layer.normalization import *
from ms_compat.nn.layer.padding import *
from ms_compat.nn.layer.pooling import *
from ms_compat.nn.layer.quant import *
from ms_compat.nn.layer.resizing import *
from ms_compat.nn.layer.rnn_cells import *
from ms_compat.nn.layer.rnns import *
from ms_compat.nn.layer.sparse import *
from ms_compat.nn.layer.special import *
from ms_compat.nn.layer.statistics import *
from ms_compat.nn.layer.tensor_array import *
from ms_compat.nn.layer.transformer import *
