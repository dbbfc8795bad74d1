import { readFileSync } from "node:fs";
import { applyFix, lintMessage, lintText, listLintRules, messageType } from "tensorproto";
import { describe, expect, test } from "vitest";
import { captureError } from "../support/errors.js";
import { projectDirectory } from "../support/subprocess.js";

const createGpuConfig = (text) => ["ConfigProto", `gpu_options { ${text} }`];
const createVirtualDevices = (first, ...others) =>
  createGpuConfig(
    `${first} experimental { ${others.map((text) => `virtual_devices { ${text} }`).join(" ")} }`,
  );
const createModelList = (...models) => [
  "ModelServerConfig",
  `model_config_list { ${models.map((text) => `config { ${text} }`).join(" ")} }`,
];
const createLearningRate = (text) => ["LearningRate", text];
const MODEL = 'name: "a" base_path: "/m" model_platform: "tensorflow"';
const SPLITTING = "enable_large_batch_splitting { value: true } max_batch_size { value: 16 }";

/** The rule, a config with `^` at the finding's location, and whether the fix has edits. */
const INVALID_CONFIGS = [
  ["visible-device-list", createGpuConfig('visible_device_list: ^"-1"'), true],
  ["visible-device-list", ["GPUOptions", 'visible_device_list: ^"-1"'], false],
  ["visible-device-list", createGpuConfig('visible_device_list: ^"0 1"'), false],
  ["visible-device-list", createGpuConfig('visible_device_list: ^"0,1,0"'), true],
  ["memory-fraction", createGpuConfig("per_process_gpu_memory_fraction: ^-0.5"), true],
  ["memory-fraction", createGpuConfig("per_process_gpu_memory_fraction: ^nan"), true],
  ["memory-fraction", createGpuConfig("per_process_gpu_memory_fraction: ^80"), true],
  ["memory-fraction", createGpuConfig("per_process_gpu_memory_fraction: ^4096"), false],
  ["memory-fraction", createVirtualDevices("per_process_gpu_memory_fraction: ^0.5", ""), true],
  [
    "virtual-devices",
    createGpuConfig('visible_device_list: "0,1" experimental { ^virtual_devices {} }'),
    false,
  ],
  ["virtual-devices", createVirtualDevices("", "memory_limit_mb: [1, 2] priority: ^0"), false],
  ["allocator-type", createGpuConfig('allocator_type: ^"bfc"'), true],
  ["device-type", ["ConfigProto", 'device_count { key: "gpu" value: ^0 }'], true],
  ["unknown-optimizer", ["RewriterConfig", 'optimizers: ["loop", ^"constant_folding"]'], true],
  ["unknown-optimizer", ["RewriterConfig", 'optimizers: ^"arithmetik"'], true],
  ["unknown-optimizer", ["RewriterConfig", 'optimizers: ^"zebra_stripes"'], false],
  ["ignored-field", createGpuConfig("polling_inactive_delay_msecs: ^10"), true],
  ["ignored-field", ["SessionBundleConfig", "session_config { placement_period: ^3 }"], true],
  [
    "model-platform",
    ["ModelServerConfig", 'model_config_list { ^config { name: "a" base_path: "/m" } }'],
    true,
  ],
  ["model-platform", createModelList(`${MODEL} model_type: ^TENSORFLOW`), true],
  ["model-platform", createModelList('base_path: "/m" model_platform: ^"TensorFlow"'), true],
  ["duplicate-model-name", createModelList(MODEL, MODEL.replace('"a"', '^"a"')), false],
  ["relative-base-path", createModelList(MODEL.replace('"/m"', '^"models/a"')), false],
  [
    "batch-sizes",
    ["BatchingParameters", "max_batch_size { value: ^16 } allowed_batch_sizes: [4, 8]"],
    true,
  ],
  [
    "batch-sizes",
    ["BatchingParameters", `${SPLITTING.replace("16", "^16")} allowed_batch_sizes: [4, 8]`],
    true,
  ],
  ["batch-sizes", ["BatchingParameters", "allowed_batch_sizes: [1000, ^8]"], true],
  [
    "batch-sizes",
    ["BatchingParameters", `${SPLITTING} max_execution_batch_size { value: ^32 }`],
    true,
  ],
  [
    "batching-range",
    [
      "PlatformConfigMap",
      `platform_configs { key: "tensorflow" value { source_adapter_config { [type.googleapis.com/tensorflow.serving.SavedModelBundleSourceAdapterConfig] { legacy_config { batching_parameters { ^num_batch_threads { value: 0 } } } } } } }`,
    ],
    true,
  ],
  ["placeholder-path", ["InputReader", 'label_map_path: ^"PATH_TO_BE_CONFIGURED/a"'], false],
  ["label-id", ["StringIntLabelMap", 'item { name: "cat" id: ^0 }'], false],
  ["label-id", ["StringIntLabelMap", '^item { name: "cat" }'], false],
  ["duplicate-label-id", ["StringIntLabelMap", "item { id: 1 } item { id: ^1 }"], false],
  [
    "learning-rate-schedule",
    createLearningRate("cosine_decay_learning_rate { total_steps: 5 warmup_steps: ^9 }"),
    false,
  ],
  [
    "learning-rate-schedule",
    createLearningRate("manual_step_learning_rate { schedule { step: 5 } schedule { step: ^5 } }"),
    false,
  ],
  ["windows-path", createModelList(MODEL.replace('"/m"', String.raw`^"C:\tf\resnet"`)), true],
  ["windows-path", ["InputReader", String.raw`label_map_path: ^"data\animals.pbtxt"`], true],
  [
    "windows-path",
    ["GraphDef", String.raw`node { attr { key: "a" value { s: ^"D:\\x\vocab.txt" } } }`],
    true,
  ],
];

