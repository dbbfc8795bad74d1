// Checks of ConfigProto and the messages within it.
import { formatValue } from "../base/errors.js";
import type { ConfigProto, GPUOptions, RewriterConfig } from "../generated/messages.js";
import type { AnyMessage } from "../message/message-type.js";
import { messageType } from "../registry/builtin-types.js";
import { nearestName } from "../syntax/nearest-name.js";
import { getFieldPath, type MessageNode, type Problem } from "./types.js";

type GpuNode = MessageNode<GPUOptions>;

/** A fraction above 1 enables unified memory, which host memory must back. */
const MAX_MEMORY_FRACTION = 10;

/** Returns the ConfigProto whose `gpu_options` is `node`. */
function findOwningConfig({ parent, path }: GpuNode): MessageNode<ConfigProto> | undefined {
  const isOwner = parent?.typeName === "tensorflow.ConfigProto" && path.endsWith("gpu_options");
  return isOwner ? (parent as MessageNode<ConfigProto>) : undefined;
}

function getGpuLimit(node: GpuNode): number | undefined {
  return findOwningConfig(node)?.message.deviceCount.GPU;
}

export function* checkVisibleDeviceList(node: GpuNode): Iterable<Problem> {
  const list = node.message.visibleDeviceList;
  // TensorFlow does not parse the list if it may use no GPU.
  if (list === "" || getGpuLimit(node) === 0) return;
  const path = getFieldPath(node, "visible_device_list");
  const entries = list.split(",").map((entry) => entry.trim());
  // An entry for a pluggable device starts with its type.
  const invalidEntry = entries.find((entry) => !/^(\w+:)?\+?\d+$/.test(entry));
  if (list.trim() === "-1") {
    const config = findOwningConfig(node);
    yield {
      path,
      reason: 'TensorFlow rejects the GPU id "-1", which hides GPUs only in CUDA_VISIBLE_DEVICES',
      fix: 'delete the field, and set device_count { key: "GPU" value: 0 }',
      ...(config && {
        edits: [{ path }, { path: getFieldPath(config, 'device_count["GPU"]'), value: 0 }],
      }),
    };
  } else if (invalidEntry !== undefined) {
    yield {
      path,
      reason: `visible_device_list has the entry ${formatValue(invalidEntry)}; expected a GPU id from 0`,
      fix: 'list ids separated by commas, such as "0,1"',
    };
  } else if (new Set(entries).size < entries.length) {
    const value = [...new Set(entries)].join();
    yield {
      path,
      reason: `visible_device_list ${formatValue(list)} repeats an id, which TensorFlow rejects`,
      fix: `set it to ${formatValue(value)}`,
      edits: [{ path, value }],
    };
  }
}

export function* checkMemoryFraction(node: GpuNode): Iterable<Problem> {
  const { perProcessGpuMemoryFraction: fraction, allowGrowth, experimental } = node.message;
  const path = getFieldPath(node, "per_process_gpu_memory_fraction");
  const subject = `per_process_gpu_memory_fraction is ${fraction}`;
  if (fraction > 0 && experimental?.virtualDevices.length) {
    const reason = `${subject}, but TensorFlow rejects a fraction together with virtual_devices`;
    yield { path, reason, fix: "delete it, and use memory_limit_mb", edits: [{ path }] };
  } else if (fraction < 0 || !Number.isFinite(fraction)) {
    const reason = `${subject}; expected a fraction from 0 to 1`;
    yield { path, reason, fix: "delete it to allow all free memory", edits: [{ path }] };
  } else if (fraction > MAX_MEMORY_FRACTION && !allowGrowth && !experimental?.useUnifiedMemory) {
    const value = fraction / 100;
    yield {
      path,
      reason: `${subject}, so TensorFlow allocates ${fraction} times the GPU's memory at once`,
      ...(value <= 1
        ? { fix: `set it to ${value}, if it is a percentage`, edits: [{ path, value }] }
        : { fix: "set it to a fraction from 0 to 1" }),
    };
  }
}

export function* checkVirtualDevices(node: GpuNode): Iterable<Problem> {
  const { visibleDeviceList, experimental } = node.message;
  const devices = experimental?.virtualDevices ?? [];
  if (devices.length === 0) return;
  const path = getFieldPath(node, "experimental.virtual_devices");
  const subject = `the number of virtual_devices is ${devices.length}`;
  const visibleCount = visibleDeviceList.split(",").length;
  const gpuLimit = getGpuLimit(node) ?? Infinity;
  const fix = "write one virtual_devices for each GPU, with a memory_limit_mb for each part of it";
  if (visibleDeviceList !== "" && visibleCount !== devices.length) {
    const reason = `${subject}; expected ${visibleCount}, the number of ids in visible_device_list`;
    yield { path, reason, fix };
  } else if (gpuLimit >= 0 && gpuLimit < devices.length) {
    yield { path, reason: `${subject}; expected at most ${gpuLimit}, the GPU device_count`, fix };
  }
  for (const [name, property] of [
    ["priority", "priority"],
    ["device_ordinal", "deviceOrdinal"],
  ] as const) {
    if (devices.every((device) => device[property].length === 0)) continue;
    for (const [index, device] of devices.entries()) {
      const [actual, expected] = [device[property].length, device.memoryLimitMb.length];
      if (actual === expected) continue;
      yield {
        path: `${path}[${index}].${name}`,
        reason: `the number of ${name} values is ${actual}; expected ${expected}, one for each memory_limit_mb`,
        fix: `give every virtual device a ${name}, or none`,
      };
    }
  }
}

