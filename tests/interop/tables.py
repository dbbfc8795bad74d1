"""Reads and writes tables with pyarrow, DuckDB and pandas."""

import datetime
import decimal
import math

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet


def describe_value(value):
    """Returns JSON that keeps the type and the exact value."""
    if isinstance(value, list):
        return [describe_value(element) for element in value]
    if isinstance(value, bytes):
        return f"0x{value.hex()}"
    return None if value is None else repr(value)


def read_table(reader: str, path: str) -> dict:
    table = {
        "pyarrow parquet": lambda: pa.parquet.read_table(path),
        "pyarrow arrow": lambda: pa.ipc.open_file(path).read_all(),
        "pyarrow arrow-stream": lambda: pa.ipc.open_stream(path).read_all(),
        "pyarrow csv": lambda: pa.csv.read_csv(
            path,
            parse_options=pa.csv.ParseOptions(newlines_in_values=True),
            convert_options=pa.csv.ConvertOptions(null_values=[""], strings_can_be_null=True),
        ),
        "pyarrow jsonl": lambda: pa.json.read_json(path),
        "duckdb parquet": lambda: duckdb.read_parquet(path).to_arrow_table(),
        "duckdb csv": lambda: duckdb.read_csv(path).to_arrow_table(),
        "duckdb jsonl": lambda: duckdb.read_json(path).to_arrow_table(),
    }[reader]()
    table.validate(full=True)
    return {name: describe_value(table[name].to_pylist()) for name in table.column_names}


def create_typed_table() -> pa.Table:
    """Has three rows, of which the second is null in every column."""

    def create_array(first, last, arrow_type):
        return pa.array([first, None, last], arrow_type)

    moment = datetime.datetime(1970, 1, 1, 0, 0, 1)
    return pa.table(
        {
            "int8": create_array(-1, 2, pa.int8()),
            "uint32": create_array(2**32 - 1, 0, pa.uint32()),
            "int64": create_array(-(2**63), 2**63 - 1, pa.int64()),
            "uint64": create_array(2**63 - 1, 0, pa.uint64()),
            "bool": create_array(True, False, pa.bool_()),
            "half": create_array(0.5, -2, pa.float32()).cast(pa.float16()),
            "double": create_array(math.nan, -math.inf, pa.float64()),
            "decimal": create_array(decimal.Decimal("1.25"), -2, pa.decimal128(9, 2)),
            "digits": create_array(2**62 + 1, -1, pa.decimal128(20, 0)),
            "date": create_array(datetime.date(1970, 1, 3), 0, pa.date32()),
            "moment": create_array(moment, 1, pa.timestamp("us")),
            "text": create_array("é", "", pa.large_string()),
            "view": create_array("longer than twelve bytes", "b", pa.string_view()),
            "bytes": create_array(b"\xff\0", b"ab", pa.binary(2)),
            "category": create_array("a", "b", pa.string()).dictionary_encode(),
            "list": create_array([1, 2], [], pa.list_(pa.int32())),
            "large": create_array(["a"], ["b", ""], pa.large_list(pa.string())),
            "fixed": create_array([1, 2], [3, 4], pa.list_(pa.float64(), 2)),
            "steps": create_array([[1], []], [], pa.list_(pa.list_(pa.int64()))),
            "user": create_array({"id": 1}, {"id": None}, pa.struct({"id": pa.int64()})),
            "map": create_array([("k", 1)], [], pa.map_(pa.string(), pa.int64())),
            "null": pa.nulls(3),
        }
    )


def write_table(table: pa.Table, writer: str, path: str, options: dict) -> None:
    if writer == "parquet":
        pa.parquet.write_table(table, path, **options)
    elif writer == "arrow":
        with pa.ipc.new_file(path, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as file:
            file.write_table(table)
    elif writer == "stream":
        with pa.ipc.new_stream(path, table.schema) as stream:
            stream.write_table(table, **options)
    else:
        duckdb.from_arrow(table).write_parquet(path, **options)


def write_typed_table(writer: str, path: str, options: dict) -> None:
    table = create_typed_table()
    if writer == "duckdb":
        # DuckDB has no 16-bit float.
        index = table.column_names.index("half")
        table = table.set_column(index, "half", table["half"].cast(pa.float32()))
    write_table(table, writer, path, options)


def write_long_table(writer: str, path: str, options: dict, row_count: int) -> None:
    """Row i has the word `i % 97` and the `i % 5` tokens from i, or nulls if 7 divides i."""
    rows = [
        {"word": f"w{i % 97}", "tokens": list(range(i, i + i % 5))} if i % 7 else {}
        for i in range(row_count)
    ]
    schema = pa.schema({"word": pa.string(), "tokens": pa.list_(pa.int64())})
    write_table(pa.Table.from_pylist(rows, schema), writer, path, options)


def write_unsupported_table(kind: str, writer: str, path: str) -> None:
    column = {
        "null element": lambda: pa.array([[1], None, [2, None]]),
        "null step": lambda: pa.array([[[1]], [], [None]]),
        "uint64": lambda: pa.array([1, None, 2**63], pa.uint64()),
        "overflow": lambda: pa.array([[1.0], [], [0.0, 1e300]]),
        "large ID": lambda: pa.array([1.0, None, 16777217.0]),
        "three levels": lambda: pa.array([[[[1]]]]),
    }[kind]()
    write_table(pa.table({"x": column}), writer, path, {})


def write_data_frame(method: str, path: str, options: dict) -> None:
    frame = pd.DataFrame(
        {"id": [1, 2], "score": [0.5, 2.0], "ok": [True, False], "city": ["a,b", None]}
    )
    getattr(frame.astype({"city": "category"}), method)(path, **options)
