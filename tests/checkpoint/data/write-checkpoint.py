"""Writes the checkpoint in this directory. It was run with TensorFlow 2.19.1."""

import pathlib

import numpy as np
import tensorflow as tf

directory = pathlib.Path(__file__).parent
grid = (np.arange(2 * 9000) % 251).astype(np.uint8).reshape(2, 9000)
rows = [
    ("grid", "2 9000 -:0,100", grid[:, :100]),
    ("grid", "2 9000 0,1:100,8900", grid[:1, 100:]),
    ("grid", "2 9000 1,1:100,8200", grid[1:, 100:8300]),
    ("grid", "2 9000 1,1:8300,700", grid[1:, 8300:]),
    ("words", "3 0,1", ["é"]),
    ("words", "3 1,2", ["", "x" * 300]),
    ("no_words", "", tf.constant([], tf.string)),
    ("lists", "", tf.stack([tf.raw_ops.TensorListFromTensor(tensor=[[n]], element_shape=[1]) for n in (1.5, 2.5)])),
    ("int4", "", tf.cast([-8, -1, 7], tf.dtypes.experimental.int4)),
    ("float8", "", tf.cast([0.5, -2.0], tf.dtypes.experimental.float8_e4m3fn)),
]
names, slices, tensors = zip(*rows)
tf.raw_ops.SaveV2(prefix=str(directory / "ckpt"), tensor_names=names, shape_and_slices=slices, tensors=tensors)