describe.each(INVALID_CONFIGS)("%s in %j", (rule, [type, markedText], hasEdits) => {
  const text = `# A comment\n${markedText.replace("^", "")}\n`;

  test("has its location, and its edits correct it", () => {
    const findings = lintText(text, { type });
    expect(findings).toMatchObject([{ rule, line: 2, column: markedText.indexOf("^") + 1 }]);
    if (!hasEdits) {
      expect(captureError(() => applyFix(text, findings[0])).code).toBe("INVALID_ARGUMENT");
      return;
    }
    const corrected = applyFix(text, findings[0], { type });
    expect(corrected).toContain("# A comment\n");
    expect(lintText(corrected, { type })).toEqual([]);
  });

  test.skipIf(type === "GraphDef")("is found in a message, by its path", () => {
    const [{ path }] = lintText(text, { type });
    const findings = lintMessage(messageType(type), messageType(type).fromText(text));
    expect(findings).toMatchObject([{ rule, path }]);
  });
});

test.each([
  createGpuConfig('visible_device_list: "1, 0" per_process_gpu_memory_fraction: 1'),
  createGpuConfig('visible_device_list: "NPU:0,XPU:0" allocator_type: "BFC"'),
  createGpuConfig("per_process_gpu_memory_fraction: 1.5"),
  createGpuConfig("per_process_gpu_memory_fraction: 20 allow_growth: true"),
  createGpuConfig("per_process_gpu_memory_fraction: 20 experimental { use_unified_memory: true }"),
  createVirtualDevices('visible_device_list: "0"', "memory_limit_mb: [1, 2] priority: [0, -1]"),
  ["ConfigProto", 'device_count { key: "GPU" value: 0 } gpu_options { visible_device_list: "-1" }'],
  ["RewriterConfig", 'optimizers: ["constfold", "mine"] custom_optimizers { name: "mine" }'],
  createModelList('name: "a" base_path: "s3://bucket/a" model_type: TENSORFLOW'),
  createModelList(MODEL.replace('"/m"', String.raw`"C:\\tf\\resnet"`)),
  createModelList(MODEL.replace('"/m"', String.raw`"/mod\303\250les"`)),
  ["BatchingParameters", "allowed_batch_sizes: [10, 1000] batch_timeout_micros { value: 0 }"],
  [
    "BatchingParameters",
    `${SPLITTING} max_execution_batch_size { value: 8 } allowed_batch_sizes: [4, 8, 16]`,
  ],
  ["StringIntLabelMap", 'item { id: 0 name: "background" } item { id: 2 name: "cat" }'],
  ["OpDef", String.raw`description: "x:\n the input\nof the op"`],
  ["TensorProto", String.raw`tensor_content: "A:\tb\000\000"`],
])("a working %s has no findings: %s", (type, text) => {
  expect(lintText(text, { type })).toEqual([]);
});

test("the fix of a Windows path writes forward slashes", () => {
  const text = String.raw`model_checkpoint_path: "C:\tf\\my\resnet"`;
  expect(applyFix(text, lintText(text)[0])).toBe('model_checkpoint_path: "C:/tf/my/resnet"');
});

test("num_classes is compared with the highest id of the label map", () => {
  const labelMap = messageType("StringIntLabelMap").create({ item: [{ id: 1 }, { id: 3 }] });
  const text = "model { faster_rcnn { num_classes: 2 } }";
  const [finding] = lintText(text, { labelMap });
  expect(finding.rule).toBe("num-classes");
  expect(applyFix(text, finding)).toBe(text.replace("2", "3"));
  expect(lintText(text.replace("2", "3"), { labelMap })).toEqual([]);
});

test.each([
  ["a string", (text) => text],
  ["UTF-8", (text) => Buffer.from(text)],
  ["UTF-16", (text) => Buffer.from(text, "utf16le")],
])("a byte order mark in %s is found and removed", (_, encode) => {
  const content = encode("\uFEFFallow_soft_placement: true\r\n");
  const findings = lintText(content);
  expect(findings).toMatchObject([{ rule: "byte-order-mark", line: 1, column: 1 }]);
  expect(Buffer.from(applyFix(content, findings[0])).toString()).toBe(
    "allow_soft_placement: true\r\n",
  );
});

test("one rule has at most 100 findings", () => {
  expect(lintText("item { id: 1 }\n".repeat(500))).toHaveLength(100);
});

test("the manual has every rule", () => {
  const manual = readFileSync(`${projectDirectory}docs/lint.md`, "utf8").replace(/ +/g, " ");
  for (const { id, summary, source } of listLintRules())
    expect(manual).toContain(`| \`${id}\` | ${summary} | \`${source}\` |`);
});
