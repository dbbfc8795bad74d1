import { ConfigProto, messageType, open, showUnknown, TensorProto } from "tensorproto";
import { describe, expect, test } from "vitest";
import { captureError } from "../support/errors.js";

describe("a lone CR in a comment", () => {
  test.each([
    "# a\rlog_device_placement: true",
    "# a\r# b\r  log_device_placement: true\n",
    "gpu_options { # a\r}",
    "log_device_placement # a\r: true",
    "log_device_placement: # a\rtrue",
    'device_filters: "a" # a\r"b"',
    'device_filters: ["a" # a\r]',
    "placement_period: - # a\r1",
    "newer { # a\rx: 1 }",
  ])("is an error if a token follows it: %j", async (text) => {
    const options = { ignoreUnknown: true };
    for (const error of [
      captureError(() => ConfigProto.fromText(text, options)),
      captureError(() => showUnknown(Buffer.from(text))),
      await open(Buffer.from(text), { ...options, type: "ConfigProto" }).catch((cause) => cause),
    ]) {
      expect(error.code).toBe("INVALID_TEXT");
      expect(error.reason).toMatch(/lone CR.*LF or CRLF/);
    }
  });

  test.each([
    "# a\r\nplacement_period: 1",
    "# a\r\r\nplacement_period: 1",
    "# a\r \t# b\nplacement_period: 1",
    "placement_period:\r1\r# a\r# b\r",
    "# a\n\rplacement_period: 1",
  ])("is accepted if protobuf reads the same fields: %j", (text) => {
    expect(ConfigProto.fromText(text).placementPeriod).toBe(1);
  });
});

describe("an Any without a type URL gets the correct form", () => {
  const { fromText, fromJson } = messageType("tensorflow.serving.PlatformConfig");
  const url = "type.googleapis.com/tensorflow.ConfigProto";

  test.each([
    [fromText, "source_adapter_config { allow_soft_placement: true }", `[${url}] { … }`],
    [fromText, "source_adapter_config { [tensorflow.ConfigProto] {} }", `[${url}] { … }`],
    [fromText, "source_adapter_config { zebra: 1 }", "[type.googleapis.com/package.Message] {"],
    [fromJson, '{"sourceAdapterConfig": {"allowSoftPlacement": true}}', `{"@type": "${url}", …}`],
    [fromJson, '{"sourceAdapterConfig": {"@type": "tensorflow.ConfigProto"}}', `"${url}"`],
  ])("%#", (parse, text, form) => {
    expect(captureError(() => parse(text)).reason).toContain(form);
  });
});

describe("a shape that is written as a list gets the correct form", () => {
  const json = '{"dim": [{"size": -1}, {"size": 3}]}';
  const text = "{ dim { size: -1 } dim { size: 3 } }";

  test.each([
    ["fromJson", '{"dtype": "DT_FLOAT", "tensorShape": [-1, 3]}', json],
    ["fromJson", '{"dtype": "DT_FLOAT", "tensorShape": [\n  null,\n  "3"\n]}', json],
    ["fromJson", '{"dtype": "DT_FLOAT", "tensorShape": {"dim": [-1, 3]}}', json],
    ["fromJson", '{"dtype": "DT_FLOAT", "tensorShape": []}', '{"dim": []}'],
    ["fromText", "dtype: DT_FLOAT tensor_shape: [-1, 3]", text],
    ["fromText", "dtype: DT_FLOAT tensor_shape { [-1, 3] } float_val: 1 version_number: 0", text],
    ["fromText", "dtype: DT_FLOAT tensor_shape { dim: [-1, 3] }", text],
  ])("%s(%j)", async (parser, input, form) => {
    expect(captureError(() => TensorProto[parser](input)).reason).toContain(form);
    await expect(open(Buffer.from(input))).rejects.toThrow(form);
  });
});
