import { ConfigProto, parseDocument, parseTextDocument } from "tensorproto";

const text = "gpu_options { visible_device_list: '0' } device_filters: 'a'";
const options = { type: ConfigProto, name: "a.pbtxt", mergeDuplicates: true, maxDepth: 9 };
const openers = {
  text: () => parseTextDocument(text, options),
  untyped: () => parseTextDocument(text, { type: null }),
  json: () => parseDocument(ConfigProto.toJson(ConfigProto.fromText(text)), options),
};
const methodArguments = {
  get: ["gpu_options"],
  print: ["gpu_options", { json: true }],
  set: ["gpu_options", { experimental: {} }, { raw: false }],
  append: ["device_filters", "b", { coerce: true }],
  delete: ["device_filters[0]"],
};

export const calls = {
  formatText: [[text, { maxDepth: 9 }]],
  parseDocument: [[ConfigProto.encode({ logDevicePlacement: true }), options]],
  parseTextDocument: [[text, options]],
};

export const wrappedCalls = {
  "document.locate": [(path) => openers.text().locate(path), ["gpu_options"]],
};
for (const [kind, open] of Object.entries(openers)) {
  for (const [method, args] of Object.entries(methodArguments)) {
    wrappedCalls[`${kind} document.${method}`] = [(...values) => open()[method](...values), args];
  }
}
