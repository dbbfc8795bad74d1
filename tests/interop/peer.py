"""Reads and writes files with TensorFlow, NumPy and safetensors."""

import csv
import hashlib
import struct

import ml_dtypes
import numpy as np
import safetensors
import tensorflow as tf
from google.protobuf import empty_pb2, unknown_fields
from tensorflow.core.framework.tensor_pb2 import TensorProto

SAFETENSORS_FLOATS = {
    "BF16": ml_dtypes.bfloat16,
    "F8_E5M2": ml_dtypes.float8_e5m2,
    "F8_E4M3": ml_dtypes.float8_e4m3fn,
}


def compute_digest(array: np.ndarray, dtype: str | None = None) -> str:
    """Returns the digest that tests/data/README.md defines."""
    if array.dtype.kind in "OSU":
        dtype = "string"
        strings = [item.encode() if isinstance(item, str) else bytes(item) for item in array.flat]
        data = b"".join(struct.pack("<I", len(item)) + item for item in strings)
    else:
        name = array.dtype.name
        dtype = dtype or name
        if "float" in name and array.itemsize < 4:
            array = array.astype(np.float32)
        elif name in ("int4", "uint4"):
            array = array.astype(np.int8)
        data = array.astype(array.dtype.newbyteorder("<")).tobytes()
    return f"{dtype}[{','.join(map(str, array.shape))}] {hashlib.sha256(data).hexdigest()[:12]}"


def parse_tensor(path: str, dtype: str) -> str:
    tensor = tf.io.parse_tensor(tf.io.read_file(path), tf.as_dtype(dtype))
    value = tensor.numpy()
    array = np.asarray(value, object if dtype == "string" else None)
    return compute_digest(array, tensor.dtype.name)


def count_misrounded(values_path: str, bits_path: str, dtype: str) -> dict[str, int]:
    values, bits = np.load(values_path), np.load(bits_path)
    with np.errstate(all="ignore"):
        expected = values.astype(getattr(ml_dtypes, dtype, dtype))
        both_nan = np.isnan(expected) & np.isnan(bits.view(expected.dtype))
    mismatches = (expected.view(bits.dtype) != bits) & ~both_nan
    return {"compared": mismatches.size, "mismatched": int(mismatches.sum())}


def read_records(path: str, compression: str) -> list[str]:
    records = tf.data.TFRecordDataset(path, compression).as_numpy_iterator()
    return [hashlib.sha256(record).hexdigest() for record in records]


def parse_examples(path: str, types: dict[str, str]) -> dict[str, list]:
    features = {name: tf.io.RaggedFeature(tf.as_dtype(dtype)) for name, dtype in types.items()}
    parsed = tf.io.parse_example(list(tf.data.TFRecordDataset(path)), features)
    return {name: compute_row_digests(values) for name, values in parsed.items()}


def parse_sequence_example(path: str, context: dict[str, str], lists: dict[str, str]) -> dict:
    def create_feature_specs(types: dict[str, str]) -> dict:
        return {name: tf.io.RaggedFeature(tf.as_dtype(dtype)) for name, dtype in types.items()}

    serialized = tf.io.read_file(path)
    context_values, steps = tf.io.parse_single_sequence_example(
        serialized, create_feature_specs(context), create_feature_specs(lists)
    )
    return {
        "context": {name: compute_digest(values.numpy()) for name, values in context_values.items()},
        "featureLists": {name: compute_row_digests(values) for name, values in steps.items()},
    }


def compute_row_digests(rows: tf.RaggedTensor) -> list[str]:
    return [compute_digest(row.numpy()) for row in rows]


def read_warmup_inputs(path: str) -> list[dict[str, str]]:
    """TensorFlow lacks Serving's messages, so this follows their field numbers."""

    def get_field_values(message: bytes, number: int) -> list[bytes]:
        fields = unknown_fields.UnknownFieldSet(empty_pb2.Empty.FromString(message))
        return [item.data for item in fields if item.field_number == number]

    def parse_inputs(log: bytes) -> dict[str, str]:
        request = get_field_values(get_field_values(log, 6)[0], 1)[0]
        return {
            get_field_values(entry, 1)[0].decode(): compute_tensor_digest(get_field_values(entry, 2)[0])
            for entry in get_field_values(request, 2)
        }

    def compute_tensor_digest(message: bytes) -> str:
        return compute_digest(tf.make_ndarray(TensorProto.FromString(message)))

    return [parse_inputs(log) for log in tf.data.TFRecordDataset(path).as_numpy_iterator()]


def write_summaries(directory: str) -> None:
    with tf.summary.create_file_writer(directory).as_default(step=7):
        tf.summary.scalar("loss", 0.1)
        tf.summary.text("note", "naïve")
        tf.summary.image("picture", np.zeros((2, 3, 5, 1)))
        tf.summary.histogram("weights", [0.0, 1.0, 4.0], buckets=2)
        tf.summary.audio("sound", np.zeros((1, 8, 1), np.float32), 8000)
        tf.summary.flush()


def load_npy(path: str) -> str:
    return compute_digest(np.load(path))


def load_npz(path: str, names: list[str] | None = None) -> dict[str, str]:
    with np.load(path) as archive:
        return {name: compute_digest(archive[name]) for name in names or archive.files}


def save_npy(path: str, code: str, order: str, version: int) -> str:
    words = ["", "a", "naïve", "😀☃", "a\0b"]
    values = np.random.default_rng(1).uniform(0, 100, 30)
    if code[1] in "SU":
        values = [word.encode() if code[1] == "S" else word for word in words * 6]
    elif code[1] == "c":
        values = values + 1j * values[::-1]
    elif code[1] == "b":
        values = values > 50
    array = np.asarray(np.array(values).astype(code).reshape(2, 3, 5), order=order)
    with open(path, "wb") as file:
        np.lib.format.write_array(file, array, (version, 0))
    return compute_digest(array)


def load_safetensors(path: str) -> dict[str, str]:
    def create_array(dtype: str, shape: list[int], data: bytes) -> np.ndarray:
        code = "?" if dtype == "BOOL" else SAFETENSORS_FLOATS.get(dtype)
        code = code or f"{dtype[0].lower()}{int(dtype[1:]) // 8}"
        return np.frombuffer(data, code).reshape(shape)

    with open(path, "rb") as file:
        tensors = safetensors.deserialize(file.read())
    return {name: compute_digest(create_array(**item)) for name, item in tensors}


def load_csv(path: str, dtype: str) -> str:
    return compute_digest(np.loadtxt(path, dtype, delimiter=","))


def load_csv_text(path: str) -> list[list[str]]:
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.reader(file, strict=True))
