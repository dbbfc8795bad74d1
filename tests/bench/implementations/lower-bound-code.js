// Generates code for one message type that only constructs a fixed message, or only reads one.
import { messageType } from "tensorproto";

const isLong = ({ type }) => type.endsWith("64");
const isNumber = ({ type }) => !["string", "bytes", "bool", "enum", "message"].includes(type);
/** Whether all `fields` are in one oneof. Objects of such a type have only the member that is set. */
const isSingleOneof = (fields) => fields.every(({ oneof }) => oneof && oneof === fields[0].oneof);
const toIdentifier = (typeName) => typeName.replaceAll(".", "_");

/** Generates a function for `type` and for each type that it references, using `generateBody`. */
function generateFunctions(type, generateBody) {
  const names = new Set([type.typeName]);
  const functions = [];
  for (const name of names) {
    const referenceFunction = (inner) => (names.add(inner), toIdentifier(inner));
    functions.push(
      `function ${toIdentifier(name)}(m) { ${generateBody(messageType(name).fields, referenceFunction)} }`,
    );
  }
  return functions.join("\n");
}

/** Returns a function that recreates `strings` with a single TextDecoder call. */
export function createStringDecoder(strings) {
  const [bytes, decoder] = [new TextEncoder().encode(strings.join("")), new TextDecoder()];
  const lengths = Int32Array.from(strings, ({ length }) => length);
  return () => {
    const text = decoder.decode(bytes);
    const decoded = new Array(lengths.length);
    for (let i = 0, offset = 0; i < decoded.length; i++)
      decoded[i] = text.substring(offset, (offset += lengths[i]));
    return decoded;
  };
}

export function createTextEncoder(maxBytes) {
  const [scratch, encoder] = [new Uint8Array(maxBytes), new TextEncoder()];
  return (text) => text === "" || encoder.encodeInto(text, scratch);
}

/** Records the values of a message in construction order. */
class Tape {
  /** Presence flags, element counts, and indices into the lists below. */
  words = [];
  strings = new Map();
  longs = [];
  /** Numbers, booleans, enum names, and the typed arrays to copy. */
  others = [];
  /** The fields that are set at least once. The generated code uses constants for the others. */
  usedFields = new Set();

  appendMessage({ fields }, message) {
    if (isSingleOneof(fields)) {
      const member = fields.find(({ property }) => property in message);
      this.words.push(member?.number ?? 0);
      if (member) this.#appendValue(member, message[member.property]);
      return;
    }
    for (const field of fields) {
      const value = message[field.property];
      const size = field.label === "map" ? Object.keys(value).length : value?.length;
      const isSet = field.label === "optional" ? value !== undefined : Boolean(size ?? value);
      if (isSet) this.usedFields.add(field);
      if (!this.usedFields.has(field)) continue;
      this.words.push(field.label === "repeated" || field.label === "map" ? size : Number(isSet));
      if (isSet) this.#appendField(field, value);
    }
  }

  #appendField(field, value) {
    if (field.label === "map") {
      for (const [key, item] of Object.entries(value)) {
        this.#appendValue({ type: "string" }, key);
        this.#appendValue(field, item);
      }
    } else if (field.label !== "repeated") this.#appendValue(field, value);
    else if (isNumber(field)) this.words.push(this.others.push(value) - 1);
    else for (const item of value) this.#appendValue(field, item);
  }

  #appendValue(field, value) {
    const { words, strings } = this;
    if (field.type === "message") this.appendMessage(messageType(field.typeName), value);
    else if (field.type === "bytes") words.push(value.byteOffset, value.length);
    else if (isLong(field)) words.push(this.longs.push(value) - 1);
    else if (field.type !== "string") words.push(this.others.push(value) - 1);
    else words.push(strings.get(value) ?? strings.set(value, strings.size).size - 1);
  }
}

function getTypedArrayName(field) {
  const number = /^(uint|fixed)/.test(field.type) ? "Uint" : "Int";
  if (isLong(field)) return `Big${number}64Array`;
  return { float: "Float32Array", double: "Float64Array" }[field.type] ?? `${number}32Array`;
}

/** Generates the value of an absent field. Empty typed arrays are shared within one result. */
function generateAbsentField(field) {
  const generateEmptyArray = (array) => `(empties.${array} ??= new ${array}(0))`;
  if (field.label === "repeated")
    return isNumber(field) ? generateEmptyArray(getTypedArrayName(field)) : "[]";
  if (field.label !== "singular") return field.label === "map" ? "{}" : "undefined";
  if (field.type === "bytes") return generateEmptyArray("Uint8Array");
  return isLong(field) ? "0n" : JSON.stringify(field.default);
}

