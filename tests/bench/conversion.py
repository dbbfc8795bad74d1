"""Times TFRecordWriter on the records of a file, given as columns. Prints CPU milliseconds."""

import json
import sys
import time

import tensorflow as tf

REPEAT_COUNT = 3


def read_columns(path: str) -> list[tuple[str, str, list[list]]]:
    """Returns the name, the kind and the rows of each feature, as Python lists."""
    examples = [tf.train.Example.FromString(r) for r in tf.compat.v1.io.tf_record_iterator(path)]
    columns = []
    for name, feature in examples[0].features.feature.items():
        kind = feature.WhichOneof("kind")
        rows = [list(getattr(example.features.feature[name], kind).value) for example in examples]
        columns.append((name, kind, rows))
    return columns


def write_constructed(columns, writer) -> None:
    """Builds each Example from nested constructors, as TensorFlow's guide does."""
    list_types = {
        "int64_list": tf.train.Int64List,
        "float_list": tf.train.FloatList,
        "bytes_list": tf.train.BytesList,
    }
    for index in range(len(columns[0][2])):
        features = {
            name: tf.train.Feature(**{kind: list_types[kind](value=rows[index])})
            for name, kind, rows in columns
        }
        example = tf.train.Example(features=tf.train.Features(feature=features))
        writer.write(example.SerializeToString())


def write_reused(columns, writer) -> None:
    """Overwrites the lists of one Example, which is the fastest way."""
    example = tf.train.Example()
    lists = [getattr(example.features.feature[name], kind).value for name, kind, _ in columns]
    for row in zip(*(rows for _, _, rows in columns)):
        for values, new_values in zip(lists, row):
            values[:] = new_values
        writer.write(example.SerializeToString())


def time_writer(write, columns, output_path: str) -> float:
    times = []
    for _ in range(REPEAT_COUNT):
        start = time.process_time()
        with tf.io.TFRecordWriter(output_path) as writer:
            write(columns, writer)
        times.append(time.process_time() - start)
    return 1000 * min(times)


def time_writers(input_path: str, output_path: str) -> list[float]:
    columns = read_columns(input_path)
    return [time_writer(write, columns, output_path) for write in (write_reused, write_constructed)]


print(json.dumps([time_writers(path, sys.argv[1]) for path in sys.argv[2:]]))
