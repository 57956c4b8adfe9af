"""Data pipelines: sources, the operations on them, samplers and iterators."""

from ms_compat import context as context
from ms_compat._core import checks as _checks
from ms_compat.dataset import audio as audio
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
from ms_compat.dataset._generators import GeneratorDataset as GeneratorDataset
from ms_compat.dataset._generators import NumpySlicesDataset as NumpySlicesDataset
from ms_compat.dataset._generators import PaddedDataset as PaddedDataset
from ms_compat.dataset._mapping import FilterDataset as FilterDataset
from ms_compat.dataset._mapping import MapDataset as MapDataset
from ms_compat.dataset._mapping import ProjectDataset as ProjectDataset
from ms_compat.dataset._mapping import RenameDataset as RenameDataset
from ms_compat.dataset._ordering import ConcatDataset as ConcatDataset
from ms_compat.dataset._ordering import RepeatDataset as RepeatDataset
from ms_compat.dataset._ordering import ShuffleDataset as ShuffleDataset
from ms_compat.dataset._ordering import SkipDataset as SkipDataset
from ms_compat.dataset._ordering import TakeDataset as TakeDataset
from ms_compat.dataset._ordering import ZipDataset as ZipDataset
from ms_compat.dataset._sources import DatasetCache as DatasetCache
from ms_compat.dataset._sources import MappableDataset as MappableDataset
from ms_compat.dataset._sources import SourceDataset as SourceDataset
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


def zip(datasets: tuple[Dataset, ...]) -> Dataset:
    """The columns of `datasets` side by side."""
    if len(_checks.instance("datasets", datasets, tuple)) < 2:
        raise ValueError(f"For 'zip', 'datasets' must be two or more, but got {len(datasets)}.")
    return ZipDataset(datasets)
