import { ConfigProto, guessByteLanguage, open, parseBytes, showUnknown } from "tensorproto";
import { describe, expect, test } from "vitest";
import { captureError } from "../support/errors.js";

const encodeLittleEndian = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const encodeBigEndian = (text) => encodeLittleEndian(text).swap16();

describe.each([
  ["UTF-16LE", encodeLittleEndian],
  ["UTF-16BE", encodeBigEndian],
])("%s with a byte order mark", (_, encode) => {
  const config = ConfigProto.create({ deviceFilters: ["é€😀", "x".repeat(50_000)] });
  const text = ConfigProto.toText(config).replaceAll("\n", "\r\n");
  const json = ConfigProto.toJson(config);

  test("is read by the parsers", () => {
    expect(ConfigProto.fromText(encode(text))).toEqual(config);
    expect(ConfigProto.fromText(encode('device_filters: "é€😀"')).deviceFilters).toEqual(["é€😀"]);
    expect(ConfigProto.fromText(encode(""))).toEqual(ConfigProto.create());
    expect(ConfigProto.fromJson(encode(json))).toEqual(config);
    expect(parseBytes(encode("32 02\r\n"))).toEqual(Uint8Array.of(0x32, 2));
    expect(guessByteLanguage(encode("[]byte{1, 2}"))).toBe("go");
    expect(showUnknown(encode(text))).toEqual(showUnknown(text));
    expect(showUnknown(encode("32 02 20 01"))).toEqual(showUnknown("32 02 20 01"));
  });

  test.each([text, json, "32 02 20 01\r\n"])("is detected as UTF-8 is: %#", async (input) => {
    for (const options of [{}, { type: "ConfigProto" }]) {
      const { type, encoding, literal, message } = await open(Buffer.from(input), options);
      for (const source of [encode(input), new Blob([encode(input)]).stream()]) {
        expect(await open(source, options)).toMatchObject({ type, encoding, literal, message });
      }
    }
  });

  test.each(['# 😀\r\ndevice_filters: "😀" log_device_placment: true', "zoo {\r\n  a: “b”\r\n}"])(
    "gets the error that UTF-8 gets: %j",
    async (input) => {
      const { message } = await open(Buffer.from(input)).catch((error) => error);
      expect(message).toMatch(/^line 2, column/);
      await expect(open(encode(input))).rejects.toMatchObject({ message });
    },
  );

  test.each([
    ["a high surrogate", encode("#\n# \ud83d x")],
    ["a low surrogate", encode("#\n# \ude00")],
    ["a final high surrogate", encode("#\n# \ud83d")],
    ["an odd byte", encode("#\n# x").subarray(0, -1)],
  ])("is invalid with %s", async (_, bytes) => {
    const expected = { code: "INVALID_UTF8", line: 2, column: 3 };
    for (const parse of [ConfigProto.fromText, ConfigProto.fromJson, parseBytes, showUnknown]) {
      expect(captureError(() => parse(bytes))).toMatchObject(expected);
    }
    await expect(open(bytes)).rejects.toMatchObject(expected);
  });
});

test.each([
  ["without a byte order mark", Buffer.from("placement_period: 1", "utf16le")],
  ["UTF-32", Uint32Array.of(0xfeff, 0x23)],
])("text is rejected with its encoding: %s", (encoding, bytes) => {
  expect(captureError(() => ConfigProto.fromText(bytes)).reason).toContain(encoding);
});
