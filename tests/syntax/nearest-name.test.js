import { nearestName } from "tensorproto";
import { expect, test } from "vitest";

test("gives the name that a misspelling means, and none for one that is far from all", () => {
  expect(nearestName("convrt", ["check", "convert", "diff"])).toBe("convert");
  expect(nearestName("xylophone", ["check", "convert", "diff"])).toBeUndefined();
});
