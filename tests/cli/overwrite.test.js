// An output replaces its own input only if no data is lost.
import { expect, test } from "vitest";
import { createWorkspace } from "./workspace.js";

const { runShell, readFile } = createWorkspace("faults");

const SHARD = "variables/variables.data-00000-of-00001";
const CONFIG = "--type ConfigProto";

test.for([
  ["commented.pbtxt", "", "convert commented.pbtxt -o commented.pbtxt", "comments"],
  ["commented.pbtxt", "", "convert - -o ./commented.pbtxt < commented.pbtxt", "comments"],
  [
    "commented.pbtxt",
    "ln -s commented.pbtxt soft.json",
    "convert commented.pbtxt -o soft.json",
    "comments",
  ],
  ["hard.pb", "ln commented.pbtxt hard.pb", "convert commented.pbtxt -o hard.pb", "comments"],
  ["commented.pbtxt", "", "convert commented.pbtxt >> commented.pbtxt", "standard output"],
  ["commented.pbtxt", "", `convert - ${CONFIG} -o commented.pbtxt < /dev/null`, "is empty"],
  ["commented.pbtxt", "", `convert - ${CONFIG} --json -o commented.pbtxt <<< ""`, "is empty"],
  ["commented.pbtxt", "", `convert <(true) ${CONFIG} -o commented.pbtxt`, "is empty"],
  [
    "a.txt",
    String.raw`echo 'name: "\043" # c' > a.txt`,
    "convert a.txt -t NodeDef -o a.txt",
    "comments",
  ],
  [
    "b.txt",
    "echo 'novel: 1' > b.txt",
    `convert b.txt ${CONFIG} --ignore-unknown -o b.txt`,
    "unknown fields",
  ],
  [
    "c.pb",
    String.raw`printf '\x38\x01\x98\x06\x01' > c.pb`,
    `convert c.pb ${CONFIG} --ignore-unknown -o c.pb`,
    "unknown fields",
  ],
  ["d.pb", "gzip < graph.pb > d.pb", "convert d.pb -o d.pb", "gzip compression"],
  [
    "e.go",
    "echo '[]byte{0x38, 0x01} // soft' > e.go",
    `convert e.go ${CONFIG} -o e.go`,
    "comments",
  ],
  [
    "f.pb",
    String.raw`printf '\x08\x01\x2a\x04\x01\x00\xc0\x7f' > f.pb`,
    "convert f.pb -t TensorProto --to text -o f.pb",
    "cannot represent",
  ],
  ["graph.pb", "", "export graph.pb bias -o graph.pb", "not exported"],
  ["graph.pb", "", "export - bias -o graph.pb < graph.pb", "not exported"],
  ["g/bias.pb", "mkdir g; cp graph.pb g/bias.pb", "export g/bias.pb --to pb -o g", "not exported"],
  ["strings.pbtxt", "", "export strings.pbtxt --to csv -o strings.pbtxt", "dtype"],
  [
    "parts/part-r-00001",
    "",
    "export parts/part-r-00001 --to jsonl -o parts/part-r-00001",
    "not exported",
  ],
  [
    "model/saved_model.pb",
    "",
    "export model --to npz -o model/saved_model.pb",
    "file of the input",
  ],
  [
    `model/${SHARD}`,
    "",
    `export model/saved_model.pb --to npz -o model/${SHARD}`,
    "file of the input",
  ],
  [
    `model/${SHARD}`,
    "",
    `export model/variables/variables --to npz -o model/${SHARD}`,
    "file of the input",
  ],
  [
    `serving/10/${SHARD}`,
    "",
    `export serving --to npz -o serving/10/${SHARD}`,
    "file of the input",
  ],
  [
    "model/assets/vocabulary.txt",
    "",
    "convert model -o model/assets/vocabulary.txt",
    "file of the input",
  ],
  [
    "h/tfevents",
    "cp -r nested-runs h; cp h/events* h/tfevents",
    "export h --to csv -o h/tfevents",
    "is the input",
  ],
  [
    "i.pb",
    String.raw`printf '\x0a\x08\x0a\x01a\x22\x03\x0a\x01A' > i.pb`,
    "convert graph.pb --schema i.pb -o i.pb",
    "is the input",
  ],
])("%s is unchanged after `%s`, `%s`", ([path, setup, line, reason]) => {
  runShell(setup);
  const content = readFile(path);
  const { status, stderr } = runShell(`tensorproto ${line}`);
  expect(stderr).toContain(reason);
  expect(status).toBe(1);
  expect(readFile(path)).toEqual(content);
});

test.for([
  ["j.txt", `echo 'name:"a#b"' > j.txt`, "convert j.txt -t NodeDef -o j.txt", 'name: "a#b"\n'],
  [
    "k.hex",
    "echo 3801 > k.hex",
    `convert k.hex ${CONFIG} --to text -o k.hex`,
    "allow_soft_placement: true\n",
  ],
  [
    "l.txt",
    "echo 'dtype: DT_BOOL' > l.txt",
    "export l.txt -t TensorProto --to pb -o l.txt",
    "\b\n",
  ],
  ["m.txt", "", `convert - ${CONFIG} -o m.txt < /dev/null`, ""],
  ["model/n.npz", "echo old > model/n.npz", "export model -o model/n.npz", "PK"],
])("%s is written by `%s`, `%s`", ([path, setup, line, prefix]) => {
  const { status, stderr } = runShell(`${setup}\ntensorproto ${line}`);
  expect(status, stderr).toBe(0);
  expect(readFile(path, "latin1").slice(0, prefix.length)).toBe(prefix);
});
