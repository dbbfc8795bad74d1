import * as fc from "fast-check";
import { formatText, parseDocument, parseTextDocument } from "tensorproto";
import { expect, test } from "vitest";
import { applyRandomEdit, createText, listComments, Node, seed } from "./support.js";

const options = { type: Node, mergeDuplicates: true };
const parse = (text) => Node.fromText(text, options);
const numRuns = 100;
const checkProperty = (predicate) => fc.assert(fc.property(fc.gen(), predicate), { seed, numRuns });

test("formatText is idempotent, keeps every comment in order, and keeps the message", async () => {
  await checkProperty((generate) => {
    const text = createText(generate);
    const formatted = formatText(text);
    expect(formatText(formatted)).toBe(formatted);
    expect(listComments(formatted)).toEqual(listComments(text));
    expect(Node.toText(parse(formatted))).toBe(Node.toText(parse(text)));
    expect(formatText(Node.toText(parse(text)))).toBe(Node.toText(parse(text)));
  });
});

test("edits of every encoding agree with the same edits of a decoded message", async () => {
  await checkProperty((generate) => {
    const text = createText(generate);
    const message = parse(text);
    const json = Node.toJson(message, { indent: generate(fc.constantFrom, 0, 2) });
    const documents = [
      parseTextDocument(text, options),
      parseDocument(json, options),
      parseDocument(Node.encode(message), { ...options, name: "node.pb" }),
    ];
    expect(documents.map(({ encoding }) => encoding)).toEqual(["text", "json", "binary"]);
    expect(documents[0].toString()).toBe(text);
    for (let editCount = 0; editCount < 4; editCount++) {
      const { method, path, value } = applyRandomEdit(generate, message);
      for (const document of documents) {
        const context = `${method} ${path} in ${Buffer.from(document.toBytes())}`;
        document[method](path, value);
        expect(Node.toText(document.toMessage()), context).toBe(Node.toText(message));
        expect(document.print(path), context).toBe(documents[0].print(path));
      }
    }
  });
});

test("an edit keeps every comment outside its value, and the line endings", async () => {
  await checkProperty((generate) => {
    const text = createText(generate);
    const { method, path, value } = applyRandomEdit(generate, parse(text));
    const document = parseTextDocument(text, options);
    const span = document.locate(path)?.value;
    document[method](path, value);
    const edited = document.toString();
    if (text.includes("\r\n")) expect(edited).not.toMatch(/(?<!\r)\n/);
    if (method === "append" && !/left|right/.test(path)) {
      expect(listComments(edited)).toEqual(listComments(text));
    } else if (method === "set" && typeof value !== "object" && span && !/names/.test(path)) {
      expect(edited.startsWith(text.slice(0, span.offset))).toBe(true);
      expect(edited.endsWith(text.slice(span.offset + span.length))).toBe(true);
      expect(document.get(path)).toBe(value);
    }
  });
});

test("any string stays one string, with or without a schema", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.constantFrom(Node, null), (value, type) => {
      for (const editOptions of [undefined, { coerce: true }]) {
        const document = parseTextDocument("label: 'old' count: 1", { type });
        document.set("label", value, editOptions);
        expect(Node.fromText(document.toString())).toEqual(Node.create({ label: value, count: 1 }));
      }
    }),
    {
      seed,
      numRuns,
      examples: [
        ["' count: 2 label: '", Node],
        ['"\n}\\', null],
      ],
    },
  );
});
