// Random messages of any type, made from its `fields` alone, in the form that readers must give.
import * as fc from "fast-check";
import { createRandomBytes } from "../../support/random.js";

export const ARRAY_TYPES = {
  double: Float64Array,
  float: Float32Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
};

/** How JavaScript holds a type of field: `sfixed32` as `int32`, and so on. */
export const getStorage = (type) => type.replace(/^s(int|fixed)/, "int").replace("fixed", "uint");

/** Every length of varint is as likely as any other. */
const createIntegerArbitrary = (wrap) =>
  fc
    .tuple(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.nat(63))
    .map(([bits, shift]) => wrap(bits >> BigInt(shift)));

const characters = fc.constantFrom(
  ..."ab_ \"'\\\n\0\x7f\x80é\u2028€\ufeff\ufffd\uffff😀\u{10ffff}",
);
const scalars = {
  double: fc.oneof(fc.double(), fc.constantFrom(0, -0, NaN, Infinity, 0.1)),
  float: fc.oneof(fc.float(), fc.constantFrom(0, -0, NaN, -Infinity, 0.5)),
  int32: createIntegerArbitrary((bits) => Number(BigInt.asIntN(32, bits))),
  uint32: createIntegerArbitrary((bits) => Number(BigInt.asUintN(32, bits))),
  int64: createIntegerArbitrary((bits) => bits),
  uint64: createIntegerArbitrary((bits) => BigInt.asUintN(64, bits)),
  bool: fc.boolean(),
  string: fc.oneof(
    fc.string(),
    fc.string({ unit: characters }),
    fc.constantFrom("", "__proto__", "constructor", "toString", "0", "$unknown"),
  ),
  bytes: fc.uint8Array(),
};

/** Around the sizes where a length takes another byte, or a value is likely to be handled apart. */
const longSizes = fc
  .tuple(
    fc.constantFrom(16, 64, 128, 128, 256, 1024, 1024, 16384, 32768),
    fc.integer({ min: -3, max: 3 }),
  )
  .map(([size, more]) => size + more);
const repeatItems = (items, length) => Array.from({ length }, (_, i) => items[i % items.length]);
const mixRareArbitrary = (rare, usual) => fc.oneof({ arbitrary: usual, weight: 11 }, rare);
const longValues = {
  string: fc.tuple(scalars.string, longSizes).map(([end, size]) => end.padStart(size, "xyz")),
  bytes: fc.tuple(fc.nat(), longSizes).map(([seed, size]) => createRandomBytes(seed, size)),
};

const ANY = "google.protobuf.Any";

/** Returns the decoded value of a field that is not set. */
function getAbsentValue({ label, type, default: value }) {
  if (label === "map") return {};
  if (label === "repeated") return ARRAY_TYPES[getStorage(type)]?.of() ?? [];
  return label === "singular" ? value : undefined;
}

/** Returns a function from a name to the arbitrary of that type. With `isSmall`, no value is long. */
export function createMessageArbitraries(schema, { isSmall = false } = {}) {
  const cache = new Map();
  function memoize(key, create) {
    if (!cache.has(key)) cache.set(key, create());
    return cache.get(key);
  }

  function value({ type, typeName, enumValues }, depth) {
    if (type === "message") return message(typeName, depth - 1);
    if (type !== "enum") return scalars[getStorage(type)];
    // Of two names for one number, readers give the first.
    const names = Object.keys(enumValues);
    const canonicalNames = names.map((name) =>
      names.find((it) => enumValues[it] === enumValues[name]),
    );
    return fc.constantFrom(...canonicalNames);
  }

  function createFieldArbitrary(info, depth) {
    const valueArbitrary = value(info, depth);
    if (info.label === "map") {
      const keys = scalars[getStorage(info.keyType)].map(String);
      return fc.array(fc.tuple(keys, valueArbitrary), { maxLength: 4 }).map(Object.fromEntries);
    }
    if (info.label !== "repeated") {
      return longValues[info.type] && !isSmall
        ? mixRareArbitrary(longValues[info.type], valueArbitrary)
        : valueArbitrary;
    }
    const shortLists = fc.array(valueArbitrary, {
      minLength: 1,
      maxLength: info.type === "message" ? 3 : 9,
    });
    const maxLength = info.type === "message" ? 19 : 4200;
    const longLists = fc
      .tuple(shortLists, longSizes)
      .map(([items, size]) => repeatItems(items, size % maxLength));
    const items = isSmall ? shortLists : mixRareArbitrary(longLists, shortLists);
    return items.map((list) => ARRAY_TYPES[getStorage(info.type)]?.from(list) ?? list);
  }

  /** JSON can print only an `Any` that holds a message of a known type. */
  function createAnyArbitrary(depth) {
    const name = schema
      .messageTypeNames()
      .find((it) => /^three.All$|\.(ConfigProto|Path)$/.test(it));
    return message(name, depth).map((content) => ({
      typeUrl: `type.googleapis.com/${name}`,
      value: schema.messageType(name).encode(content),
    }));
  }

  function createFieldsArbitrary(name, depth) {
    const { fields } = schema.messageType(name);
    const setting = (info) => createFieldArbitrary(info, depth).map((set) => [info, set]);
    const settable = fields.filter(({ type }) => depth > 0 || type !== "message").map(setting);
    const required = fields.filter(({ label }) => label === "required").map(setting);
    const maxLength = Math.min(fields.length * 2, 3 + 4 * depth);
    const some = settable.length > 0 ? fc.array(fc.oneof(...settable), { maxLength }) : fc.tuple();
    return fc.tuple(fc.tuple(...required), some).map((settings) => {
      const complete = Object.fromEntries(
        fields.map((info) => [info.property, getAbsentValue(info)]),
      );
      for (const [{ property, oneof }, set] of settings.flat()) {
        for (const other of fields)
          if (oneof && other.oneof === oneof) complete[other.property] = undefined;
        complete[property] = set;
      }
      const isSingleOneof = fields.every(({ oneof }) => oneof && oneof === fields[0].oneof);
      const kept = Object.entries(complete).filter(
        ([, value]) => !isSingleOneof || value !== undefined,
      );
      return Object.fromEntries(kept);
    });
  }

  const message = (name, depth) =>
    memoize(`${name} ${depth}`, () =>
      name === ANY ? createAnyArbitrary(depth) : createFieldsArbitrary(name, depth),
    );
  return (name) => message(name, isSmall ? 2 : 3);
}

/** Returns an equal partial message: only the set fields, in reverse order, with plain arrays. */
export function toPartialMessage(schema, typeName, message) {
  const entries = schema.messageType(typeName).fields.flatMap((info) => {
    const fieldValue = message[info.property];
    if (fieldValue === undefined || (fieldValue.length === 0 && info.label === "repeated"))
      return [];
    function toPartialValue(value) {
      if (info.type === "message") return toPartialMessage(schema, info.typeName, value);
      if (info.type === "enum") return info.enumValues[value];
      return typeof value === "bigint" && Number.isSafeInteger(Number(value))
        ? Number(value)
        : value;
    }
    if (info.label === "repeated") return [[info.property, Array.from(fieldValue, toPartialValue)]];
    if (info.label !== "map") return [[info.property, toPartialValue(fieldValue)]];
    const pairs = Object.entries(fieldValue).map(([key, value]) => [key, toPartialValue(value)]);
    return [[info.property, Object.fromEntries(pairs.reverse())]];
  });
  return Object.fromEntries(entries.reverse());
}
