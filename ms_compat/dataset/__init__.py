"""Data pipelines: sources, the operations on them, samplers and iterators."""

from ms_compat import context as context
from ms_compat._core import checks as _checks
from ms_compat.dataset import audio as audio
from ms_compat.dataset import callback as callback
from ms_compat.dataset import config as config
from ms_compat.dataset import samplers as samplers
from ms_compat.dataset import text as text
from ms_compat.dataset import transforms as transforms
from ms_compat.dataset import vision as vision
from ms_compat.dataset._base import Dataset as Dataset
from ms_compat.dataset._batching import BatchDataset as BatchDataset
from ms_compat.dataset._batching import BatchInfo as BatchInfo
from ms_compat.dataset._batching import BucketBatchByLengthDataset as BucketBatchByLengthDataset
from ms_compat.dataset._batching import PaddedBatchDataset as PaddedBatchDataset
from ms_compat.dataset._detection import CocoDataset as CocoDataset
from ms_compat.dataset._detection import VOCDataset as VOCDataset
from ms_compat.dataset._generators import GeneratorDataset as GeneratorDataset
from ms_compat.dataset._generators import NumpySlicesDataset as NumpySlicesDataset
from ms_compat.dataset._generators import PaddedDataset as PaddedDataset
from ms_compat.dataset._graph_data import GraphData as GraphData
from ms_compat.dataset._graph_data import OutputFormat as OutputFormat
from ms_compat.dataset._graph_data import SamplingStrategy as SamplingStrategy
from ms_compat.dataset._image_files import CelebADataset as CelebADataset
from ms_compat.dataset._image_files import ImageFolderDataset as ImageFolderDataset
from ms_compat.dataset._image_files import ManifestDataset as ManifestDataset
from ms_compat.dataset._mapping import FilterDataset as FilterDataset
from ms_compat.dataset._mapping import MapDataset as MapDataset
from ms_compat.dataset._mapping import ProjectDataset as ProjectDataset
from ms_compat.dataset._mapping import RenameDataset as RenameDataset
from ms_compat.dataset._mindrecord import MindDataset as MindDataset
from ms_compat.dataset._named.annotated_images import *
from ms_compat.dataset._named.classified_images import *
from ms_compat.dataset._named.fake_images import *
from ms_compat.dataset._named.small_images import *
from ms_compat.dataset._named.sounds import *
from ms_compat.dataset._named.texts import *
from ms_compat.dataset._ordering import ConcatDataset as ConcatDataset
from ms_compat.dataset._ordering import RepeatDataset as RepeatDataset
from ms_compat.dataset._ordering import ShuffleDataset as ShuffleDataset
from ms_compat.dataset._ordering import SkipDataset as SkipDataset
from ms_compat.dataset._ordering import SyncWaitDataset as SyncWaitDataset
from ms_compat.dataset._ordering import TakeDataset as TakeDataset
from ms_compat.dataset._ordering import ZipDataset as ZipDataset
from ms_compat.dataset._packed_images import Cifar10Dataset as Cifar10Dataset
from ms_compat.dataset._packed_images import Cifar100Dataset as Cifar100Dataset
from ms_compat.dataset._packed_images import EMnistDataset as EMnistDataset
from ms_compat.dataset._packed_images import FashionMnistDataset as FashionMnistDataset
from ms_compat.dataset._packed_images import KMnistDataset as KMnistDataset
from ms_compat.dataset._packed_images import MnistDataset as MnistDataset
from ms_compat.dataset._packed_images import QMnistDataset as QMnistDataset
from ms_compat.dataset._schema import RandomDataset as RandomDataset
from ms_compat.dataset._schema import Schema as Schema
from ms_compat.dataset._sources import DatasetCache as DatasetCache
from ms_compat.dataset._sources import MappableDataset as MappableDataset
from ms_compat.dataset._sources import SourceDataset as SourceDataset
from ms_compat.dataset._text_files import CSVDataset as CSVDataset
from ms_compat.dataset._text_files import TextFileDataset as TextFileDataset
from ms_compat.dataset._tfrecord import TFRecordDataset as TFRecordDataset
from ms_compat.dataset.callback import DSCallback as DSCallback
from ms_compat.dataset.callback import WaitedDSCallback as WaitedDSCallback
from ms_compat.dataset.config import ErrorSamplesMode as ErrorSamplesMode
from ms_compat.dataset.config import get_callback_timeout as get_callback_timeout
from ms_compat.dataset.config import get_debug_mode as get_debug_mode
from ms_compat.dataset.config import get_enable_shared_mem as get_enable_shared_mem
from ms_compat.dataset.config import get_enable_watchdog as get_enable_watchdog
from ms_compat.dataset.config import get_error_samples_mode as get_error_samples_mode
from ms_compat.dataset.config import get_multiprocessing_timeout_interval as get_multiprocessing_timeout_interval
from ms_compat.dataset.config import get_num_parallel_workers as get_num_parallel_workers
from ms_compat.dataset.config import get_seed as get_seed
from ms_compat.dataset.config import set_seed as set_seed
from ms_compat.dataset.iterators import DictIterator as DictIterator
from ms_compat.dataset.iterators import TupleIterator as TupleIterator
from ms_compat.dataset.samplers import BuiltinSampler as BuiltinSampler
from ms_compat.dataset.samplers import DistributedSampler as DistributedSampler
from ms_compat.dataset.samplers import IterSampler as IterSampler
from ms_compat.dataset.samplers import PKSampler as PKSampler
from ms_compat.dataset.samplers import RandomSampler as RandomSampler
from ms_compat.dataset.samplers import Sampler as Sampler
from ms_compat.dataset.samplers import SequentialSampler as SequentialSampler
from ms_compat.dataset.samplers import Shuffle as Shuffle
from ms_compat.dataset.samplers import SubsetRandomSampler as SubsetRandomSampler
from ms_compat.dataset.samplers import SubsetSampler as SubsetSampler
from ms_compat.dataset.samplers import WeightedRandomSampler as WeightedRandomSampler
from ms_compat.dataset.transforms._base import Implementation as Implementation
from ms_compat.dataset.vision import ToNumpy as ToNumpy


def zip(datasets: tuple[Dataset, ...]) -> Dataset:
    """The columns of `datasets` side by side."""
    if len(_checks.instance("datasets", datasets, tuple)) < 2:
        raise ValueError(f"For 'zip', 'datasets' must be two or more, but got {len(datasets)}.")
    return ZipDataset(datasets)
