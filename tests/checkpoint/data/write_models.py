"""Writes the models and checkpoints in `models`. It was run with TensorFlow 2.19.1 and Keras 3."""

import pathlib
import sys

import keras
import numpy as np
import tensorflow as tf
import tf_keras

INPUTS = np.arange(32, dtype=np.float32).reshape(8, 4) / 32


def train_model(package, optimizer):
    layers = package.layers
    model = package.Sequential(
        [package.Input((4,)), layers.Dense(3, name="dense"), layers.BatchNormalization(name="norm")], name="net"
    )
    model.compile(optimizer, "mse")
    model.fit(INPUTS, INPUTS[:, :3], verbose=0)
    return model


def create_keras_models():
    return {
        "keras2": train_model(tf_keras, tf_keras.optimizers.Adam()),
        "keras2-legacy": train_model(tf_keras, tf_keras.optimizers.legacy.Adam()),
        "keras3": train_model(keras, keras.optimizers.Adam()),
    }


@tf.custom_gradient
def clip_gradient(value):
    return value, lambda gradient: tf.clip_by_norm(gradient, 1.0)


class Scorer(tf.Module):
    """Has control flow, a custom gradient and tables, whose names all contain generated ids."""

    def __init__(self, threshold):
        self.threshold = threshold
        self.weight = tf.Variable([1.0, 2.0], name="scorer/weight")
        self.unused = tf.Variable(7, name="scorer/unused")
        self.labels = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a"], [1]), -1)
        self.counts = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, -1)

    @tf.function(input_signature=[tf.TensorSpec([2]), tf.TensorSpec([], tf.string)])
    def score(self, values, key):
        scores = tf.cond(values[0] > self.threshold, lambda: clip_gradient(values * self.weight), lambda: values)
        return scores, self.labels.lookup(key), self.counts.lookup(key)


def write_fixtures(directory):
    for name, model in create_keras_models().items():
        tf.train.Checkpoint(model=model, optimizer=model.optimizer).write(f"{directory}/{name}/ckpt")
    for name, threshold in [("scorer", 0.0), ("scorer-again", 0.0), ("scorer-changed", 1.0)]:
        scorer = Scorer(threshold)
        tf.saved_model.save(scorer, f"{directory}/{name}", signatures=scorer.score)
        pathlib.Path(directory, name, "fingerprint.pb").unlink()


if __name__ == "__main__":
    write_fixtures(sys.argv[1])
