import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createWorkspace } from "./workspace.js";

const { runCli } = createWorkspace();

test("--version is the package's", () => {
  const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url)));
  expect(runCli("--version").stdout).toBe(`${version}\n`);
});

test("help is available in each usual form, also with invalid arguments", () => {
  const { stdout } = runCli("diff --help");
  expect(stdout).toMatch(/^Usage: tensorproto diff A B/);
  expect(runCli("help diff").stdout).toBe(stdout);
  expect(runCli("diff --nonsense -h").stdout).toBe(stdout);
});

test.for([
  ["covnert session-config.pb", "did you mean convert?"],
  ["session-config.pb", "did you mean `tensorproto show session-config.pb`?"],
  ["show session-config.pb --tpye ConfigProto", "did you mean --type?"],
  ["show session-config.pb --type ConfigPorto", "ConfigProto"],
  ["show session-config.pb --type --json", "--type needs a value"],
  ["show session-config.pb --json=no", "--json takes no value"],
  ["show", "show needs FILE"],
  [
    "diff session-config.pb session-config.txt session-config.json",
    'unexpected argument "session-config.json"',
  ],
  ["diff - -", "standard input can be read only once"],
  ["diff session-config.pb session-config.pb --atol -1", "--atol takes a non-negative number"],
  ["convert session-config.pb --to pyhton", "did you mean python?"],
  ["convert session-config.pb -o f.unheard", "add --to FORMAT"],
  ["convert image-tensor.pb -o a.npy", "tensorproto export"],
  ["show session-config.pb --proto-path protos", "--proto-path needs --schema"],
  ["show session-config.pb --max-tensor-bytes lots", "takes a size"],
  ["fields ConfigProto.gpu_option", "did you mean gpu_options?"],
  ["export image-tensor.pb", "export needs -o"],
])("`%s` is a usage error", ([line, message]) => {
  const { status, stdout, stderr } = runCli(line, "allow_soft_placement: true");
  expect(stderr).toContain(message);
  expect([status, stdout]).toEqual([2, ""]);
});

test.for([
  ["show missing.pb", "missing.pb: no such file or directory"],
  ["show image-tensor.pb --max-tensor-bytes 1K", "--max-tensor-bytes raises"],
  ["show image-tensor.pb --max-message-bytes 1K", "--max-message-bytes raises"],
  ["convert session-config.pb --type ConfigProto --max-depth 1", "--max-depth raises"],
  ["convert examples-zlib.tfrecord", "not one message; try `records`"],
  ["records session-config.pb", "not a file of records"],
  ["scalars examples-zlib.tfrecord", "not an event log"],
  ["tensors sliced/ckpt embeding", "did you mean embedding?"],
  ["scalars logs --tag los", "did you mean loss?"],
  ["export sliced/ckpt -o one.npy", "npy holds one tensor"],
  ["convert session-config.pb -o nowhere/f.pbtxt", "nowhere/f.pbtxt: no such file or directory"],
])("`%s` fails with one line", ([line, message]) => {
  const { status, stderr } = runCli(line);
  expect(stderr).toContain(message);
  expect([status, stderr.split("\n").length]).toEqual([1, 2]);
});
