// Documents that are large enough to be folded.
import * as fc from "fast-check";
import { GraphDef, parseTextDocument, SavedModel } from "tensorproto";
import { expect, test } from "vitest";
import { captureError } from "../support/errors.js";
import { seed } from "./support.js";

const createNodes = (count) =>
  Array.from({ length: count }, (_, index) => ({ name: `n${index}`, op: "Add".repeat(30) }));

test.for([
  [GraphDef, "", (node) => ({ node, versions: { producer: 1 } })],
  [
    SavedModel,
    "meta_graphs[1].graph_def.",
    (node) => ({ metaGraphs: [{}, { graphDef: { node } }, {}] }),
  ],
])("edits of a long list give the text of the edited message: %#", async ([type, prefix, wrap]) => {
  const nodes = createNodes(3000);
  const document = parseTextDocument(type.toText(wrap(nodes)), { type });
  const steps = await fc.sample(fc.tuple(fc.nat(4), fc.nat(), fc.boolean()), {
    seed,
    numRuns: 400,
  });
  for (const [stepIndex, [kind, position, usesName]] of steps.entries()) {
    const index = position % nodes.length;
    const path = `${prefix}node[${usesName ? `"${nodes[index].name}"` : index}]`;
    const name = `new${stepIndex}`;
    if (kind === 0) {
      expect(document.get(`${path}.name`)).toBe(nodes[index].name);
    } else if (kind === 1) {
      document.set(`${path}.name`, (nodes[index].name = name));
    } else if (kind === 2) {
      document.set(`${path}.device`, (nodes[index].device = name));
    } else if (kind === 3) {
      document.delete(path);
      nodes.splice(index, 1);
    } else {
      document.append(`${prefix}node`, { name, op: "NoOp" });
      nodes.push({ name, op: "NoOp" });
    }
  }
  expect(document.toString()).toBe(type.toText(wrap(nodes)));
  expect(document.get(`${prefix}node`)).toHaveLength(nodes.length);
  expect(document.get(`${prefix}node[${nodes.length}]`)).toBeUndefined();
});

test("operations on an ancestor include the folded elements", () => {
  const text = SavedModel.toText({ metaGraphs: [{ graphDef: { node: createNodes(2000) } }] });
  const open = () => parseTextDocument(text, { type: SavedModel });
  expect(open().get("meta_graphs[0]").graphDef.node).toHaveLength(2000);
  const document = open();
  const { reason } = captureError(() => document.set("meta_graphs[0].graph_def.node[2001].op", ""));
  expect(reason).toBe("index 2001 is out of range: node has 2000 elements");
  expect(document.locate("meta_graphs[0].graph_def.node[1000]").name.line).toBe(4003);
  document.delete("meta_graphs[0].graph_def");
  expect(document.toString()).toBe("meta_graphs {\n}\n");
});

test("a long map without a schema is edited by key", () => {
  const createEntry = (index, value = index) => `entry { key: "k${index}" value: ${value} } `;
  const entries = Array.from({ length: 5000 }, (_, index) => createEntry(index));
  const document = parseTextDocument(entries.join(""), { type: null });
  document.set('entry["k2500"]', -1);
  document.delete('entry["k4000"]');
  expect(document.toString()).toBe(
    entries.with(2500, createEntry(2500, -1)).toSpliced(4000, 1).join(""),
  );
});
