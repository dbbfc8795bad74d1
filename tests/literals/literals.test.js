import {
  byteLanguages,
  ConfigProto,
  formatBytes,
  guessByteLanguage,
  parseBytes,
} from "tensorproto";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { dataDirectory, readJsonLines, toHex } from "../support/data.js";
import { captureError } from "../support/errors.js";

const raw = String.raw;
const parseToHex = (text, language) => toHex(parseBytes(text, language));

describe("pasted literals", () => {
  const cases = readJsonLines(`${dataDirectory}typed.jsonl`).filter((row) => "literal" in row);

  test.each(cases.filter((row) => "hex" in row))("$name", ({ literal, hex }) => {
    expect(parseToHex(literal)).toBe(hex);
  });

  test.each(cases.filter((row) => "error" in row))("$name", ({ literal, line, error }) => {
    const thrown = captureError(() => parseBytes(literal));
    expect(thrown).toMatchObject({ code: "INVALID_LITERAL", line });
    expect(thrown.reason).toContain(error);
  });
});

// Each decodes to 32 02 20 81.
const spellings = {
  hex: [
    "32022081",
    "32 02\n20 81\n",
    "0x32022081",
    "32:02:20:81",
    "32-02-20-81",
    "3202 2081",
    "0x32 0x2 0x20 0x81",
    '"32022081"',
    "32\u00a002\u00a020\u00a081\u200b",
  ],
  base64: ["MgIggQ==", "MgIggQ", '"MgIggQ=="', "  MgIggQ==\n"],
  c: [
    "{0x32, 0x02, 0x20, 0x81,}",
    "#include <stdint.h>\nstatic const uint8_t config[4] = {\n  0x32, /* gpu_options */ 2,\n  040, // it's growth\n  0b10000001u\n};\n",
    "unsigned char config_pb[] = {\n  0x32, 0x02, 0x20, 0x81\n};\nunsigned int config_pb_len = 4;\n",
    "  0x32, 0x02,\n  0x20, 0x81\n",
    raw`char config[SIZE] = {'2', '\2', ' ', (char)0x81};`,
    "std::array<uint8_t, 4> config = {0x32, 0x2, 0b0010'0000, static_cast<uint8_t>(129)};",
    "std::vector<std::byte> config{std::byte{0x32}, std::byte{2}, std::byte{32}, std::byte{0x81}};",
    raw`const char config[5] = "2\x2" " \201"; size_t size = sizeof(config);`,
    "```c\nuint8_t bytes[] = {50, 2, 32, 129};\n```",
    "size_t size = 4;\nuint8_t config[] = {50, 2, 32, 129};",
  ],
  go: [
    "[50 2 32 129]",
    "[]byte{0x32, 0x2, 0x20, 0x81}",
    "config := [...]uint8{'2', 0o2, 040, byte(129)}",
    "var config = [4]byte{50, 2, 32, 129}",
    "Config: []byte{50, 2, 32, 129},",
    raw`[]byte("2\002" + " \x81")`,
    'hex.DecodeString("32022081")',
    'base64.StdEncoding.DecodeString("MgIggQ==")',
  ],
  rust: [
    "const CONFIG: [u8; 4] = [0x32, 0x02, 0x20, 0x81];",
    "let config = vec![50, 02, 032, 0x81_u8];",
    "[50u8, 2, b' ', -127i8 as u8].to_vec()",
    raw`let config = b"2\x02 \x81";`,
    'let config: &[u8] = b"2\\x02 \\\n    \\x81";',
  ],
  java: [
    "private static final byte[] CONFIG = {50, 2, 040, -127};",
    "byte config[] = new byte[] {(byte) 50, 2, ' ', (byte) 0x81};",
    raw`"2\2 \201".getBytes(StandardCharsets.ISO_8859_1)`,
    'Base64.getDecoder().decode("MgIggQ==")',
    "val config = byteArrayOf(50, 2, 32, 0x81.toByte())",
  ],
  csharp: [
    "static readonly byte[] Config = new byte[4] { 50, 2, 032, 0x81 };",
    "byte[] config = [50, 2, 32, 129];",
    'Convert.FromBase64String("MgIggQ==");',
    'Convert.FromHexString("32022081")',
  ],
  javascript: [
    "const bytes = new Uint8Array([0x32, 2, 0o40, 0b1000_0001]);",
    "Uint8Array.of(50, 2, 32, 129)",
    "Uint8Array(4) [ 50, 2, 32, 129 ]",
    "Buffer.from('32022081', 'hex')",
    'Buffer.from("MgIggQ==", "base64");',
    raw`Buffer.from("2\x02 \x81", "latin1")`,
    "export const config: Uint8Array = Uint8Array.from([50, 2, 32, 129]);",
    "<Buffer 32 02 20 81>",
  ],
  python: [
    raw`b'2\x02 \x81'`,
    raw`config = bytearray(b"2\2 \201")  # it's growth`,
    raw`\x32\x02\x20\x81`,
    "\\x32\\x02\n\\x20\\x81\n",
    raw`"2\002 \201"`,
    "(b'2\\x02'\n b' \\x81')",
    "bytes([50, 2, 32, 129])",
    "[50, 2, 32, 129]",
    "(50, 2, 32, 129)",
    "50, 2, 32, 129",
    "['0x32', '0x2', '0x20', '0x81']",
    "bytes.fromhex('32 02 20 81')",
    "base64.b64decode(b'MgIggQ==')",
    "np.array([50, 2, 32, 129], dtype=np.uint8)",
  ],
};

