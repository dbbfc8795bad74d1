import { compileSchema, ConfigProto, loadSchema, messageType, suggestTextFixes } from "tensorproto";
import { expect, test } from "vitest";

const inGpuOptions = (text) => `gpu_options { ${text} }`;
const inOptimizer = (text) => `graph_options { optimizer_options { ${text} } }`;
const inPlatform = (text) =>
  `platform_configs { key: "tf" value { source_adapter_config { ${text} } } }`;
const ADAPTER_URL = "[type.googleapis.com/tensorflow.serving.SavedModelBundleSourceAdapterConfig]";

// Each row has the text, the text after the first fix, and the type if it is not ConfigProto.
const CASES = [
  ["alow_soft_placement: true # é😀", "allow_soft_placement: true # é😀"],
  ["gpuOptions { }", "gpu_options { }"],
  ["\uFEFFgpuOptions { }", "\uFEFFgpu_options { }"],
  [
    inGpuOptions('allocator_type: "😀" allow_grwoth: true'),
    inGpuOptions('allocator_type: "😀" allow_growth: true'),
  ],
  ['device_count { key: "GPU" valu: 1 }', 'device_count { key: "GPU" value: 1 }'],
  ["node: [{ name: 'a' }, { nmae: 'b' }]", "node: [{ name: 'a' }, { name: 'b' }]", "GraphDef"],
  [inOptimizer("global_jit_level: ON1"), inOptimizer("global_jit_level: ON_1")],
  [inOptimizer('global_jit_level: "off"'), inOptimizer("global_jit_level: OFF")],
  ["allow_soft_placement: TRUE", "allow_soft_placement: true"],
  ["allow_soft_placement: no", "allow_soft_placement: false"],
  ['allow_soft_placement: "true"', "allow_soft_placement: true"],
  ["allow_growth: true # why\n", "gpu_options {\n  allow_growth: true # why\n}\n"],
  [
    "gpu_options {\r\n  allocator_type: 'BFC'\r\n}\r\nallow_growth: true # why\r\n",
    "gpu_options {\r\n  allocator_type: 'BFC'\r\n  allow_growth: true # why\r\n}\r\n",
  ],
  ["allow_growth: true\ngpu_options { }", "gpu_options { allow_growth: true }"],
  ["gpu_options.allow_growth: true", "gpu_options {\n  allow_growth: true\n}"],
  [
    "gpu_options {\n  allow_soft_placement: true\n",
    "gpu_options {\n}\n  allow_soft_placement: true\n",
  ],
  [
    "gpu_options {\n  allow_soft_placement: true\n}\n",
    "gpu_options {\n}\nallow_soft_placement: true\n",
  ],
  ["gpu_options {\n  allow_growth: true # why\n", "gpu_options {\n  allow_growth: true # why\n}\n"],
  ["gpu_options { allow_growth: true", inGpuOptions("allow_growth: true")],
  ["gpu_options { allow_growth: true >", inGpuOptions("allow_growth: true")],
  ["gpu_options { }\n}\n", "gpu_options { }\n"],
  [
    "allow_soft_placement = true\nlog_device_placement=true",
    "allow_soft_placement: true\nlog_device_placement:true",
  ],
  ["allow_soft_placement true", "allow_soft_placement: true"],
  ['"allow_soft_placement": true', "allow_soft_placement: true"],
  ['{"allowSoftPlacement": true}', "allow_soft_placement: true\n"],
  ["{ allow_soft_placement: true }", "allow_soft_placement: true\n"],
  ["// a\n// b\n", "# a\n# b\n"],
  ["/* a\n b */ gpu_options { }", "# a\n# b\ngpu_options { }"],
  ["# a\rgpu_options { }", "# a\ngpu_options { }"],
  ["```proto\ngpu_options { }\n```\n", "gpu_options { }\n"],
  ["gpu_options\xA0{\xA0\xA0}", "gpu_options {  }"],
  ["gpu_options\u200B { }", "gpu_options { }"],
  ["placement_period： 1", "placement_period: 1"],
  ["placement_period: \u22121", "placement_period: -1"],
  ["device_filters: [“a”, “b”]", 'device_filters: ["a", "b"]'],
  ['device_filters: "a”', 'device_filters: "a"'],
  [inGpuOptions('allocator_type: "BFC'), inGpuOptions('allocator_type: "BFC"')],
  ['device_filters: "C:\\data\\x"', 'device_filters: "C:\\\\data\\\\x"'],
  ['device_filters: "C:\\temp\\"', 'device_filters: "C:\\\\temp\\\\"'],
  [
    "device_filters: /job:ps\nplacement_period: 1",
    'device_filters: "/job:ps"\nplacement_period: 1',
  ],
  ["device_filters: a b'", "device_filters: 'a b'"],
  ["gpu_options\n  allow_growth: true\n}", "gpu_options {\n  allow_growth: true\n}"],
  ["device_filters: two words", 'device_filters: "two words"'],
  [inGpuOptions("visible_device_list: 0,1"), inGpuOptions('visible_device_list: "0,1"')],
  ['device_filters: ["a",]', 'device_filters: ["a"]'],
  ['placement_period: "4"', "placement_period: 4"],
  ["placement_period: [4]", "placement_period: 4"],
  ["placement_period: 08", "placement_period: 8"],
  ["placement_period: 4.0", "placement_period: 4"],
  ["placement_period: 1,000", "placement_period: 1000"],
  [
    inGpuOptions("per_process_gpu_memory_fraction: 0,5"),
    inGpuOptions("per_process_gpu_memory_fraction: 0.5"),
  ],
  ["int_val: 1,2,3", "int_val: [1,2,3]", "TensorProto"],
  ["tensor_shape: [None, 3]", "tensor_shape { dim { size: -1 } dim { size: 3 } }", "TensorProto"],
  ["tensor_shape { [2] }", "tensor_shape { dim { size: 2 } }", "TensorProto"],
  [
    "tensor_shape { dim: [2, 3] }",
    "tensor_shape { dim { size: 2 } dim { size: 3 } }",
    "TensorProto",
  ],
  [
    inPlatform("SavedModelBundleSourceAdapterConfig { }"),
    inPlatform(`${ADAPTER_URL} { }`),
    "PlatformConfigMap",
  ],
  [
    inPlatform(`${ADAPTER_URL} { legacy_confg { } }`),
    inPlatform(`${ADAPTER_URL} { legacy_config { } }`),
    "PlatformConfigMap",
  ],
];

