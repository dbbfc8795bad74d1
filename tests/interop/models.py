"""Writes the weights and profiles that models.interop.js reads."""

import glob
import json

import numpy as np
import safetensors.numpy
import tensorflow as tf
from tensorflow.python.client import timeline
from tensorflow.core.profiler.protobuf import xplane_pb2


def write_arrays(prefix):
    """Saves the same arrays in three formats, and returns their dtypes, shapes and bytes."""
    values = np.arange(24).reshape(2, 3, 4) * 1.5
    dtypes = "bool uint8 int8 uint16 int16 uint32 int32 uint64 int64 float16 float32 float64"
    arrays = {f"layer/{dtype}": values.astype(dtype) for dtype in dtypes.split()}
    arrays |= {"scalar": np.array(2.5, "float32"), "empty": np.zeros((0, 3), "int32")}
    safetensors.numpy.save_file(arrays, f"{prefix}.safetensors")
    np.savez(f"{prefix}.npz", **arrays)
    np.savez_compressed(f"{prefix}-compressed.npz", **arrays)
    return {
        name: {"dtype": array.dtype.name, "shape": array.shape, "hex": array.tobytes().hex()}
        for name, array in arrays.items()
    }


def write_run_metadata(path):
    """Traces one session run, and returns the op events of TensorFlow's own timeline."""
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        x = tf.random.normal([300, 300])
        total = tf.add_n([tf.matmul(x + i, x, name=f"product_{i}") for i in range(4)])
        options = tf.compat.v1.RunOptions(trace_level=tf.compat.v1.RunOptions.FULL_TRACE)
        metadata = tf.compat.v1.RunMetadata()
        session.run(total, options=options, run_metadata=metadata)
    with open(path, "wb") as file:
        file.write(metadata.SerializeToString())
    trace = json.loads(timeline.Timeline(metadata.step_stats).generate_chrome_trace_format())
    return [event for event in trace["traceEvents"] if event["ph"] == "X"]


def write_profile(directory):
    """Profiles 3 calls of a function. Returns the file, and each event's start and duration in ps."""
    multiply = tf.function(lambda x: tf.nn.relu(tf.matmul(x, x, name="product")))
    x = tf.ones([400, 400])
    multiply(x)
    with tf.profiler.experimental.Profile(directory):
        for _ in range(3):
            multiply(x)
        tf.sqrt(x)
    [path] = glob.glob(f"{directory}/**/*.xplane.pb", recursive=True)
    with open(path, "rb") as file:
        space = xplane_pb2.XSpace.FromString(file.read())
    times = [
        [line.timestamp_ns * 1000 + event.offset_ps, event.duration_ps]
        for plane in space.planes
        for line in plane.lines
        for event in line.events
    ]
    return {"path": path, "times": times}
