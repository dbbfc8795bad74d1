import { decodeTensor, encodeTensor, toTensorProto } from "tensorproto";
import { expect, test } from "vitest";
import { captureError } from "../support/errors.js";

test.each([
  [
    {
      dtype: "int64",
      data: [
        [1, 2n],
        [3, 4],
      ],
    },
    [2, 2],
    [1, 2, 3, 4],
  ],
  [{ dtype: "bool", shape: [1, 1, 2], data: [[[true, false]]] }, [1, 1, 2], [true, false]],
  [{ dtype: "float32", data: [Float32Array.of(1, 2), [3, 4]] }, [2, 2], [1, 2, 3, 4]],
  [{ dtype: "float32", data: [[], []] }, [2, 0], []],
  [
    {
      dtype: "complex64",
      data: [
        [1, 2],
        [3, 4],
      ],
    },
    [2],
    [1, 2, 3, 4],
  ],
  [{ data: [["a"], [Uint8Array.of(1, 2)]] }, [2, 1], ["a", Uint8Array.of(1, 2)]],
])("nested data gives the shape: %o", (tensor, shape, data) => {
  const flat = { dtype: tensor.dtype, shape, data };
  expect(encodeTensor(tensor)).toEqual(encodeTensor(flat));
  expect(decodeTensor(toTensorProto(tensor)).shape).toEqual(shape);
});

const cyclic = [];
cyclic.push(cyclic);

test.each([
  [
    {
      data: [
        [[1], [2]],
        [[3], 4],
      ],
    },
    "data[1][1]",
  ],
  [{ data: [[1, 2], [3]] }, "data[1]"],
  [{ data: [1, [2]] }, "data[1]"],
  [{ shape: [2], data: [[1], [2]] }, "shape"],
  [{ data: cyclic }, "data[0]"],
])("invalid nesting is rejected: %#", (tensor, path) => {
  expect(captureError(() => encodeTensor({ dtype: "int32", ...tensor })).path).toBe(path);
});
