// The one running instance, and the frame that every public call runs in.
import { small } from "#modules";
import { TensorProtoError } from "../base/errors.js";
import { type Limits, resolveLimits } from "../base/options.js";
import type { WasmModule } from "../platform/modules.node.js";
import { type Bindings, createBindings } from "./bindings.js";
import { refreshViews, U8, viewMemory } from "./heap.js";
import { host, releaseArrays } from "./host.js";

/** WebAssembly memory never shrinks, so an instance that has grown beyond this size is replaced. */
const MAX_RETAINED_MEMORY_BYTES = 0x800_0000;

export let core: Bindings;
/** Changes with the instance. An address from another generation is invalid. */
export let generation = 1;
/** The `maxDepth`, `maxMessageBytes` and `maxTensorBytes` values of the current call. */
export let limits: Required<Limits>;

/** The module of the next instance. */
let selectedModule: WasmModule | undefined;
let runningModule: WasmModule | undefined;
/** Calls nest when a caller's getter calls back in, and when a type is first described. */
let callDepth = 0;
let isInstancePoisoned = false;
/** The token of `retainArena`, while its arena has not been reset. */
let retainedArena: object | undefined;

function startInstance(module: WasmModule): void {
  try {
    core = createBindings(module.create({ module: module.compile(), host }));
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new TensorProtoError(
      "OUT_OF_MEMORY",
      "cannot allocate the initial WebAssembly memory",
      {},
      { cause },
    );
  }
  runningModule = module;
  isInstancePoisoned = false;
  viewMemory(core.memory);
  applyLimits(resolveLimits(undefined));
}

/** Releases the instance, so that its memory can be collected before the next call starts another. */
function releaseInstance(): void {
  core = undefined as never;
  runningModule = undefined;
  retainedArena = undefined;
  generation++;
  viewMemory({ buffer: new ArrayBuffer(0) });
}

function applyLimits(next: Required<Limits>): void {
  limits = next;
  core.setLimits(next.maxDepth, next.maxMessageBytes, next.maxTensorBytes);
}

/** Like `runCall`, in an instance of `module`, which must have every function of the small module. */
export function runCallInModule<T>(
  module: WasmModule,
  options: Limits | undefined,
  operation: () => T,
): T {
  if (runningModule === module) return runCall(options, operation);
  // A caller's getter can make this call while the outer call still needs its instance.
  const outer = callDepth > 0 && ([core, runningModule, limits, callDepth] as const);
  releaseInstance();
  selectedModule = module;
  callDepth = 0;
  try {
    return runCall(options, operation);
  } finally {
    if (outer) {
      releaseInstance();
      [core, runningModule, limits, callDepth] = outer;
      viewMemory(core.memory);
      isInstancePoisoned = true;
    }
  }
}

/** Runs `operation`. What it allocates in WebAssembly is freed when the outermost call ends. */
export function runCall<T>(options: Limits | undefined, operation: () => T): T {
  const callLimits = resolveLimits(options);
  if (!runningModule) startInstance((selectedModule ??= small));
  if (retainedArena && callDepth === 0 && claimArena(retainedArena)) core.reset();
  const outerLimits = limits;
  if (callLimits !== outerLimits) applyLimits(callLimits);
  callDepth++;
  try {
    return operation();
  } catch (error) {
    // Only these errors can unwind C++ frames, which runs no destructors.
    const isOutOfMemory = error instanceof TensorProtoError && error.code === "OUT_OF_MEMORY";
    isInstancePoisoned ||= isOutOfMemory || !(error instanceof TensorProtoError);
    // An error's stack trace retains the instance, and so to all of its memory.
    if (isOutOfMemory) throw new TensorProtoError(error.code, error.reason);
    throw isStackOverflow(error) ? createStackOverflowError(error) : error;
  } finally {
    refreshViews();
    if (callLimits !== outerLimits) applyLimits(outerLimits);
    if (--callDepth === 0) finishCall();
  }
}

function finishCall(): void {
  releaseArrays();
  if (isInstancePoisoned || U8.length > MAX_RETAINED_MEMORY_BYTES) releaseInstance();
  else if (!retainedArena) core.reset();
}

/**
 * Defers the reset of the current call's arena until the next call starts. Returns a token for
 * `claimArena`, or `undefined` if the instance is too large to keep.
 */
export function retainArena(): object | undefined {
  return (retainedArena = U8.length > MAX_RETAINED_MEMORY_BYTES ? undefined : {});
}

/** Returns whether the arena of `token` is intact. If so, the next call runs in it. */
export function claimArena(token: object): boolean {
  if (retainedArena !== token) return false;
  retainedArena = undefined;
  return true;
}

/** Engines identify a stack overflow only by the error's name or message. */
function isStackOverflow(error: unknown): boolean {
  const { name, message } = (error ?? {}) as Partial<Error>;
  return name === "InternalError" || (name === "RangeError" && /call stack/.test(message ?? ""));
}

function createStackOverflowError(cause: unknown): TensorProtoError {
  const reason = "messages are nested deeper than this thread's stack can hold";
  return new TensorProtoError("LIMIT_EXCEEDED", reason, {}, { cause });
}
