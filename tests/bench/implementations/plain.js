// Plain JavaScript, specialized for the input, for operations that no peer implements.

export const createTensorCodec = () => ({
  toCsv({ dtype, data }) {
    const line = dtype === "string" ? data.map((text) => `"${text.replaceAll('"', '""')}"`) : data;
    return [new TextEncoder().encode(`${line.join()}\n`)];
  },
  tensorStatistics({ data }) {
    let [minimum, maximum, sum] = [Infinity, -Infinity, 0];
    for (let i = 0; i < data.length; i++) {
      const value = Number(data[i]);
      if (value < minimum) minimum = value;
      if (value > maximum) maximum = value;
      sum += value;
    }
    const counts = new Float64Array(32);
    const scale = 32 / (maximum - minimum);
    for (let i = 0; i < data.length; i++) {
      counts[Math.min(((Number(data[i]) - minimum) * scale) | 0, 31)]++;
    }
    return { minimum, maximum, mean: sum / data.length, histogram: { counts } };
  },
});