export function* checkAllocatorType(node: GpuNode): Iterable<Problem> {
  const { allocatorType } = node.message;
  if (allocatorType === "" || allocatorType === "BFC") return;
  const path = getFieldPath(node, "allocator_type");
  const reason = `allocator_type is ${formatValue(allocatorType)}; TensorFlow accepts only "BFC"`;
  yield { path, reason, fix: "delete it", edits: [{ path }] };
}

export function* checkDeviceTypes(node: MessageNode<ConfigProto>): Iterable<Problem> {
  const { deviceCount } = node.message;
  for (const [key, value] of Object.entries(deviceCount)) {
    const expected = key.toUpperCase();
    if (key === expected || !/^[CG]PU$/.test(expected)) continue;
    const path = getFieldPath(node, `device_count["${key}"]`);
    const replacement = { path: getFieldPath(node, `device_count["${expected}"]`), value };
    yield {
      path,
      reason: `TensorFlow ignores the device type "${key}", because device types are case-sensitive`,
      fix: `write "${expected}"`,
      ...(!(expected in deviceCount) && { edits: [replacement, { path }] }),
    };
  }
}

/** Each name that `optimizers` takes, and the field that people write in its place. */
const OPTIMIZER_FIELDS: Readonly<Record<string, string>> = {
  arithmetic: "arithmetic_optimization",
  auto_mixed_precision: "",
  auto_mixed_precision_cpu: "",
  auto_mixed_precision_mkl: "",
  auto_mixed_precision_onednn_bfloat16: "",
  autoparallel: "auto_parallel",
  common_subgraph_elimination: "",
  constfold: "constant_folding",
  debug_stripper: "",
  dependency: "dependency_optimization",
  function: "function_optimization",
  layout: "layout_optimizer",
  loop: "loop_optimization",
  memory: "memory_optimization",
  pin_to_host: "pin_to_host_optimization",
  pruning: "model_pruning",
  remap: "remapping",
  scoped_allocator: "scoped_allocator_optimization",
  shape: "shape_optimization",
  TensorRTOptimizer: "",
};

export function* checkOptimizerNames(node: MessageNode<RewriterConfig>): Iterable<Problem> {
  const { optimizers, customOptimizers } = node.message;
  const builtinNames = Object.keys(OPTIMIZER_FIELDS);
  const validNames = new Set([...builtinNames, ...customOptimizers.map(({ name }) => name)]);
  for (const [index, name] of optimizers.entries()) {
    if (validNames.has(name)) continue;
    const path = getFieldPath(node, `optimizers[${index}]`);
    const value =
      builtinNames.find((other) => name !== "" && OPTIMIZER_FIELDS[other] === name) ??
      nearestName(name, builtinNames);
    yield {
      path,
      reason: `Grappler has no optimizer ${formatValue(name)}, and skips it without an error`,
      ...(value === undefined
        ? { fix: "delete it or, if a plugin registers it, add it to custom_optimizers" }
        : { fix: `write "${value}"`, edits: [{ path, value }] }),
    };
  }
}

const IGNORED_FIELDS: Readonly<Record<string, readonly string[]>> = {
  "tensorflow.ConfigProto": ["placement_period"],
  "tensorflow.ConfigProto.Experimental": ["client_handles_error_formatting"],
  "tensorflow.GPUOptions": ["deferred_deletion_bytes", "polling_inactive_delay_msecs"],
  "tensorflow.GraphOptions": ["enable_recv_scheduling"],
  "tensorflow.RunOptions": ["debug_tensor_watch_opts"],
};

export function* checkIgnoredFields(node: MessageNode<AnyMessage>): Iterable<Problem> {
  for (const { name, property } of messageType(node.typeName).fields) {
    const value = node.message[property];
    const isSet = Array.isArray(value) ? value.length > 0 : Boolean(value);
    if (!isSet || !IGNORED_FIELDS[node.typeName].includes(name)) continue;
    const path = getFieldPath(node, name);
    yield {
      path,
      reason: `current TensorFlow ignores ${name}`,
      fix: "delete it",
      edits: [{ path }],
    };
  }
}
