"""The Transformer library of the PanGu family: `nn.transformer` in 1.10, and `parallel._transformer` in 2.0.

Its layers compute in float16. Their parallel configurations are checked, and split nothing.
"""

from ms_compat.nn.transformer.attention import AttentionMask as AttentionMask
from ms_compat.nn.transformer.attention import MultiHeadAttention as MultiHeadAttention
from ms_compat.nn.transformer.config import EmbeddingOpParallelConfig as EmbeddingOpParallelConfig
from ms_compat.nn.transformer.config import MoEConfig as MoEConfig
from ms_compat.nn.transformer.config import OpParallelConfig as OpParallelConfig
from ms_compat.nn.transformer.config import TransformerOpParallelConfig as TransformerOpParallelConfig
from ms_compat.nn.transformer.config import TransformerRecomputeConfig as TransformerRecomputeConfig
from ms_compat.nn.transformer.config import default_transformer_config as default_transformer_config
from ms_compat.nn.transformer.decoder import Transformer as Transformer
from ms_compat.nn.transformer.decoder import TransformerDecoder as TransformerDecoder
from ms_compat.nn.transformer.decoder import TransformerDecoderLayer as TransformerDecoderLayer
from ms_compat.nn.transformer.encoder import TransformerEncoder as TransformerEncoder
from ms_compat.nn.transformer.encoder import TransformerEncoderLayer as TransformerEncoderLayer
from ms_compat.nn.transformer.encoder import _get_lambda_func as _get_lambda_func
from ms_compat.nn.transformer.layers import FeedForward as FeedForward
from ms_compat.nn.transformer.layers import VocabEmbedding as VocabEmbedding
from ms_compat.nn.transformer.loss import CrossEntropyLoss as CrossEntropyLoss
