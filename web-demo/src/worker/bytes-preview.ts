// Previews a byte string: as an image if browsers display its format, and otherwise as escaped text.
import { detectImageFormat, escapeText } from "tensorproto";

export interface BytesPreview {
  readonly size: number;
  readonly text?: string;
  readonly image?: Blob;
}

export function detectImageType(bytes: Uint8Array): string | undefined {
  const format = detectImageFormat(bytes);
  return format && format !== "tiff" ? `image/${format}` : undefined;
}

export function createImageBlob(bytes: Uint8Array): Blob | undefined {
  const type = detectImageType(bytes);
  return type ? new Blob([bytes as Uint8Array<ArrayBuffer>], { type }) : undefined;
}

export function createBytesPreview(bytes: Uint8Array, maxLength: number): BytesPreview {
  const image = createImageBlob(bytes);
  const size = bytes.length;
  return image ? { size, image } : { size, text: escapeText(bytes, { maxLength }) };
}
