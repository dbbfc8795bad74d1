const UNPRINTABLE = "[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\p{Bidi_Control}]";

/** Replaces control characters, lone surrogates, line separators and bidirectional controls. */
export function replaceUnprintable(text: string, escape: (character: string) => string): string {
  // A test for common printable ranges is several times faster than one for Unicode properties.
  if (!/[^ -~\u00a0-\u0600\u2010-\u2027]/.test(text)) return text;
  // As a literal, this pattern would add 0.5 ms to the import, for loading its Unicode tables.
  return text.replace(new RegExp(UNPRINTABLE, "gu"), escape);
}
