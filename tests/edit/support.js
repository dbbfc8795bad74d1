// Random messages, layouts and edits for the property tests. tests/interop uses them too.
import * as fc from "fast-check";
import { loadSchema } from "tensorproto";
import { compileSources } from "../support/protoc.js";

export const nodeSet = compileSources({
  "node.proto": `syntax = "proto2"; package edit;
    enum Mode { FAST = 0; SLOW = 1; }
    message Node {
      optional sint32 count = 1;
      optional string label = 2;
      optional double rate = 3;
      optional Mode mode = 4;
      repeated int32 sizes = 5;
      repeated string tags = 6;
      optional Node child = 7;
      repeated Node items = 8;
      map<string, Node> table = 9;
      map<int32, string> names = 10;
      oneof choice { bool flag = 11; Node left = 12; Node right = 13; }
      optional group Extra = 14 { optional int32 size = 15; }
      optional Strict strict = 16;
      extensions 100 to 199;
    }
    message Strict { required int32 id = 1; optional int32 size = 2; }
    extend Node { optional int32 priority = 100; }`,
});
export const Node = loadSchema(nodeSet).messageType("edit.Node");

export const seed = Number(process.env.TENSORPROTO_SEED ?? 15);

const KEYS = ["a", "", 'q"#'];
const ONEOF = ["flag", "left", "right"];
const strings = fc.string({ unit: fc.constantFrom(..."a\"'\\\n\r\0#{}<é😀\u2028"), maxLength: 4 });
const SCALARS = {
  count: fc.integer({ min: -9, max: 9 }),
  label: strings,
  rate: fc.constantFrom(0.5, -1e-8, 3, -Infinity),
  mode: fc.constantFrom("FAST", "SLOW"),
  flag: fc.boolean(),
};
const ELEMENTS = { sizes: SCALARS.count, tags: strings };

/** Returns a function that picks one of its arguments. */
function createPicker(generate) {
  return (...choices) => generate(fc.constantFrom, ...choices);
}

const quote = (text) => JSON.stringify(text);

/** Returns the tokens of a message in which singular fields and map keys may repeat. */
function createTokens(generate, depth) {
  const pick = createPicker(generate);
  const createBlock = (tokens) => pick(["{", ...tokens, "}"], ["<", ...tokens, ">"]);
  const createMessage = () => createBlock(createTokens(generate, depth + 1));
  const createScalar = (name) => {
    const value = generate(() => SCALARS[name] ?? ELEMENTS[name]);
    if (typeof value === "string" && name !== "mode")
      return pick([quote(value)], ["''", quote(value)]);
    const text = String(value).replace("Infinity", "inf");
    return text.startsWith("-") ? pick([text], ["-", text.slice(1)]) : [text];
  };
  const createValue = (name) => {
    if (name === "table")
      return createBlock([
        "key",
        ":",
        quote(pick(...KEYS)),
        ...pick([], ["value", ...createMessage()]),
      ]);
    if (name === "names") return createBlock([...pick([], ["key", ":", "1"]), "value", ":", "'x'"]);
    return name in SCALARS || name in ELEMENTS ? createScalar(name) : createMessage();
  };
  const scalarNames = [...Object.keys(SCALARS), ...Object.keys(ELEMENTS), "names"];
  const messageNames = depth < 2 ? ["child", "child", "items", "table", "left", "right"] : [];
  return Array.from({ length: pick(0, 1, 2, 3, depth === 0 ? 9 : 4) }).flatMap(() => {
    const name = pick(...scalarNames, ...messageNames);
    const colon = name in SCALARS || name in ELEMENTS ? [":"] : pick([], [":"]);
    const isList = ["sizes", "tags", "items", "table"].includes(name) && pick(true, false);
    const elements = Array.from({ length: isList ? pick(0, 1, 2, 3) : 1 }, () => createValue(name));
    const tokens = elements.flatMap((element, index) => (index > 0 ? [",", ...element] : element));
    return [
      name,
      ...colon,
      ...(isList ? ["[", ...tokens, "]"] : tokens),
      ...pick([], [], [","], [";"]),
    ];
  });
}

/** Returns text format with irregular white space, and comments that are numbered from 0. */
export function createText(generate) {
  const pick = createPicker(generate);
  const lineEnding = pick("\n", "\r\n");
  const gaps = pick(["", " "], [" ", " ", "\n\t"], ["", " ", " ", "\n", "\n\n  ", " #\n", "\n#\n"]);
  let [text, commentCount] = ["", 0];
  for (const token of [...createTokens(generate, 0), ""]) {
    const gap = pick(...gaps) || (/[\w"']$/.test(text) && /^[\w"']/.test(token) ? " " : "");
    text +=
      gap.replace("#", () => `# note ${commentCount++} "{`).replaceAll("\n", lineEnding) + token;
  }
  return pick(text, text.trimEnd());
}

export const listComments = (text) => text.match(/# note \d+/g) ?? [];

/** Chooses a valid edit of the decoded `message`, applies it to `message`, and returns it. */
export function applyRandomEdit(generate, message, depth = 0) {
  const pick = createPicker(generate);
  const name = pick(
    ...Object.keys({ ...SCALARS, ...ELEMENTS }),
    "names",
    ...(depth < 3 ? ["child", "child", "items", "items", "table", "left", "right"] : []),
  );
  const createValue = () => {
    if (name === "names") return generate(() => strings);
    const arbitrary = SCALARS[name] ?? ELEMENTS[name];
    return arbitrary
      ? generate(() => arbitrary)
      : Node.create(pick({}, { label: "new", child: { sizes: [1, 2] } }));
  };
  const isList = name in ELEMENTS || name === "items";
  const isMap = name === "table" || name === "names";
  if (isList) message[name] = Array.from(message[name]);
  if (isList && pick(true, false, false)) {
    const method = pick("append", "set", "delete");
    const values = Array.from({ length: method === "set" ? pick(0, 1, 4) : 1 }, createValue);
    message[name] = { append: [...message[name], ...values], set: values, delete: [] }[method];
    return { method, path: name, value: structuredClone(method === "set" ? values : values[0]) };
  }
  const key = isList
    ? pick(...message[name].keys(), message[name].length)
    : isMap
      ? name === "table"
        ? pick(...KEYS)
        : pick(0, 1, -2)
      : name;
  const owner = isList || isMap ? message[name] : message;
  const path = isList || isMap ? `${name}[${quote(key)}]` : name;
  const store = (value) => {
    if (ONEOF.includes(name)) for (const member of ONEOF) message[member] = undefined;
    owner[key] = value;
  };
  const value = createValue();
  if (typeof value === "object" && pick(true, true, false)) {
    const child = owner[key] ?? Node.create();
    const edit = applyRandomEdit(generate, child, depth + 1);
    if (edit.method !== "delete") store(child);
    return { ...edit, path: `${path}.${edit.path}` };
  }
  const method = pick("set", "set", "delete");
  if (method === "set") store(structuredClone(value));
  else if (isList) owner.splice(key, 1);
  else delete owner[key];
  return { method, path, value };
}