test.for(CASES)("fixes %j", ([text, expected, type = "ConfigProto"]) => {
  expect(suggestTextFixes(text, { type }).at(0)?.text).toBe(expected);
  expect(() => messageType(type).fromText(expected)).not.toThrow();
});

test.for([
  "allow_soft_placement: true",
  "zebra: 1",
  "placement_period: many",
  "placement_period: 1.5",
  "placement_period: [1, 2]",
  "placement_period: 1 placement_period: 2",
  "gpu_options { allow_growth:",
  'device_filters: "a"\nzebra { }',
])("%j has no fix", (text) => {
  expect(suggestTextFixes(text, { type: ConfigProto })).toEqual([]);
});

test("a fix names its change, and leaves the next error", () => {
  expect(suggestTextFixes("gpu_optons { alow_growth: true }", { type: ConfigProto })).toEqual([
    { fix: "Replace gpu_optons with gpu_options", text: "gpu_options { alow_growth: true }" },
  ]);
});

test("an ambiguous error has a fix for each reading", () => {
  const fixes = suggestTextFixes("float_val: 1,000", { type: "TensorProto" });
  expect(fixes.map(({ text }) => text)).toEqual(["float_val: 1.000", "float_val: 1000"]);
  const values = suggestTextFixes("allow_soft_placement: maybe", { type: ConfigProto });
  expect(values.map(({ fix }) => fix)).toEqual([
    "Replace maybe with true",
    "Replace maybe with false",
  ]);
});

test("the types of a loaded schema have fixes", async () => {
  const proto =
    "message Pet { optional Size size = 1; } message Size { optional int32 inches = 1; }";
  const schema = loadSchema(await compileSchema(new TextEncoder().encode(proto)));
  const [{ text }] = suggestTextFixes("size { inchs: 4 }", { type: "Pet", schema });
  expect(text).toBe("size { inches: 4 }");
});
