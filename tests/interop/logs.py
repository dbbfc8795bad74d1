"""Writes logs with each framework, and reads log directories with TensorBoard's native loader."""

import hashlib
import os
import subprocess

import grpc
import numpy as np
import tensorboard_data_server
from tensorboard import context
from tensorboard.data import grpc_provider
from tensorboard.plugins.hparams import metadata as hparams_metadata

HPARAMS = {"lr": 0.125, "layers": 3, "optimizer": "adam", "shuffle": True}
# The steps of a job, and of the job that resumes it from an earlier checkpoint.
JOB_STEPS = (range(6), range(3, 8))
BLOB_PLUGINS = ("images", "audio", "graphs", "graph_keras_model", "graph_run_metadata_graph")
TENSOR_PLUGINS = ("text", "pr_curves")

random = np.random.default_rng(14)


def write_tensorflow1(directory):
    import tensorflow.compat.v1 as tf
    from tensorboard.plugins.pr_curve import summary as pr_curve
    from tensorboard.plugins.scalar import summary as scalar

    with tf.Graph().as_default() as graph, tf.Session() as session:
        noise = tf.random.uniform([2, 8, 8, 3], seed=1)
        values = tf.reshape(noise, [-1])
        tf.summary.scalar("loss", values[0])
        # FileWriter writes the plugin of this tensor with its first value only.
        scalar.op("tensor_loss", values[1])
        tf.summary.tensor_summary("no_plugin", values[2])
        tf.summary.histogram("weights", values)
        tf.summary.image("input", noise)
        tf.summary.audio("sound", tf.reshape(values, [1, -1]), 8000)
        tf.summary.text("note", tf.constant(["é", "b"]))
        pr_curve.op("pr", values > 0.5, tf.reverse(values, [0]), num_thresholds=5)
        merged = tf.summary.merge_all()
        writer = tf.summary.FileWriter(directory, graph)
        for steps in JOB_STEPS:
            writer.reopen()
            for step in steps:
                writer.add_summary(session.run(merged), step)
            writer.close()
            number_event_files(directory)


def write_tensorflow2(directory):
    import tensorflow as tf
    from tensorboard.plugins.hparams import api as hp

    square = tf.function(lambda x: x * x, autograph=False)
    for steps in JOB_STEPS:
        writer = tf.summary.create_file_writer(directory)
        with writer.as_default():
            hp.hparams(HPARAMS)
            tf.summary.graph(square.get_concrete_function(tf.constant(1.0)).graph)
            for step in steps:
                tf.summary.scalar("loss", random.random(), step)
                tf.summary.scalar("diverged", np.inf if step % 2 else np.nan, step)
                tf.summary.write("no_plugin", 1.0, step)
                tf.summary.histogram("weights", random.normal(size=50), step)
                tf.summary.image("input", random.random([2, 4, 6, 3]), step)
                tf.summary.audio("sound", random.random([2, 40, 1], np.float32), 8000, step)
                tf.summary.text("note", [["a", "é"], ["c", str(step)]], step)
        writer.close()
        number_event_files(directory)


def write_keras(directory):
    import keras

    model = keras.Sequential([keras.Input([3]), keras.layers.Dense(1)])
    model.compile("sgd", "mse", metrics=["mae"])
    callback = keras.callbacks.TensorBoard(directory, histogram_freq=1, update_freq="batch")
    inputs, targets = random.random([16, 3]), random.random([16, 1])
    model.fit(inputs, targets, 4, epochs=3, verbose=0, validation_split=0.25, callbacks=[callback])


def write_tensorboardx(directory):
    from tensorboardX import SummaryWriter

    with SummaryWriter(directory) as writer:
        for step in [*JOB_STEPS[0], *JOB_STEPS[1]]:
            writer.add_scalar("train/loss", random.random(), step)
            writer.add_scalars("accuracy", {"train": random.random(), "test": step}, step)
            writer.add_histogram("weights", random.normal(size=50), step)
            writer.add_text("note", f"step {step}", step)
            writer.add_pr_curve("pr", random.integers(2, size=20), random.random(20), step)
        writer.add_hparams(HPARAMS, {"hparam/accuracy": 0.5})


def number_event_files(directory):
    """Renames the new event file, since the jobs of this script start within one second."""
    names = os.listdir(directory)
    (name,) = (name for name in names if name.startswith("events."))
    os.rename(f"{directory}/{name}", f"{directory}/job{len(names)}.tfevents")


def load_with_tensorboard(directory):
    """Returns {run: {"hparams": …, "series": {tag: [[step, wall_time, content], …]}}}."""
    plugins = ("scalars", "histograms", *BLOB_PLUGINS, *TENSOR_PLUGINS)
    command = [tensorboard_data_server.server_binary(), "--logdir", directory]
    command += ["--samples-per-plugin", ",".join(f"{plugin}=all" for plugin in plugins)]
    command += "--host 127.0.0.1 --port 0 --reload once --checksum -v".split()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port, is_loaded = None, False
            for line in server.stderr:
                port = line.split(":")[-1].strip() if "listening on" in line else port
                is_loaded = is_loaded or "Finished load cycle" in line
                if port and is_loaded:
                    break
            address = f"127.0.0.1:{port}"
            options = [("grpc.enable_http_proxy", 0), ("grpc.max_receive_message_length", -1)]
            with grpc.insecure_channel(address, options) as channel:
                return read_runs(grpc_provider.GrpcDataProvider(address, grpc_provider.make_stub(channel)))
        finally:
            server.kill()


def read_runs(provider):
    request = context.RequestContext()
    runs = {
        run.run_name: {"hparams": {}, "series": {}}
        for run in provider.list_runs(request, experiment_id="")
    }

    def add_series(read, plugin, get_content):
        points_by_run = read(request, experiment_id="", plugin_name=plugin, downsample=10**6)
        for run, points_by_tag in points_by_run.items():
            for tag, points in points_by_tag.items():
                rows = [[point.step, point.wall_time, get_content(point)] for point in points]
                runs[run]["series"][tag] = rows

    def hash_blobs(point):
        blobs = (provider.read_blob(request, blob_key=blob.blob_key) for blob in point.values)
        return [hashlib.sha256(blob).hexdigest() for blob in blobs]

    def list_elements(point):
        elements = point.numpy.flatten().tolist()
        return [item.decode() if isinstance(item, bytes) else item for item in elements]

    add_series(provider.read_scalars, "scalars", lambda point: np.float32(point.value).tobytes().hex())
    add_series(provider.read_tensors, "histograms", lambda point: point.numpy.tolist())
    for plugin in TENSOR_PLUGINS:
        add_series(provider.read_tensors, plugin, list_elements)
    for plugin in BLOB_PLUGINS:
        add_series(provider.read_blob_sequences, plugin, hash_blobs)
    for run, tags in provider.list_tensors(request, experiment_id="", plugin_name="hparams").items():
        if series := tags.get(hparams_metadata.SESSION_START_INFO_TAG):
            session = hparams_metadata.parse_session_start_info_plugin_data(series.plugin_content)
            for name, value in session.hparams.items():
                runs[run]["hparams"][name] = getattr(value, value.WhichOneof("kind"))
    return runs
