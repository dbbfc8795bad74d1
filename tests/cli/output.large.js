import { expect, test } from "vitest";
import { createWorkspace } from "./workspace.js";

const { runShell, writeFile } = createWorkspace();
const SIZE = 2 ** 31;

test("a .npy file of more than 2 GiB is a valid input", () => {
  writeFile("big.pbtxt", `dtype: DT_INT64 tensor_shape { dim { size: ${SIZE / 8 + 1} } }`);
  const { stdout, stderr } = runShell(
    `tensorproto export big.pbtxt -t TensorProto --max-tensor-bytes 3G -o big.npy &&
      tensorproto tensors big.npy`,
  );
  expect([stdout, stderr]).toEqual([`tensor  int64  [${SIZE / 8 + 1}]\n`, ""]);
  const conversion = runShell("tensorproto convert big.npy -o big.pb; rm -f big.npy");
  expect(conversion.stderr).toContain("--max-message-bytes");
});

test.for([
  "--to npy > big.npy && wc -c < big.npy",
  "--to npy | wc -c",
  "-o big.npy && wc -c < big.npy",
])("`export %s` writes more than one write can hold", (suffix) => {
  writeFile("big.pbtxt", `dtype: DT_INT64 tensor_shape { dim { size: ${SIZE / 8} } }`);
  const { stdout, stderr } = runShell(
    `tensorproto export big.pbtxt -t TensorProto ${suffix}; rm -f big.npy`,
  );
  expect([Number(stdout), stderr]).toEqual([SIZE + 128, ""]);
});
