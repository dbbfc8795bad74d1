// The images of a page of records.
import { escapeText } from "tensorproto";
import { createImageBlob } from "../bytes-preview.ts";
import { type Box, findBoxes, type FindClassName } from "./boxes.ts";
import {
  compareNames,
  type DecodedRecord,
  formatValue,
  isBinary,
  type RecordFeature,
  type RecordFeatures,
} from "./features.ts";
import { formatPixelShape, type PixelShape } from "./pixel-shape.ts";
import {
  type RawImageOptions,
  RawImageReader,
  type RawValues,
  renderRawImage,
} from "./raw-images.ts";
import { formatFeature } from "./table.ts";

export interface ImageFeature {
  readonly name: string;
  /** `name` with escapes. */
  readonly label: string;
  /** Images in a file format, raw pixels in a byte string, or raw pixels in a list of numbers. */
  readonly storage: "encoded" | "bytes" | "numbers";
}

export interface ImageQuery extends RawImageOptions {
  /** By default, the feature that is most likely an image. */
  readonly feature: string | undefined;
}

export interface Tile {
  readonly index: number;
  readonly caption: string;
  /** The number of images in the record's feature. */
  readonly imageCount: number;
  readonly image?: Blob;
  /** The reason that there is no `image`. */
  readonly problem?: string;
  readonly boxes?: Box[];
  readonly raw?: PixelShape & { readonly shapeText: string; readonly dtype: string };
}

const MIN_PIXEL_COUNT = 16;
const MAX_LISTED_FEATURES = 200;
const MAX_BOXES = 500;
const IMAGE_NAME = /image|img|pixel|photo|frame|mask/i;
const PIXELS_NAME = /(image|img|pixels|mask)([/_](raw|data|bytes))?$/i;
const CAPTION_NAMES = [/(^|\/)(caption|class\/text|label_name)$/, /label|class$/, /file_?name$/];
const MAX_CAPTION_FEATURES = 2;

/** Each string of a feature is one item, and so is each list of numbers. */
function listItems(feature: RecordFeature | undefined): RawValues[] {
  const items = feature?.steps.flatMap<RawValues>((values) => values) ?? [];
  return items.filter(({ length }) => length > 0);
}

/** Gray pixels can look like text, so the name of the feature counts too. */
function detectStorage(name: string, item: RawValues): ImageFeature["storage"] | undefined {
  if (item.length < MIN_PIXEL_COUNT || name.includes("/object/bbox/")) return undefined;
  if (!(item instanceof Uint8Array)) return "numbers";
  if (createImageBlob(item)) return "encoded";
  const isText = !isBinary(item) && !formatValue(item).includes("\\x");
  return isText && !PIXELS_NAME.test(name) ? undefined : "bytes";
}

export class Gallery {
  readonly #findClassName: FindClassName;
  readonly #features = new Map<string, ImageFeature>();
  readonly #rawReaders = new Map<string, RawImageReader>();

  constructor(findClassName: FindClassName) {
    this.#findClassName = findClassName;
  }

  /** Lists the possible images of `records` and of all earlier calls, the most likely first. */
  listFeatures(records: readonly DecodedRecord[]): ImageFeature[] {
    for (const [name, feature] of records.values().flatMap(({ features }) => features)) {
      if (this.#features.get(name)?.storage === "encoded") continue;
      const item = listItems(feature).at(0);
      const storage = item && detectStorage(name, item);
      if (storage) this.#features.set(name, { name, label: escapeText(name), storage });
    }
    const getRank = ({ name, storage }: ImageFeature) =>
      4 * Number(storage !== "encoded") +
      2 * Number(!IMAGE_NAME.test(name)) +
      Number(/mask|segment|depth|label|object/i.test(name));
    return [...this.#features.values()]
      .sort((a, b) => getRank(a) - getRank(b) || compareNames(a.name, b.name))
      .slice(0, MAX_LISTED_FEATURES);
  }

  async createTile(
    { index, features, error }: DecodedRecord,
    name: string,
    options: RawImageOptions,
    imageIndex = 0,
  ): Promise<Tile> {
    const items = listItems(features.get(name));
    const tile = { index, caption: this.#createCaption(features), imageCount: items.length };
    if (items.length === 0) return { ...tile, problem: error?.reason ?? "No image" };
    const boxes = findBoxes(features, this.#findClassName).slice(0, MAX_BOXES);
    const item = items[items.length > 1 ? imageIndex : 0];
    const image = item instanceof Uint8Array ? createImageBlob(item) : undefined;
    if (image) return { ...tile, image, boxes };
    if (this.#features.get(name)?.storage === "encoded") {
      return { ...tile, problem: "Not in a known image format" };
    }

    const reader = this.#rawReaders.get(name) ?? new RawImageReader(name);
    this.#rawReaders.set(name, reader);
    const images = reader.readImages(item, features, options);
    if (typeof images === "string") return { ...tile, problem: images };
    const { shape, tensor } = images;
    return {
      ...tile,
      imageCount: items.length > 1 ? items.length : images.imageCount,
      image: await renderRawImage(images, items.length > 1 ? 0 : imageIndex),
      boxes,
      raw: { ...shape, shapeText: formatPixelShape(shape), dtype: tensor.dtype },
    };
  }

  /** Shows the record's label or file name. */
  #createCaption(features: RecordFeatures): string {
    const singleValued = [...features].filter(
      ([name, { steps }]) =>
        steps.length === 1 && steps[0].length === 1 && !/objects?\//.test(name),
    );
    const selected = CAPTION_NAMES.flatMap((pattern) =>
      singleValued.filter(([name]) => pattern.test(name)),
    );
    return [...new Map(selected)]
      .slice(0, MAX_CAPTION_FEATURES)
      .map(([name, feature]) => {
        const [[value]] = feature.steps;
        if (typeof value !== "bigint") return formatFeature(feature);
        return formatValue(this.#findClassName(name, value) ?? `${name} ${value}`);
      })
      .join(" · ");
  }
}
