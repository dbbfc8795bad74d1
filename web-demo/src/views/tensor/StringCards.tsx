import { formatSize } from "../../ui/format.ts";
import { LoadingState } from "../../ui/Notice.tsx";
import { Pager } from "../../ui/Pager.tsx";
import { BlobImage } from "../../ui/BlobImage.tsx";
import { useRemote } from "../../ui/use-remote.ts";
import { useViewState } from "../../ui/use-view-state.ts";
import type { TensorProps } from "./TensorView.tsx";

const PAGE_SIZE = 48;

function formatIndex(shape: readonly number[], flatIndex: number): string {
  let rest = flatIndex;
  const indexes = shape.toReversed().map((size) => {
    const index = rest % size;
    rest = Math.floor(rest / size);
    return index;
  });
  return `[${indexes.reverse().join(", ")}]`;
}

/** The elements of a string tensor, as text or as images. */
export function StringCards({ document, tensor }: TensorProps) {
  const [start, setStart] = useViewState(`tensor.strings ${tensor.count}`, 0);
  const { value: page, error } = useRemote(async () => {
    const end = Math.min(start + PAGE_SIZE, tensor.count);
    return { start, elements: await document.remote.tensors.getStrings(tensor.index, start, end) };
  }, [start]);
  if (!page) return <LoadingState error={error} />;
  return (
    <>
      <Pager
        noun="elements"
        start={start}
        size={PAGE_SIZE}
        count={tensor.count}
        onMove={setStart}
      />
      <div class="scroller" key={page.start} tabIndex={0} role="group" aria-label="Strings">
        <ul class={`cards strings ${tensor.content}`}>
          {page.elements.map(({ text, image, size }, i) => {
            const label = formatIndex(tensor.shape, page.start + i);
            return (
              <li key={label} class="card">
                <header class="muted">
                  <span class="mono">{label}</span>
                  {formatSize(size)}
                </header>
                {image ? (
                  <BlobImage blob={image} label={`Element ${label}`} />
                ) : (
                  <p class="mono">{text}</p>
                )}
              </li>
            );
          })}
        </ul>
      </div>
    </>
  );
}
