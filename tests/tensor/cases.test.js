import {
  decodeTensor,
  encodeTensor,
  ResourceHandleProto,
  TensorProto,
  toTensorProto,
  VariantTensorDataProto,
} from "tensorproto";
import { describe, expect, test } from "vitest";
import { dataDirectory, fromBase64, readJsonLines } from "../support/data.js";
import { captureError } from "../support/errors.js";

const cases = readJsonLines(`${dataDirectory}tensors.jsonl`);
const elementTypes = { resource: ResourceHandleProto, variant: VariantTensorDataProto };

function expectTensor(tensor, { dtype, shape, data, elements }) {
  expect({ dtype: tensor.dtype, shape: tensor.shape }).toEqual({ dtype, shape });
  if (elements) {
    const read = elementTypes[dtype]?.decode ?? ((bytes) => bytes);
    expect([...tensor.data]).toEqual(elements.map((element) => read(fromBase64(element))));
  } else {
    expect(tensor.data).toEqual(new tensor.data.constructor(fromBase64(data).buffer));
  }
}

describe("a tensor that TensorFlow reads", () => {
  test.each(cases.filter(({ error }) => !error))("$name", (expected) => {
    const bytes = fromBase64(expected.proto);
    const tensor = decodeTensor(bytes);
    expectTensor(tensor, expected);
    expectTensor(decodeTensor(bytes, { copy: false }), expected);
    expectTensor(decodeTensor(TensorProto.decode(bytes)), expected);
    for (const typedFields of [false, true]) {
      const written = encodeTensor(tensor, { typedFields });
      expectTensor(decodeTensor(written), expected);
      expect(TensorProto.encode(toTensorProto(tensor, { typedFields }))).toEqual(written);
    }
  });
});

describe("a tensor is written as TensorFlow writes it", () => {
  const canonicalCases = /^(?!string|resource|variant).*\/(content|field)\/(scalar|nd|long)$/;
  test.each(cases.filter(({ name }) => canonicalCases.test(name)))("$name", ({ name, proto }) => {
    const bytes = fromBase64(proto);
    const typedFields = name.includes("/field/");
    expect(encodeTensor(decodeTensor(bytes, { bits: true }), { typedFields })).toEqual(bytes);
  });
});

const expectedReasons = {
  "content too short": /tensor_content: .* takes \d+ bytes, but there are \d+/,
  "no dtype": /dtype is not set/,
  "future dtype": /dtype 77 is unknown/,
  "unknown dimension": /negative dimension/,
  "element count overflows": /too many elements/,
  "tiny file, huge fill": /exceeds the size limit/,
  "tiny file, huge string fill": /exceeds the size limit/,
  "bool byte 2": /2, at index 0, is out of range for bool/,
  "raw bytes as string content": /lengths .* do not add up/,
  "shape left out": /3 values for the 1 element .* shape left out/,
  "too many values": /3 values for the 2 elements/,
  "values in the wrong field": /int64 values belong in int64_val, not in int_val/,
  "value out of range": /300, at index 0, is out of range for uint8/,
  "half a complex number": /odd count/,
  "cut short": /tensor_content: the input ends inside/,
};

describe("an invalid tensor is rejected with its cause", () => {
  test.each(cases.filter(({ error }) => error))("$name", ({ name, proto }) => {
    const { message } = captureError(() => decodeTensor(fromBase64(proto)));
    expect(message).toMatch(expectedReasons[name.split("/")[1]]);
  });
});
