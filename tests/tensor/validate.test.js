import { decodeTensor, open, TensorProto, VariantTensorDataProto } from "tensorproto";
import { describe, expect, test } from "vitest";
import { dataDirectory, fromBase64, readJsonLines } from "../support/data.js";
import { captureError } from "../support/errors.js";
import { runCapped } from "../support/subprocess.js";
import { concatBytes, encodeVarint } from "../support/wire.js";

async function openEntry(bytes) {
  const file = await open(bytes, { type: TensorProto });
  return (await Array.fromAsync(file.tensors()))[0];
}

const validateMessage = async (tensor) => (await openEntry(TensorProto.encode(tensor))).validate();

describe("validate agrees with decodeTensor", () => {
  // A truncated TensorProto does not open.
  const cases = readJsonLines(`${dataDirectory}tensors.jsonl`).filter(
    ({ name }) => !name.endsWith("cut short"),
  );
  const isValid = ({ name, error }) => !error || name.includes("huge");

  test.each(cases.filter(isValid))("accepts $name", async ({ proto }) => {
    await expect((await openEntry(fromBase64(proto))).validate()).resolves.toBeUndefined();
  });

  test.each(cases.filter((item) => !isValid(item)))("rejects $name", async ({ proto }) => {
    const { code, message } = captureError(() => decodeTensor(fromBase64(proto)));
    const entry = await openEntry(fromBase64(proto));
    await expect(entry.validate()).rejects.toMatchObject({ code, message });
  });
});

test("the cost of validating a fill does not depend on its shape", () => {
  async function validateFills({ open }, path) {
    const shape = "tensor_shape { dim { size: 1099511627776 } }";
    const texts = [
      "dtype: DT_HALF half_val: 15360",
      "dtype: DT_COMPLEX128 dcomplex_val: [1, 2]",
      'dtype: DT_STRING string_val: "text"',
      'dtype: DT_RESOURCE resource_handle_val { name: "a" }',
      `dtype: DT_VARIANT variant_val { tensors { dtype: DT_INT8 int_val: 1 ${shape} } }`,
    ];
    let count = 0;
    for (const source of [path, ...texts.map((text) => Buffer.from(`${text} ${shape}`))]) {
      for await (const entry of (await open(source, { type: "TensorProto" })).tensors()) {
        await entry.validate();
        count++;
      }
    }
    return count;
  }
  const path = `${dataDirectory}faults/large-fill.pbtxt`;
  expect(runCapped(validateFills, path, { megabytes: 200, seconds: 20 })).toBe(7);
});

test("an out-of-range value is found in a large fill", async () => {
  const tensor = { dtype: "DT_UINT8", tensorShape: { dim: [{ size: 2 ** 40 }] }, intVal: [1, 256] };
  await expect(validateMessage(tensor)).rejects.toMatchObject({
    code: "INVALID_TENSOR",
    message: expect.stringContaining("256, at index 1, is out of range"),
  });
});

test("an invalid tensor inside a variant is reported with its path", async () => {
  const variant = { tensors: [{ dtype: "DT_FLOAT" }, { dtype: "DT_FLOAT", floatVal: [1, 2] }] };
  await expect(
    validateMessage({ dtype: "DT_VARIANT", variantVal: [variant] }),
  ).rejects.toMatchObject({
    path: "variant_val[0].tensors[1].float_val",
    expected: "1",
    actual: "2",
  });
  const element = VariantTensorDataProto.encode(variant);
  const tensorContent = concatBytes(encodeVarint(element.length), element);
  await expect(validateMessage({ dtype: "DT_VARIANT", tensorContent })).rejects.toMatchObject({
    path: "tensor_content[0].tensors[1].float_val",
  });
});

test("variants that are nested through tensor_content count toward maxDepth", async () => {
  let tensor = { dtype: "DT_FLOAT" };
  for (let depth = 0; depth < 600; depth++) {
    const element = VariantTensorDataProto.encode({ tensors: [tensor] });
    tensor = {
      dtype: "DT_VARIANT",
      tensorContent: concatBytes(encodeVarint(element.length), element),
    };
  }
  await expect(validateMessage(tensor)).rejects.toMatchObject({ hint: "raiseMaxDepth" });
});
