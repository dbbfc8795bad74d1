import { useState } from "preact/hooks";
import { BlobImage } from "../../ui/BlobImage.tsx";
import type { Box } from "../../worker/dataset/boxes.ts";
import type { Tile } from "../../worker/dataset/gallery.ts";
import "./images.css";

export interface ImageSize {
  readonly width: number;
  readonly height: number;
}

interface Props {
  tile: Tile;
  maxBoxCount: number;
  onLoad?: (size: ImageSize) => void;
}

/** An image of up to this many pixels a side is magnified without smoothing. */
const MAX_PIXELATED_SIDE = 128;
/** Consecutive values get hues that are far apart. */
const GOLDEN_ANGLE = 137.5;
/** A label is drawn inside its box if the box starts within this fraction of the top. */
const MIN_LABEL_TOP = 0.1;

const huesByLabel = new Map<string, number>();

/** A class has the same color in every image. */
function getHue(label: string): number {
  const hue = huesByLabel.get(label) ?? (GOLDEN_ANGLE * (huesByLabel.size + 1)) % 360;
  huesByLabel.set(label, hue);
  return hue;
}

/** A record's image, scaled to fit its container, with its bounding boxes. */
export function BoxedImage({ tile, maxBoxCount, onLoad }: Props) {
  const { image, problem, boxes = [], raw, index } = tile;
  const [loadedSize, setLoadedSize] = useState<ImageSize>();
  // The PNG of a large raw image is subsampled.
  const size = raw ?? loadedSize;
  function handleLoad({ target }: Event) {
    const { naturalWidth: width, naturalHeight: height } = target as HTMLImageElement;
    setLoadedSize({ width, height });
    onLoad?.({ width, height });
  }
  if (!image) return <span class="image-frame muted">{problem}</span>;
  const isSmall = size && Math.max(size.width, size.height) <= MAX_PIXELATED_SIDE;
  return (
    <span class="image-frame">
      <span
        class={isSmall ? "boxed-image pixelated" : "boxed-image"}
        style={{ "--ratio": size ? size.width / size.height : 1 }}
        onLoadCapture={handleLoad}
      >
        <BlobImage blob={image} label={`Image of record ${index}`} />
        {size &&
          boxes.slice(0, maxBoxCount).map((box, i) => <BoxOutline key={i} box={box} size={size} />)}
      </span>
    </span>
  );
}

function BoxOutline({ box, size }: { box: Box; size: ImageSize }) {
  const { width, height } = box.isInPixels ? size : { width: 1, height: 1 };
  const [top, right, bottom, left] = [
    box.top / height,
    1 - box.right / width,
    1 - box.bottom / height,
    box.left / width,
  ].map((inset) => Math.max(0, Math.min(inset, 1)));
  const inset = [top, right, bottom, left].map((fraction) => `${100 * fraction}%`).join(" ");
  return (
    <span class="box" style={{ inset, "--hue": getHue(box.label) }}>
      {box.label && (
        <span
          style={{
            ...(top >= MIN_LABEL_TOP ? { bottom: "100%" } : { top: 0 }),
            ...(left > 2 * right && left > 0.5 ? { right: "-2px" } : { left: "-2px" }),
          }}
        >
          {box.label}
        </span>
      )}
    </span>
  );
}
