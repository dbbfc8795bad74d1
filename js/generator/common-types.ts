import type { DescMessage } from "@bufbuild/protobuf";

/** The types that programs use in bulk or in loops. Each has more generated code, which adds to a bundle's size. */
const COMMON_TYPES = new Set(
  [
    ...["TensorProto", "TensorShapeProto", "TensorShapeProto.Dim"],
    ...["GraphDef", "NodeDef", "AttrValue", "AttrValue.ListValue", "NameAttrList"],
    ...["NodeDef.ExperimentalDebugInfo", "OpDef.ArgDef"],
    ...["Example", "Features", "Feature", "BytesList", "FloatList", "Int64List"],
    ...[
      "SequenceExample",
      "FeatureLists",
      "FeatureList",
      "Event",
      "Summary",
      "Summary.Value",
      "HistogramProto",
    ],
    ...["serving.PredictRequest", "serving.PredictResponse", "serving.ModelSpec"],
  ].map((name) => `tensorflow.${name}`),
);

/** Common types that have a copier too. None contains itself, so a copier need not check its depth. */
const CONFIG_TYPES = new Set(
  ["ConfigProto", "GPUOptions", "GraphOptions", "OptimizerOptions", "RewriterConfig"].map(
    (name) => `tensorflow.${name}`,
  ),
);

export function isCommonType(type: DescMessage): boolean {
  return COMMON_TYPES.has(type.typeName) || isConfigType(type);
}

export function isConfigType(type: DescMessage): boolean {
  return CONFIG_TYPES.has(type.typeName);
}
