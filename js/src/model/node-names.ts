/** An input is `node`, `node:1` or `^node`, and in a function `node:output:1`. */
export function getNodeName(input: string): string {
  return input.replace(/^\^|:.*$/gs, "");
}
