"""Runs printed specs in TensorFlow, and summarizes what they parse with NumPy."""

import numpy as np
import tensorflow as tf


def get_values(tensor):
    if isinstance(tensor, tf.RaggedTensor):
        tensor = tensor.flat_values
    elif isinstance(tensor, tf.SparseTensor):
        tensor = tensor.values
    return tensor.numpy().ravel()


def parse_dataset(source, path):
    """Returns the values of each feature, from the parse_batch() that `source` defines."""
    module = {}
    exec(source, module)
    dataset = tf.data.TFRecordDataset(path).batch(1 << 20).map(module["parse_batch"])
    parsed = next(iter(dataset))
    if isinstance(parsed, tuple):
        context, lists, _ = parsed
        parsed = context | {f"list {name}": tensor for name, tensor in lists.items()}
    return {name: get_values(tensor) for name, tensor in parsed.items()}


def list_values(source, path):
    return {
        name: [value.decode() if isinstance(value, bytes) else value for value in values.tolist()]
        for name, values in parse_dataset(source, path).items()
    }


def summarize_feature(source, path, name, probabilities):
    values = parse_dataset(source, path)[name].astype(np.float64)
    return {
        "mean": np.nanmean(values),
        "standardDeviation": np.nanstd(values),
        "quantiles": np.nanquantile(values, probabilities, method="inverted_cdf").tolist(),
    }


def read_records(pattern, compression):
    paths = sorted(tf.io.gfile.glob(pattern))
    return [record.numpy().decode() for record in tf.data.TFRecordDataset(paths, compression)]
