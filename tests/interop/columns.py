"""Parses records with TensorFlow, for columns.interop.js."""

import base64
import random

import numpy as np
import tensorflow as tf


def to_column(tensor):
    """Returns the values as text, and each level of row splits."""
    is_ragged = isinstance(tensor, tf.RaggedTensor)
    values = (tensor.flat_values if is_ragged else tensor).numpy().ravel()
    if tensor.dtype == tf.string:
        data = [value.hex() for value in values]
    else:
        data = [str(value) for value in (values.view(np.int32) if tensor.dtype == tf.float32 else values)]
    splits = [level.numpy().tolist() for level in tensor.nested_row_splits] if is_ragged else []
    return {"data": data, "splits": splits}


def to_feature(feature):
    shape = feature["shape"][1:] if feature.get("featureList") else feature["shape"]
    if shape == [-1] or feature.get("featureList"):
        return tf.io.RaggedFeature(feature["dtype"])
    return tf.io.FixedLenFeature(shape, feature["dtype"], feature.get("defaultValue"))


def parse_records(records, spec):
    """Returns the columns of base64 `records`, or None if TensorFlow rejects one."""
    serialized = [base64.b64decode(record) for record in records]
    context = {name: to_feature(f) for name, f in spec.items() if not f.get("featureList")}
    lists = {name: to_feature(f) for name, f in spec.items() if f.get("featureList")}
    try:
        if lists:
            tensors, list_tensors, _ = tf.io.parse_sequence_example(serialized, context, lists)
            tensors |= list_tensors
        else:
            tensors = tf.io.parse_example(serialized, context)
    except tf.errors.InvalidArgumentError:
        return None
    return {name: to_column(tensor) for name, tensor in tensors.items()}


def create_feature(generator, dtype, count):
    feature = tf.train.Feature()
    if dtype == "int64":
        bits = generator.choice([1, 7, 15, 28, 63])
        low = -(2**63) if bits == 63 else 0
        feature.int64_list.value.extend(generator.randrange(low, 2**bits) for _ in range(count))
    elif dtype == "float32":
        specials = [float("nan"), float("inf"), -0.0, 1e-42]
        feature.float_list.value.extend(generator.choice([*specials, generator.random()]) for _ in range(count))
    else:
        sizes = [0, 3, 33, 126, 130, 2500]
        feature.bytes_list.value.extend(generator.randbytes(generator.choice(sizes)) for _ in range(count))
    return feature


def write_random_shards(prefix, has_feature_lists):
    """Writes a shard for each compression, and returns their records in base64."""
    generator = random.Random(13)
    records = []
    for index, compression in enumerate(["GZIP", "", "ZLIB"]):
        with tf.io.TFRecordWriter(f"{prefix}-{index:05}-of-00003", compression) as writer:
            for _ in range(100):
                example = tf.train.SequenceExample()
                for dtype in ["int64", "float32", "string"]:
                    counts = {"one": 1, "six": 6, "many": generator.randrange(9 if dtype == "string" else 200)}
                    if generator.random() < 0.5:
                        counts["optional"] = 1
                    for name, count in counts.items():
                        example.context.feature[f"{name}_{dtype}"].CopyFrom(create_feature(generator, dtype, count))
                    for _ in range(generator.randrange(4) if has_feature_lists else 0):
                        steps = example.feature_lists.feature_list[f"steps_{dtype}"].feature
                        steps.append(create_feature(generator, dtype, generator.randrange(4)))
                record = example.SerializeToString()
                writer.write(record)
                records.append(base64.b64encode(record).decode())
    return records


def write_tensors(path):
    with tf.io.TFRecordWriter(path) as writer:
        for row_count in [1, 2]:
            tensor = tf.io.serialize_tensor(tf.reshape(tf.range(3 * row_count, dtype=tf.float16), [-1, 3]))
            example = tf.train.Example()
            example.features.feature["t"].bytes_list.value.append(tensor.numpy())
            writer.write(example.SerializeToString())
