import { encodeTensor, type TensorInit } from "tensorproto";

/** Generates eight frames of the interference pattern of two wave sources. */
export function createWaves(): Uint8Array<ArrayBuffer> {
  const [frameCount, height, width] = [8, 48, 64];
  const data = Float32Array.from({ length: frameCount * height * width }, (_, i) => {
    const [x, y] = [i % width, Math.floor(i / width) % height];
    const phase = (2 * Math.PI * Math.floor(i / (width * height))) / frameCount;
    const getAmplitude = (distance: number) =>
      Math.cos(distance / 1.8 - phase) / (1 + distance / 20);
    return getAmplitude(Math.hypot(x - 20, y - 20)) + getAmplitude(Math.hypot(x - 44, y - 28));
  });
  return encodeTensor({ shape: [frameCount, height, width], data });
}

/** Generates an RGB image of a sunset over hills. */
export function createSunset(height: number, width: number): TensorInit {
  const getColor = (x: number, y: number) => {
    const ridge = [2, 1, 0].find((i) => y > 0.58 + 0.12 * i + 0.05 * Math.sin((5 + i) * x + 2 * i));
    if (ridge !== undefined) return [120 - 45 * ridge, 62 - 18 * ridge, 110 - 25 * ridge];
    if (Math.hypot(((x - 0.62) * width) / height, y - 0.46) < 0.16) return [255, 232, 170];
    return [Math.min(255, 110 + 290 * y), 80 + 150 * y, 160 - 110 * y];
  };
  const pixels = Array.from({ length: height * width }, (_, i) =>
    getColor((i % width) / width, Math.floor(i / width) / height),
  );
  return { shape: [1, height, width, 3], data: Uint8Array.from(pixels.flat()) };
}
