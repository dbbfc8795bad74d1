// Reads every scalar series of a log directory, prints the point count, and waits to be measured.
const startupUsage = process.cpuUsage();
const { openLogDirectory } = await import("tensorproto");

const { runs, corruptions } = await openLogDirectory(process.argv[2]);
const allSeries = [];
for (const run of runs) {
  for (const { tag, kind } of run.series) {
    if (kind === "scalar") allSeries.push(await run.readScalarSeries(tag));
  }
}
if (corruptions.length > 0) throw corruptions[0].error;
const pointCount = allSeries.reduce((sum, { values }) => sum + values.length, 0);
const startupMs = (startupUsage.user + startupUsage.system) / 1000;
console.error(JSON.stringify({ pointCount, startupMs }));
process.stdin.resume();
