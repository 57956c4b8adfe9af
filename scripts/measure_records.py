"""Measure the peak memory of writing and reading record files of two sizes, each in a process of its own."""

import os
import resource
import struct
import subprocess
import sys
import tempfile

os.environ["MS_COMPAT_DEVICE"] = "cpu"

from tensorboard.compat.tensorflow_stub.pywrap_tensorflow import masked_crc32c

import ms_compat as ms
from ms_compat.formats import tfrecord

ROW_BYTES, MEBIBYTES = 1 << 16, (128, 2048)


def write_mindrecord(path, rows):
    writer = ms.mindrecord.FileWriter(path)
    writer.add_schema({"data": {"type": "bytes"}, "label": {"type": "int32"}})
    for _ in range(rows // 64):
        writer.write_raw_data([{"data": os.urandom(ROW_BYTES), "label": 0} for _ in range(64)])
    writer.commit()


def read_mindrecord(path, rows):
    assert sum(1 for _ in ms.dataset.MindDataset(path, num_parallel_workers=1)) == rows


def write_tfrecord(path, rows):
    example = tfrecord._CLASSES["Example"]()
    example.features.entries.add(name=b"data").feature.bytes.values.append(bytes(ROW_BYTES))
    data = example.SerializeToString()
    parts = (struct.pack("<Q", len(data)), data)
    record = b"".join(part + struct.pack("<I", masked_crc32c(part)) for part in parts)
    with open(path, "wb") as file:
        file.writelines(record for _ in range(rows))


def read_tfrecord(path, rows):
    assert sum(1 for _ in ms.dataset.TFRecordDataset(path, shuffle=False)) == rows


def peak_mebibytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10


def main():
    for size in MEBIBYTES:
        for jobs in ((write_mindrecord, read_mindrecord), (write_tfrecord, read_tfrecord)):
            with tempfile.TemporaryDirectory() as folder:
                for job in jobs:
                    subprocess.run([sys.executable, __file__, job.__name__, f"{folder}/data", str(size)], check=True)


if __name__ == "__main__":
    if len(sys.argv) == 1:
        main()
    else:
        name, path, size = sys.argv[1:]
        ms.dataset.config.set_seed(0)
        before = peak_mebibytes()
        globals()[name](path, (int(size) << 20) // ROW_BYTES)
        print(f"{name} of {size} MiB: {peak_mebibytes() - before} MiB above the import", flush=True)
