import { expect, test } from "vitest";
import { createWorkspace } from "./workspace.js";

const { runCli, writeFile } = createWorkspace();

test("warnings change the exit code only with --strict", () => {
  writeFile("gpu.pbtxt", '\ngpu_options { visible_device_list: "-1" }');
  const { status, stdout, stderr } = runCli("check gpu.pbtxt");
  expect([status, stdout]).toEqual([
    0,
    "gpu.pbtxt: ok (tensorflow.ConfigProto, text, 1 warning)\n",
  ]);
  expect(stderr).toMatch(/^gpu.pbtxt:2:36: warning: .*\[visible-device-list\]\n {2}fix: delete/);

  const strict = runCli("check gpu.pbtxt session-config.txt --strict --json");
  expect(strict.status).toBe(1);
  expect(JSON.parse(strict.stdout)).toMatchObject([
    { ok: false, warnings: [{ rule: "visible-device-list", line: 2, column: 36 }] },
    { ok: true },
  ]);
});

test("--schema takes a .proto file, and locates its errors", () => {
  writeFile("pet.proto", 'syntax = "proto3";\nmessage Pet { string nickname = 1; }');
  writeFile("broken.proto", 'syntax = "proto3";\nmessage Pet { strng nickname = 1; }');
  expect(runCli("check - --schema pet.proto", 'nickname: "Rex"').stdout).toContain("ok (Pet,");
  expect(runCli("fields --schema broken.proto")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^broken.proto:2:1: field Pet.nickname has the type "strng"/),
  });
});
