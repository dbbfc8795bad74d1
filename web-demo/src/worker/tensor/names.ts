import { escapeText } from "tensorproto";

/** TensorFlow 2 ends every variable's key with it, so it distinguishes none. */
const KEY_SUFFIX = /\/\.ATTRIBUTES\/VARIABLE_VALUE/gi;
const MAX_NAME_LENGTH = 1000;

export interface DisplayNames {
  /** The name that the author gave a variable, or else its key. */
  readonly name: string;
  /** The key, if it is not `name`. */
  readonly storedName: string | undefined;
}

export function removeKeySuffix(text: string): string {
  return text.replace(KEY_SUFFIX, "");
}

export function getDisplayNames(key: string, variableName: string | undefined): DisplayNames {
  // A longer name loses its start, since names differ at their ends.
  const formatName = (text: string) =>
    escapeText(text.length > MAX_NAME_LENGTH ? `…${text.slice(-MAX_NAME_LENGTH)}` : text);
  const shortKey = removeKeySuffix(key);
  const name = variableName ?? shortKey;
  return {
    name: formatName(name),
    storedName: name === shortKey ? undefined : formatName(shortKey),
  };
}

export function joinNames({ name, storedName = "" }: DisplayNames): string {
  return `${name} ${storedName}`;
}
