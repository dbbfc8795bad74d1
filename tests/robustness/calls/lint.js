import { ConfigProto, lintText, open } from "tensorproto";

const text = 'gpu_options { visible_device_list: "0,0" }';
const options = { labelMap: { item: [{ id: 1 }] } };
const source = new TextEncoder().encode("message A {}");

export const calls = {
  applyFix: [[text, lintText(text)[0], { type: "ConfigProto" }]],
  compileSchema: [[[{ path: "a.proto", file: source }], { importPaths: ["imports"] }]],
  lintFile: [[await open(new TextEncoder().encode(text)), options]],
  lintMessage: [[ConfigProto, ConfigProto.fromText(text), options]],
  lintText: [[text, options]],
  listLintRules: [[]],
  suggestTextFixes: [["alow_soft_placement: true", { type: "ConfigProto" }]],
};
