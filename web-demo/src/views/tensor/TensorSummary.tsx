import type { Bucket } from "tensorproto";
import { PropertyList } from "../../ui/PropertyList.tsx";
import { formatQuantity, formatCount, formatRounded, formatShape } from "../../ui/format.ts";
import { LoadingState } from "../../ui/Notice.tsx";
import { useRemote } from "../../ui/use-remote.ts";
import type { TensorMetadata } from "../../worker/tensor/api.ts";
import { Histogram } from "../../ui/Histogram.tsx";
import type { TensorProps } from "./TensorView.tsx";

function formatStorage({
  storage: { field, count, shards, slices },
  count: elementCount,
}: TensorMetadata): string {
  if (shards.length > 0) {
    return shards.join(", ") + (slices > 0 ? `, in ${formatQuantity(slices, "slice")}` : "");
  }
  if (field === undefined)
    return elementCount === 0 ? "nothing" : "no values, so all are zero or empty";
  return count < elementCount
    ? `${field}: ${formatQuantity(count, "value")}, the last repeated`
    : field;
}

export function TensorSummary({ document, tensor }: TensorProps) {
  return (
    <section class="sidebar tensor-summary" aria-label="About the tensor" tabIndex={0}>
      <PropertyList
        properties={{
          Key: tensor.hasVariableName ? tensor.name : undefined,
          dtype: tensor.dtype,
          Shape: formatShape(tensor.shape),
          Elements: formatCount(tensor.count),
          "Stored in": formatStorage(tensor),
        }}
      />
      {tensor.buckets && <LoggedHistogram buckets={tensor.buckets} />}
      {!tensor.buckets && tensor.content === "numbers" && tensor.count > 0 && (
        <Statistics document={document} tensor={tensor} />
      )}
    </section>
  );
}

/** Statistics of the tensor's elements would mix bucket edges with counts. */
function LoggedHistogram({ buckets }: { buckets: readonly Bucket[] }) {
  const valueCount = buckets.reduce((sum, { count }) => sum + count, 0);
  return (
    <>
      <p class="muted">
        A logged histogram. Each row is a bucket's left edge, right edge and count.
      </p>
      <PropertyList
        properties={{
          Buckets: formatCount(buckets.length),
          "Logged values": formatCount(valueCount),
        }}
      />
      <Histogram buckets={buckets} />
    </>
  );
}

function Statistics({ document, tensor }: TensorProps) {
  const { value, error } = useRemote(
    () => document.remote.tensors.getStatistics(tensor.index),
    [tensor],
  );
  if (!value) return <LoadingState error={error} />;
  const {
    mean,
    histogram: { edges, counts },
  } = value;
  const buckets = Array.from(counts, (count, i) => ({
    left: edges[i],
    right: edges[i + 1],
    count,
  }));
  // The last bin of integers may extend past the maximum.
  const maximum = /^-?\d+$/.test(value.maximum ?? "") ? Number(value.maximum) : undefined;
  return (
    <>
      {tensor.dtype?.startsWith("complex") && <p class="muted">Of the magnitudes:</p>}
      <PropertyList
        properties={{
          Minimum: value.minimum,
          Maximum: value.maximum,
          Mean: mean === undefined ? undefined : formatRounded(mean, 6),
          Zeros: formatCount(value.zeroCount),
          NaN: formatCount(value.nanCount),
          "+Infinity": formatCount(value.positiveInfinityCount),
          "−Infinity": formatCount(value.negativeInfinityCount),
        }}
      />
      <Histogram buckets={buckets} maximum={maximum} />
    </>
  );
}
