// Checks of the Object Detection API's pipeline configs and label maps.
import { formatName, formatValue } from "../base/errors.js";
import type { ObjectDetection, StringIntLabelMap } from "../generated/ecosystem.js";
import {
  getFieldPath,
  type LintContext,
  type MessageNode,
  type Problem,
  type StringNode,
} from "./types.js";

export function* checkPlaceholder({
  value,
  path,
  fieldName,
  owner,
}: StringNode): Iterable<Problem> {
  if (!owner.typeName.startsWith("object_detection.")) return;
  if (!value.includes("PATH_TO_BE_CONFIGURED")) return;
  yield {
    path,
    reason: `${fieldName} still has the sample config's placeholder PATH_TO_BE_CONFIGURED`,
    fix: "replace it with the path of your file",
  };
}

export function* checkLabelIds(node: MessageNode<StringIntLabelMap>): Iterable<Problem> {
  for (const [index, { id, name = "", displayName }] of node.message.item.entries()) {
    const isBackground = name === "background" || displayName === "background";
    if ((id ?? 0) >= (isBackground ? 0 : 1)) continue;
    const actual = id === undefined ? "no id" : `the id ${id}`;
    yield {
      path: getFieldPath(node, `item[${index}].id`),
      reason: `label ${formatValue(name)} has ${actual}; ids start at 1, and 0 is reserved for "background"`,
      fix: "number the labels from 1, here and in the training records",
    };
  }
}

export function* checkDuplicateLabelIds(node: MessageNode<StringIntLabelMap>): Iterable<Problem> {
  const namesById = new Map<number, string>();
  for (const [index, { id, name = "" }] of node.message.item.entries()) {
    if (id === undefined) continue;
    const firstName = namesById.get(id);
    if (firstName === undefined) {
      namesById.set(id, name);
      continue;
    }
    yield {
      path: getFieldPath(node, `item[${index}].id`),
      reason: `label ${formatValue(name)} repeats the id ${id} of ${formatValue(firstName)}, so it is left out of the categories`,
      fix: "give it an unused id, here and in the training records",
    };
  }
}

export function* checkClassCount(
  node: MessageNode<ObjectDetection.DetectionModel>,
  { labelMap, labelMapPath }: LintContext,
): Iterable<Problem> {
  const { ssd, fasterRcnn, centerNet } = node.message;
  const model = ssd ?? fasterRcnn ?? centerNet;
  // Ids may have gaps: COCO has 80 labels and 90 classes.
  const maxId = labelMap?.item.reduce((max, { id = 0 }) => Math.max(max, id), 0) ?? 0;
  if (!model || maxId === 0 || model.numClasses === maxId) return;
  const modelName = ssd ? "ssd" : fasterRcnn ? "faster_rcnn" : "center_net";
  const path = getFieldPath(node, `${modelName}.num_classes`);
  const source = labelMapPath === undefined ? "the label map" : formatName(labelMapPath);
  yield {
    path,
    reason: `num_classes is ${model.numClasses ?? "not set"}, but the highest id in ${source} is ${maxId}`,
    fix: `set num_classes to ${maxId}`,
    edits: [{ path, value: maxId }],
  };
}

export function* checkLearningRate(
  node: MessageNode<ObjectDetection.LearningRate>,
): Iterable<Problem> {
  const { cosineDecayLearningRate: cosine, manualStepLearningRate: manual } = node.message;
  const { totalSteps = 4_000_000, warmupSteps = 10_000 } = cosine ?? {};
  if (totalSteps < warmupSteps) {
    yield {
      path: getFieldPath(node, "cosine_decay_learning_rate.warmup_steps"),
      reason: `warmup_steps is ${warmupSteps}; expected at most ${totalSteps}, the value of total_steps`,
      fix: "lower warmup_steps, or raise total_steps",
    };
  }
  const steps = manual?.schedule.map(({ step = 0 }) => step) ?? [];
  const index = steps.findIndex((step, i) => i > 0 && step <= steps[i - 1]);
  if (index >= 0) {
    yield {
      path: getFieldPath(node, `manual_step_learning_rate.schedule[${index}].step`),
      reason: `the schedule's steps must increase, but ${steps[index]} follows ${steps[index - 1]}`,
      fix: "sort the schedule by step, without duplicates",
    };
  }
}
