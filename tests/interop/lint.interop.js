// TensorFlow mishandles each config that has a finding, and handles it after the fix.
import { applyFix, lintText } from "tensorproto";
import { expect, test } from "vitest";
import { startPython } from "./python.js";

const callPython = startPython(new URL("lint.py", import.meta.url));
const options = { type: "ConfigProto" };

test.each([
  ["byte-order-mark", "parse_config", '\uFEFFdevice_filters: "a"', null, ["a"]],
  [
    "windows-path",
    "parse_config",
    String.raw`device_filters: "C:\tf\resnet"`,
    ["C:\tf\resnet"],
    ["C:/tf/resnet"],
  ],
  [
    "unknown-optimizer",
    "is_folded",
    'graph_options { rewrite_options { min_graph_nodes: -1 optimizers: "constant_folding" } }',
    false,
    true,
  ],
  ["device-type", "count_cpu_devices", 'device_count { key: "cpu" value: 3 }', 1, 3],
])("%s", async (rule, functionName, text, before, after) => {
  const [finding] = lintText(text, options);
  expect(finding.rule).toBe(rule);
  expect(await callPython(functionName, text)).toEqual(before);
  expect(await callPython(functionName, applyFix(text, finding, options))).toEqual(after);
});