function generateValue(field, referenceFunction) {
  if (field.type === "message") return `${referenceFunction(field.typeName)}()`;
  if (field.type === "bytes") return "new Uint8Array(input, words[at++], words[at++])";
  return `${field.type === "string" ? "strings" : isLong(field) ? "longs" : "others"}[words[at++]]`;
}

/** Generates the assignment to the variable `target`, for a field with `n` values. */
function generatePresentField(field, target, referenceFunction) {
  const [value, loop] = [generateValue(field, referenceFunction), "for (let i = 0; i < n; i++)"];
  if (field.label === "map")
    return `${target} = {}; ${loop} ${target}[strings[words[at++]]] = ${value};`;
  if (field.label !== "repeated") return `${target} = ${value};`;
  if (!isNumber(field)) return `${target} = new Array(n); ${loop} ${target}[i] = ${value};`;
  return `const from = others[words[at++]];
    if (n > 8) ${target} = new ${getTypedArrayName(field)}(from);
    else { ${target} = new ${getTypedArrayName(field)}(n); ${loop} ${target}[i] = from[i]; }`;
}

/** Returns a function that reconstructs `message`: objects, arrays, strings, bigints and byte views. */
export function compileBuilder(type, message, { cachesStrings } = {}) {
  // The first pass finds the fields that are used.
  const [first, tape] = [new Tape(), new Tape()];
  first.appendMessage(type, message);
  tape.usedFields = first.usedFields;
  tape.appendMessage(type, message);
  const functions = generateFunctions(type, (fields, referenceFunction) => {
    if (isSingleOneof(fields)) {
      const generateCase = (field) =>
        `case ${field.number}: return { ${field.property}: ${generateValue(field, referenceFunction)} };`;
      return `switch (words[at++]) { ${fields.map(generateCase).join("\n")} } return {};`;
    }
    const steps = fields
      .filter((field) => tape.usedFields.has(field))
      .map((field) => {
        const target = `v${field.number}`;
        return `let ${target}; { const n = words[at++];
          if (n === 0) ${target} = ${generateAbsentField(field)}; else { ${generatePresentField(field, target, referenceFunction)} } }`;
      });
    const generateProperty = (field) =>
      tape.usedFields.has(field) ? `v${field.number}` : generateAbsentField(field);
    const properties = fields.map((field) => `${field.property}: ${generateProperty(field)}`);
    return `${steps.join("\n")} return { ${properties.join()} };`;
  });
  const cachedStrings = [...tape.strings.keys()];
  const source = `const { words, longs, others, takeStrings } = tape;
    var at = 0, input, strings, empties;
    ${functions}
    return (bytes) => {
      at = 0; input = bytes.buffer; strings = takeStrings(); empties = {};
      return ${toIdentifier(type.typeName)}();
    };`;
  return new Function("tape", source)({
    words: Int32Array.from(tape.words),
    longs: BigInt64Array.from(tape.longs),
    others: tape.others,
    takeStrings: cachesStrings ? () => cachedStrings : createStringDecoder(cachedStrings),
  });
}

function generateFieldRead(field, referenceFunction) {
  const code = {
    message: () => `${referenceFunction(field.typeName)}(x);`,
    string: () => "if (x) text += x;",
  };
  const readElement =
    code[field.type]?.() ?? (field.type === "bytes" ? "sum += x.length;" : "if (x) sum++;");
  if (field.label === "map")
    return `for (const key in v) { text += key; const x = v[key]; ${readElement} }`;
  if (field.label !== "repeated") return `const x = v; ${readElement}`;
  if (isNumber(field)) return "sum += v.length;";
  return `for (let i = 0; i < v.length; i++) { const x = v[i]; ${readElement} }`;
}

/** Returns a function that reads each property of a message once and concatenates its strings. */
export function compileReader(type) {
  const generatePropertyRead = (field, referenceFunction) =>
    `{ const v = m.${field.property}; if (v !== undefined) { ${generateFieldRead(field, referenceFunction)} } }`;
  const generateMemberRead = (field, referenceFunction) =>
    `case "${field.property}": ${generatePropertyRead(field, referenceFunction)} break;`;
  const functions = generateFunctions(type, (fields, referenceFunction) => {
    const code = fields
      .map((field) =>
        (isSingleOneof(fields) ? generateMemberRead : generatePropertyRead)(
          field,
          referenceFunction,
        ),
      )
      .join("\n");
    return isSingleOneof(fields) ? `for (const member in m) switch (member) { ${code} }` : code;
  });
  return new Function(`var text, sum; ${functions}
    return (m) => { text = ""; sum = 0; ${toIdentifier(type.typeName)}(m); return text; };`)();
}