describe.each(Object.entries(spellings))("%s", (language, texts) => {
  test.each(texts)("%j", (text) => {
    const saved = Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}\r\n`);
    for (const source of [text, saved]) {
      expect(guessByteLanguage(source)).toBe(language);
      expect(parseToHex(source)).toBe("32022081");
      expect(parseToHex(source, language)).toBe("32022081");
    }
  });
});

test.each([
  ["c", raw`"\x0041\e\?é\u00e9"`, "411b3fc3a9c3a9"],
  ["go", raw`"\x0041\u00e9"`, "003431c3a9"],
  ["go", "[]byte(`\\n`)", "5c6e"],
  ["go", "[]byte{'é'}", "e9"],
  ["csharp", '@"""a"""', "226122"],
  ["python", "'3202'.decode('hex')", "3202"],
  ["python", "base64.b64encode(b'abcd')", "61626364"],
  ["rust", raw`"\01\u{e9}"`, "0031c3a9"],
  ["java", raw`"\s\477\u00e9"`, "202737e9"],
  ["java", raw`"\351".getBytes("UTF-8")`, "c3a9"],
  ["csharp", raw`"\x0041\x9\01"`, "41090031"],
  ["csharp", raw`"\xe9"u8.ToArray()`, "c3a9"],
  ["csharp", raw`@"\n"`, "5c6e"],
  ["javascript", raw`Buffer.from("\xe9\a\ud83d\ude00")`, "c3a961f09f9880"],
  ["python", raw`b"\q\u0041\a"`, "5c715c753030343107"],
  ["python", raw`rb"\n"`, "5c6e"],
  ["python", raw`"\xe9".encode()`, "c3a9"],
  ["python", "b'''a\r\n'b'''", "610a2762"],
  ["hex", "[32, 02, a, 81]", "32020a81"],
  ["base64", "3202", "df6d36"],
  ["base64", "-_-_\n+/+/", "fbffbffbffbf"],
])("%s has its own rules for %s", (language, text, hex) => {
  expect(parseToHex(text, language)).toBe(hex);
});

test.each([
  ["{1,\n  -129}", 2, 4, "-129 does not fit a byte"],
  ["{1, 99999999999999999999}", 1, 5, "does not fit a byte"],
  ["{1, 2.5}", 1, 5, "2.5 is not an integer"],
  ["{1, 2 3}", 1, 7, "expected a comma"],
  ["{1,, 2}", 1, 4, "expected a byte"],
  ["{1, 2 + 3}", 1, 7, "expected a comma"],
  ["\nx = {1, 2", 2, 5, "the { is never closed"],
  ["[32, 02, 20, 01]", 1, 6, "may be octal, decimal or hex"],
  ["[32 02 20 01]", 1, 5, "may be octal, decimal or hex"],
  ["['38', '01']", 1, 2, "must be a hex number"],
  ["50 2 32 1", 1, 4, "put commas between them"],
  ["3202200", 1, 7, "odd number of hex digits"],
  ["[6]byte{1, 2}", 1, 2, "Go pads it with zeros"],
  ["let a: [u8; 1] = [1, 2];", 1, 13, "declared as 1 byte but lists 2"],
  ["char a[] = {1, 2};\nint a_len = 3;", 2, 13, "declared as 3 bytes but lists 2"],
  ["char a[] = {1, 2};\na[1] = 3;", 2, 1, "more code follows"],
  [raw`b"\x01" * 3`, 1, 9, "expected the end of the literal"],
  [raw`char a[] = "\x008\x10AB";`, 1, 18, "in C, \\x reads on past two digits"],
  [raw`byte[] a = "\x10".getBytes();`, 1, 13, "\\x is not an escape in Java"],
  [raw`b"\x1"`, 1, 3, "needs 2 digits in Python"],
  [raw`b"\x10`, 1, 1, "never closed"],
  ["b'3202'.hex()", 1, 9, "expected the end of the literal"],
  ["Buffer.from(`a${b}`)", 1, 15, "expression"],
  ['b"é"', 1, 3, "only ASCII"],
  [raw`b“\x10”`, 1, 2, "curly quote"],
  [raw`\x02 \x01`, 1, 5, "may or may not be a byte"],
  ["Buffer.from('32g2', 'hex')", 1, 16, "expected a hex digit"],
  ["<Buffer 10 04 ... 50 more bytes>", 1, 15, "truncated"],
  ["Uint8Array(102) [ 1, 2, ... 100 more items ]", 1, 25, "truncated"],
  ["allow_growth: true", 1, 1, "not hex, base64"],
])("%j is rejected", (text, line, column, reason) => {
  const error = captureError(() => parseBytes(text));
  expect(error).toMatchObject({ code: "INVALID_LITERAL", line, column });
  expect(error.reason).toContain(reason);
  expect(error.excerpt).toMatch(/\n *\^$/);
});

test("an error in wrapped base64 has its line and column", () => {
  expect(captureError(() => parseBytes("MgIg\r\n  A*==", "base64"))).toMatchObject({
    line: 2,
    column: 4,
  });
});

test("an array that is padded with zeros is named as such when it is decoded", () => {
  const padded = parseBytes("uint8_t config[8] = {0x32, 0x2, 0x20, 0x1, 0, 0, 0, 0};");
  expect(captureError(() => ConfigProto.decode(padded)).reason).toMatch(/padd/);
});

describe("guessByteLanguage", () => {
  test.each([
    "gpu_options { allow_growth: true }",
    "gpu_options {}",
    "float_val: [1, 2]",
    raw`tensor_content: "\001\002"`,
    raw`bytes: "\001"`,
    "1: 5",
    "2024-01-02",
    "saved_model",
    "asset-file-contents",
    "# only a comment",
    "[type.googleapis.com/a.B] { }",
    '{"gpuOptions": {"allowGrowth": true}}',
    '[{"a": 1}]',
    "[[1, 2], [3, 4]]",
    "[1.5, 2]",
    "tench\ngoldfish\nshark\n",
    'title = "A model"',
    "00000000: 3232 3232  2222",
    "\ud800",
  ])("takes %j for no literal", (text) => {
    expect(guessByteLanguage(text)).toBeUndefined();
  });

  test("returns undefined for binary input", () => {
    expect(guessByteLanguage(ConfigProto.encode({ deviceCount: { GPU: 0 } }))).toBeUndefined();
    expect(guessByteLanguage(new Uint8Array(1 << 20))).toBeUndefined();
  });

  test("reads all of a long text that starts as hex", () => {
    const start = "A".repeat(100_000);
    expect(guessByteLanguage(start)).toBe("hex");
    expect(guessByteLanguage(`${start}Mg==`)).toBe("base64");
    expect(guessByteLanguage(`${start} is a word`)).toBeUndefined();
  });
});

test("languages have other spellings, and no others", () => {
  const bytes = Uint8Array.of(200);
  const others = { "C#": "csharp", "c++": "c", CPP: "c", js: "javascript", Py: "python", Go: "go" };
  for (const [other, name] of Object.entries(others)) {
    expect(formatBytes(bytes, other)).toBe(formatBytes(bytes, name));
  }
  for (const name of ["cobol", "constructor", undefined]) {
    expect(captureError(() => formatBytes(bytes, name)).code).toBe("INVALID_ARGUMENT");
  }
});

describe.each(byteLanguages)("%s", (language) => {
  test("is a round trip", async () => {
    const examples = [[new Uint8Array(0)], [Uint8Array.from({ length: 70_000 }, (_, i) => i)]];
    const property = fc.property(fc.uint8Array({ maxLength: 80, size: "max" }), (bytes) => {
      const text = formatBytes(bytes, language);
      expect(parseToHex(text, language)).toBe(toHex(bytes));
      expect(parseToHex(text, guessByteLanguage(text))).toBe(parseToHex(text));
      if (language !== "base64") expect(parseToHex(text)).toBe(toHex(bytes));
    });
    await fc.assert(property, { seed: 1, examples });
  });

  test("gives bytes or a located error for a literal that is truncated at any index", () => {
    const outcomes = new Set();
    for (const text of spellings[language]) {
      for (let size = 0; size <= text.length; size++) {
        try {
          outcomes.add(parseBytes(text.slice(0, size), language).constructor.name);
        } catch (error) {
          outcomes.add(error.line > 0 ? error.code : error);
        }
      }
    }
    expect(outcomes).toEqual(new Set(["Uint8Array", "INVALID_LITERAL"]));
  });
});
