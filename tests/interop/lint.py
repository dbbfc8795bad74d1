"""Shows how TensorFlow treats the configs that the lint rules report."""

import tensorflow as tf
from google.protobuf import text_format
from tensorflow.python.grappler import tf_optimizer


def parse_config(text):
    """Returns the config's device filters, or None if the parser rejects the text."""
    try:
        return list(text_format.Parse(text, tf.compat.v1.ConfigProto()).device_filters)
    except text_format.ParseError:
        return None


def is_folded(text):
    """Returns whether Grappler folds a sum of constants with this config."""
    with tf.Graph().as_default() as graph:
        total = tf.add(tf.constant(1.0), tf.constant(2.0), name="total")
        graph.add_to_collection("train_op", total)
        meta_graph = tf.compat.v1.train.export_meta_graph(graph=graph)
    config = text_format.Parse(text, tf.compat.v1.ConfigProto())
    optimized = tf_optimizer.OptimizeGraph(config, meta_graph)
    return any(node.name == "total" and node.op == "Const" for node in optimized.node)


def count_cpu_devices(text):
    config = text_format.Parse(text, tf.compat.v1.ConfigProto())
    with tf.compat.v1.Session(config=config) as session:
        return sum(device.device_type == "CPU" for device in session.list_devices())
