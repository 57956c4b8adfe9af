"""Writing and reading MindRecord files."""

from ms_compat.mindrecord.converters import CsvToMR as CsvToMR
from ms_compat.mindrecord.converters import ImageNetToMR as ImageNetToMR
from ms_compat.mindrecord.converters import MnistToMR as MnistToMR
from ms_compat.mindrecord.converters import TFRecordToMR as TFRecordToMR
from ms_compat.mindrecord.exceptions import MindRecordException as MindRecordException
from ms_compat.mindrecord.exceptions import MRMAddSchemaError as MRMAddSchemaError
from ms_compat.mindrecord.exceptions import MRMBuildSchemaError as MRMBuildSchemaError
from ms_compat.mindrecord.exceptions import MRMDefineCategoryError as MRMDefineCategoryError
from ms_compat.mindrecord.exceptions import MRMDefineIndexError as MRMDefineIndexError
from ms_compat.mindrecord.exceptions import MRMGetMetaError as MRMGetMetaError
from ms_compat.mindrecord.exceptions import MRMInvalidSchemaError as MRMInvalidSchemaError
from ms_compat.mindrecord.exceptions import ParamTypeError as ParamTypeError
from ms_compat.mindrecord.exceptions import ParamValueError as ParamValueError
from ms_compat.mindrecord.exceptions import PathNotExistsError as PathNotExistsError
from ms_compat.mindrecord.filereader import FileReader as FileReader
from ms_compat.mindrecord.filewriter import FileWriter as FileWriter
from ms_compat.mindrecord.mindpage import MindPage as MindPage
from ms_compat.mindrecord.status import FAILED as FAILED
from ms_compat.mindrecord.status import SUCCESS as SUCCESS
