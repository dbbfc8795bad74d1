// The fast path for one Event object. Copying an Event into WebAssembly takes several times as
// long as reading the members that need no interpretation.
import type { Limits } from "../base/options.js";
import type { Event, Summary, TensorProto } from "../generated/messages.js";
import { decodeTensor } from "../tensor/decode.js";
import type { LoggedValue } from "./types.js";

type PartialValue = Partial<Summary.Value> | undefined;
export type PartialEvent = Partial<Event> & Pick<Event, "wallTime">;

export class PlainValueReader {
  /** The TagTable has the plugin of these tags, so their later values do not change it. */
  readonly #declaredTags = new Set<string | undefined>();

  constructor(
    readonly scalarsOnly: boolean,
    readonly limits: Limits | undefined,
  ) {}

  /** Call this for each event that src/summary has read. */
  addDeclaredTags({ summary }: PartialEvent): void {
    if (!Array.isArray(summary?.value)) return;
    for (const value of summary.value as PartialValue[]) {
      const hasPlugin = value?.metadata?.pluginData?.pluginName;
      if (hasPlugin || typeof value?.simpleValue === "number") this.#declaredTags.add(value.tag);
    }
  }

  /** Returns `undefined` if src/summary must read the event. */
  readValues({ wallTime, step, summary }: PartialEvent): LoggedValue[] | undefined {
    const elements = (summary ? summary.value : []) as PartialValue[];
    if (!Array.isArray(elements) || typeof step !== "bigint") return undefined;
    const values: LoggedValue[] = [];
    for (const element of elements) {
      if (typeof element?.tag !== "string" || element.tag === "") return undefined;
      const { tag, simpleValue, tensor, metadata, image, audio } = element;
      const mayDeclarePlugin = metadata !== undefined || simpleValue !== undefined;
      if (mayDeclarePlugin && !this.#declaredTags.has(tag)) return undefined;
      if (this.scalarsOnly && simpleValue === undefined && !(tensor && mayBeScalar(tensor))) {
        continue;
      }
      const value = tensor ? this.#readFloatTensor(tensor, metadata) : simpleValue;
      if (typeof value === "number") {
        const rounded = Math.fround(value);
        values.push({ tag, step, wallTime, kind: "scalar", value: rounded, dtype: "float32" });
      } else if (image?.encodedImageString instanceof Uint8Array) {
        const { width, height, encodedImageString: bytes } = image as Partial<Summary.Image>;
        if (width === undefined || height === undefined || !bytes) return undefined;
        values.push({ tag, step, wallTime, kind: "image", width, height, images: [bytes] });
      } else if (audio?.encodedAudioString instanceof Uint8Array) {
        values.push({ tag, step, wallTime, kind: "audio", clips: [audio.encodedAudioString] });
      } else {
        return undefined;
      }
    }
    return values;
  }

  #readFloatTensor(tensor: TensorProto, metadata: Summary.Value["metadata"]): number | undefined {
    if (metadata?.pluginData?.pluginName !== "scalars") return undefined;
    if (tensor.dtype !== "DT_FLOAT" || !mayBeScalar(tensor)) return undefined;
    try {
      const { data } = decodeTensor(tensor, this.limits);
      return data.length === 1 ? (data as Float32Array)[0] : undefined;
    } catch {
      // src/summary reports the error with its tag and step.
      return undefined;
    }
  }
}

function mayBeScalar({ dtype, tensorShape }: TensorProto): boolean {
  const dims = tensorShape?.dim as Partial<{ size: unknown }>[] | undefined;
  const isLarge = (dim?: { size?: unknown }) => typeof dim?.size === "bigint" && dim.size > 1n;
  return dtype !== "DT_STRING" && !(Array.isArray(dims) && dims.some(isLarge));
}
