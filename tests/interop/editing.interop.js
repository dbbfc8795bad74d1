// Python's protobuf must read what documents and formatText write, and agree on duplicate fields.
import * as fc from "fast-check";
import { formatText, parseTextDocument } from "tensorproto";
import { expect, test } from "vitest";
import { applyRandomEdit, createText, Node, nodeSet, seed } from "../edit/support.js";
import { startPython } from "./python.js";

const callPython = startPython(new URL("editing.py", import.meta.url));
const options = { type: Node, mergeDuplicates: true };

/** Returns the canonical text of each message that Python parses, or null. */
async function parseInPython(texts, usesMerge) {
  const descriptorSet = Buffer.from(nodeSet).toString("base64");
  const results = await callPython("parse_texts", descriptorSet, Node.typeName, texts, usesMerge);
  return results.map((result) =>
    result === null ? null : Node.toText(Node.decode(Buffer.from(result, "base64"))),
  );
}

test("Merge reads random texts, their edits and their formatting as the expected message", async () => {
  const cases = [];
  const collectCases = (generate) => {
    // Python rejects white space after a minus sign, which the specification allows.
    const text = createText(generate).replace(/(?<!e)-(?:\s|#.*)+/g, "-");
    const message = Node.fromText(text, options);
    cases.push([text, Node.toText(message)], [formatText(text), Node.toText(message)]);
    const document = parseTextDocument(text, options);
    for (let editCount = 0; editCount < 3; editCount++) {
      const { method, path, value } = applyRandomEdit(generate, message);
      document[method](path, value);
      cases.push([document.toString(), Node.toText(message)]);
    }
  };
  await fc.assert(fc.property(fc.gen(), collectCases), { seed, numRuns: 200 });
  const results = await parseInPython(
    cases.map(([text]) => text),
    true,
  );
  for (const [index, [text, expected]] of cases.entries())
    expect(results[index], text).toBe(expected);
});

test("Parse rejects the duplicates that Merge accepts", async () => {
  const texts = [
    "count: 1 count: 2",
    "child { count: 1 sizes: 1 } child { sizes: 2 }",
    "left { count: 1 } flag: true left { rate: 2 }",
    "table { key: 'a' value { count: 1 } value { rate: 2 } }",
  ];
  expect(await parseInPython(texts, false)).toEqual(texts.map(() => null));
  expect(await parseInPython(texts, true)).toEqual(
    texts.map((text) => Node.toText(Node.fromText(text, options))),
  );
  for (const text of texts) expect(() => Node.fromText(text)).toThrow(/already set/);
});
