import { useState } from "preact/hooks";
import { Dialog } from "../../ui/Dialog.tsx";
import { ErrorNotice } from "../../ui/ErrorNotice.tsx";
import { formatCount, formatQuantity } from "../../ui/format.ts";
import { useRemote } from "../../ui/use-remote.ts";
import type { Tile } from "../../worker/dataset/gallery.ts";
import { BoxedImage, type ImageSize } from "./BoxedImage.tsx";

interface Props {
  /** The images of the page, and the position of the enlarged one among them. */
  tiles: readonly Tile[];
  position?: number;
  showsBoxes?: boolean;
  /** Reads the other images of a feature that has several. */
  readTile?: (index: number, imageIndex: number) => Promise<Tile>;
  /** Enlarges the image of another record. `undefined` closes the dialog. */
  onMove: (index: number | undefined) => void;
  onOpen?: ((index: number) => void) | undefined;
}

const STEPS_BY_KEY: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };

/** An enlarged image. Left and Right move through the records of the page. */
export function ImageDialog(props: Props) {
  const { tiles, position = 0, showsBoxes = true, readTile, onMove, onOpen } = props;
  const firstTile = tiles[position];
  const { index, imageCount, caption } = firstTile;
  const [selection, setSelection] = useState({ index, imageIndex: 0 });
  const imageIndex = selection.index === index ? selection.imageIndex : 0;
  const [size, setSize] = useState<ImageSize>();
  const { value, error } = useRemote(
    async () => (imageIndex > 0 && readTile ? readTile(index, imageIndex) : firstTile),
    [firstTile.image, imageIndex],
  );
  const tile = value?.index === index ? value : firstTile;
  const { raw, boxes = [] } = tile;
  const details = [
    caption,
    raw ? `${raw.dtype} ${raw.shapeText}` : size && `${size.width} × ${size.height} pixels`,
    boxes.length > 0 && formatQuantity(boxes.length, "box", "boxes"),
  ];
  const moveByStep = (step: number) =>
    onMove(tiles[(position + step + tiles.length) % tiles.length].index);
  function handleKeyDown({ key, target }: KeyboardEvent) {
    const step = STEPS_BY_KEY[key];
    if (step && tiles.length > 1 && !(target instanceof HTMLInputElement)) moveByStep(step);
  }
  function openRecord() {
    onMove(undefined);
    onOpen?.(index);
  }
  return (
    <div class="image-dialog" onKeyDown={handleKeyDown}>
      <Dialog title={`Record ${formatCount(index)}`} onClose={() => onMove(undefined)}>
        <BoxedImage tile={tile} maxBoxCount={showsBoxes ? Infinity : 0} onLoad={setSize} />
        {error && <ErrorNotice error={error} />}
        <p class="muted">{details.filter(Boolean).join(" · ")}</p>
        {imageCount > 1 && (
          <label>
            Image {formatCount(imageIndex + 1)} of {formatCount(imageCount)}
            <input
              type="range"
              max={imageCount - 1}
              value={imageIndex}
              onInput={({ currentTarget }) =>
                setSelection({ index, imageIndex: currentTarget.valueAsNumber })
              }
            />
          </label>
        )}
        <div class="actions">
          {tiles.length > 1 && (
            <>
              <button onClick={() => moveByStep(-1)}>Previous</button>
              <button onClick={() => moveByStep(1)}>Next</button>
            </>
          )}
          {onOpen && <button onClick={openRecord}>Open record</button>}
          <button onClick={() => onMove(undefined)}>Close</button>
        </div>
      </Dialog>
    </div>
  );
}
