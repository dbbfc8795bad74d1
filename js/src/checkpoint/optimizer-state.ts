// Finds the variables that only an optimizer uses.
import type { TrackableObjectGraph } from "../generated/messages.js";
import { findReachableNodes } from "../model/object-nodes.js";
import { getObjectPath } from "./object-graph.js";

/** TensorFlow 1 names a slot `variable/Optimizer`, `variable/Optimizer_1` and so on. */
const SLOT_SUFFIX =
  /\/(?:Adadelta|Adagrad|AdagradDA|Adam|AdamW|AdaMax|Ftrl|LazyAdam|Momentum|Nadam|ProximalAdagrad|RMSProp|adam_[mv])(?:_\d+)?$/;
/** Adam's counters, and the scope of a Keras optimizer in an Estimator or a session. */
const OPTIMIZER_VARIABLE =
  /(?:^|\/)beta[12]_power(?:_\d+)?$|^training(?:_\d+)?\/(?:Adadelta|Adagrad|Adam|Adamax|AdamW|Ftrl|Nadam|RMSprop|SGD)(?:_\d+)?\//;

/**
 * Keys cannot decide this for an object graph: Keras 3 stores a model's weights under keys such as
 * `optimizer/_trainable_variables/0`.
 */
export function createOptimizerStateTest(
  keys: readonly string[],
  graph: TrackableObjectGraph | undefined,
): (key: string) => boolean {
  if (!graph) {
    const keySet = new Set(keys);
    return (key) =>
      OPTIMIZER_VARIABLE.test(key) ||
      (SLOT_SUFFIX.test(key) && keySet.has(key.replace(SLOT_SUFFIX, "")));
  }
  const modelNodes = findReachableNodes(graph.nodes, { skipsOptimizerState: true });
  const optimizerNodes = findReachableNodes(graph.nodes, { skipsOptimizerState: false });
  const paths = new Set(
    [...optimizerNodes.difference(modelNodes)].flatMap((id) =>
      graph.nodes[id].attributes.map(({ checkpointKey }) => getObjectPath(checkpointKey)),
    ),
  );
  return (key) => getObjectPath(key) !== undefined && paths.has(getObjectPath(key));
}
