/** Returns a function that runs `operation` once. After a failure, the next call runs it again. */
export function cacheSuccess<T>(operation: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () =>
    (result ??= operation().catch((error: unknown) => {
      result = undefined;
      throw error;
    }));
}
