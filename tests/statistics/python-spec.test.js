import { formatPythonSpec } from "tensorproto";
import { expect, test } from "vitest";
import { captureError } from "../support/errors.js";

// tests/interop/dataset-statistics.interop.js runs such code in TensorFlow.
test("each shape has its feature class, and a name stays inside its string", () => {
  const lines = formatPythonSpec({
    '"\\\n\u202e\u{e0001}é': { dtype: "int64", shape: [] },
    box: { dtype: "float32", shape: [2, 2], defaultValue: NaN },
    tags: { dtype: "string", shape: [-1], key: "meta/tags" },
  }).split("\n");
  expect(lines.slice(2, 7)).toEqual([
    "features = {",
    String.raw`    "\"\\\u000a\u202e\U000e0001é": tf.io.FixedLenFeature([], tf.int64),`,
    '    "box": tf.io.FixedLenFeature([2, 2], tf.float32, default_value=[float("NaN")] * 4),',
    '    "meta/tags": tf.io.VarLenFeature(tf.string),',
    "}",
  ]);
});

test.for([
  null,
  { x: null },
  { x: { dtype: "int64)", shape: [] } },
  { x: { dtype: "int64", shape: ["f()"] } },
])("%j is no spec", (spec) => {
  expect(captureError(() => formatPythonSpec(spec)).code).toBe("INVALID_ARGUMENT");
});
