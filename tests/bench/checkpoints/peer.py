"""Times TensorFlow. Each input line is a JSON request, and each output line its times."""

import functools
import json
import sys
import time

import tensorflow as tf

# The time of one op grows faster than its number of tensors. TensorFlow is fastest near this one.
BATCH_SIZE = 2000


@functools.lru_cache(maxsize=1)
def create_tensors(length_counts):
    lengths = [length for length, count in length_counts for _ in range(count)]
    return [tf.fill([length], index + 0.5) for index, length in enumerate(lengths)]


def split_batches(items):
    return [items[start : start + BATCH_SIZE] for start in range(0, len(items), BATCH_SIZE)]


def prepare_write(prefix, length_counts):
    tensors = create_tensors(tuple(map(tuple, length_counts)))
    names = [tf.constant(batch) for batch in split_batches([f"layer_{i}/kernel" for i in range(len(tensors))])]
    prefixes = [f"{prefix}-{i}" for i in range(len(names))] if len(names) > 1 else [prefix]

    def write():
        for batch_prefix, batch_names, batch in zip(prefixes, names, split_batches(tensors)):
            slices = tf.fill([len(batch)], "")
            tf.raw_ops.SaveV2(prefix=batch_prefix, tensor_names=batch_names, shape_and_slices=slices, tensors=batch)
        if len(prefixes) > 1:
            tf.raw_ops.MergeV2Checkpoints(checkpoint_prefixes=prefixes, destination_prefix=prefix, delete_old_dirs=False)

    return write


def prepare_get_tensor(prefix, _):
    def read():
        reader = tf.train.load_checkpoint(prefix)
        for name in reader.get_variable_to_shape_map():
            reader.get_tensor(name)

    return read


def prepare_restore(prefix, _):
    def read():
        dtypes = tf.train.load_checkpoint(prefix).get_variable_to_dtype_map()
        for names in split_batches(sorted(dtypes)):
            types = [dtypes[name] for name in names]
            tf.raw_ops.RestoreV2(prefix=prefix, tensor_names=names, shape_and_slices=[""] * len(names), dtypes=types)

    return read


for line in sys.stdin:
    name, *arguments = json.loads(line)
    operation = globals()[f"prepare_{name}"](*arguments)
    start, cpu_start = time.perf_counter(), time.process_time()
    operation()
    seconds = [time.perf_counter() - start, time.process_time() - cpu_start]
    print(json.dumps([1000 * each for each in seconds]), flush=True)
