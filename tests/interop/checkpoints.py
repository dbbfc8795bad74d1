"""Reads and restores the checkpoints and models that checkpoints.interop.js writes."""

import base64
import pathlib
import sys

import keras
import numpy as np
import safetensors.numpy
import tensorflow as tf
import tf_keras

sys.dont_write_bytecode = True
sys.path.append(str(pathlib.Path(__file__).parent / "../checkpoint/data"))
import write_models  # noqa: E402

INPUTS = write_models.INPUTS
MODELS = {}


def encode(data):
    return base64.b64encode(data).decode()


def read_checkpoint(prefix):
    """Returns the dtype number, the shape and the stored values of each key."""
    dtypes = tf.train.load_checkpoint(prefix).get_variable_to_dtype_map()
    # TensorFlow writes this partitioned string variable, but cannot read it.
    dtypes.pop("words", None)
    tensors = tf.raw_ops.RestoreV2(
        prefix=prefix, tensor_names=list(dtypes), shape_and_slices=[""] * len(dtypes), dtypes=list(dtypes.values())
    )

    def encode_values(tensor):
        if tensor.dtype == tf.variant:
            lists = tf.unstack(tensor)
            return [tf.raw_ops.TensorListStack(input_handle=each, element_shape=[1], element_dtype=tf.float32).numpy().tolist() for each in lists]
        if tensor.dtype == tf.string:
            return [encode(element) for element in tf.reshape(tensor, [-1]).numpy()]
        return encode(np.asarray(tensor).tobytes())

    return {key: [t.dtype.as_datatype_enum, t.shape.as_list(), encode_values(t)] for key, t in zip(dtypes, tensors)}


def read_slice(prefix, key, specification):
    arguments = {"tensor_names": [key], "shape_and_slices": [specification], "dtypes": [tf.float32]}
    return tf.raw_ops.RestoreV2(prefix=prefix, **arguments)[0].numpy().tolist()


def get_tensor(prefix, key):
    return np.asarray(tf.train.load_checkpoint(prefix).get_tensor(key)).tolist()


def save_keras(name, directory):
    """Saves a checkpoint, a SavedModel and safetensors, and returns the model's predictions."""
    if not MODELS:
        MODELS.update(write_models.create_keras_models())
    model = MODELS[name]
    tf.train.Checkpoint(model=model, optimizer=model.optimizer).write(f"{directory}/ckpt")
    if name == "keras3":
        model.export(f"{directory}/model", verbose=False)
    else:
        model.save(f"{directory}/model")
    return model(INPUTS).numpy().tolist()


def restore_keras(name, prefix, with_optimizer, dtype="float32"):
    package = keras if name == "keras3" else tf_keras
    layers = package.layers
    model = package.Sequential([package.Input((4,)), layers.Dense(3, dtype=dtype), layers.BatchNormalization()])
    objects = {"model": model}
    if with_optimizer:
        model.compile(type(MODELS[name].optimizer)(), "mse")
        model.fit(INPUTS, INPUTS[:, :3], verbose=0)
        objects["optimizer"] = model.optimizer
    tf.train.Checkpoint(**objects).read(prefix).assert_consumed()
    return model(INPUTS).numpy().tolist()


def restore_variables(prefix, attribute_names):
    variables = {name: tf.Variable(0.0, name=name) for name in attribute_names}
    tf.train.Checkpoint(**variables).read(prefix).assert_existing_objects_matched()
    return {name: float(variable) for name, variable in variables.items()}


def save_variables(prefix, values):
    tf.train.Checkpoint(**{name: tf.Variable(float(value)) for name, value in values.items()}).write(prefix)


def save_archives(directory):
    arrays = {"a": np.array(1.5, np.float32), "b": np.array(2.5, np.float32)}
    safetensors.numpy.save_file(arrays, f"{directory}/weights.safetensors")
    np.savez_compressed(f"{directory}/weights.npz", **arrays)


def predict(directory, uses_keras_loader):
    """Returns the predictions after each loader. A session runs the restore op, as Serving does."""
    model = tf.saved_model.load(directory)
    signature = model.signatures["serving_default"]
    results = list(signature(tf.constant(INPUTS)).values())
    if uses_keras_loader:
        results.append(tf_keras.models.load_model(directory)(INPUTS))
    return [result.numpy().tolist() for result in results] + [predict_in_session(directory)]


def predict_in_session(directory):
    with tf.compat.v1.Session(graph=tf.Graph()) as session:
        signature = tf.compat.v1.saved_model.load(session, ["serve"], directory).signature_def["serving_default"]
        [(source,), (target,)] = [signature.inputs.values(), signature.outputs.values()]
        return session.run(target.name, {source.name: INPUTS}).tolist()


def save_twice(name, directories):
    """Builds and saves one recurrent model in each directory, with other ids each time."""
    package = keras if name == "keras3" else tf_keras
    for directory in directories:
        package.backend.clear_session()
        package.utils.set_random_seed(1)
        layers = package.layers
        model = package.Sequential([package.Input((5, 4)), layers.LSTM(3), layers.BatchNormalization(), layers.Dense(2)])
        if name == "keras3":
            model.export(directory, verbose=False)
        else:
            model.save(directory)


def save_v1_model(directory):
    v1 = tf.compat.v1
    with v1.Session(graph=tf.Graph()) as session:
        inputs = v1.placeholder(tf.float32, [None, 4])
        kernel = v1.get_variable("kernel", [4, 3], partitioner=v1.fixed_size_partitioner(2))
        outputs = tf.matmul(inputs, kernel) + v1.get_variable("bias", [3], use_resource=False)
        train = v1.train.AdamOptimizer().minimize(tf.reduce_sum(outputs))
        session.run(v1.global_variables_initializer())
        session.run(train, {inputs: INPUTS})
        v1.saved_model.simple_save(session, directory, {"inputs": inputs}, {"outputs": outputs})
        return session.run(outputs, {inputs: INPUTS}).tolist()
