/**
 * Call this before uPlot is imported. Its module throws if `navigator.language` is not a language
 * tag, as "C" and "en-US@posix" on Linux are not.
 */
export function repairLocale(): void {
  try {
    Intl.getCanonicalLocales(navigator.language);
  } catch {
    Object.defineProperty(navigator, "language", { value: "en" });
  }
}
