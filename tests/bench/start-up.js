// npm run bench -- start-up [MODEL...]. Times complete processes round-robin, and prints medians.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { ConfigProto, SavedModel, toTensorProto } from "tensorproto";
import { launchChromium } from "../support/chromium.js";
import { buildBrowserBundle } from "./bundle-size.js";
import { machineDescription, startTable } from "./markdown.js";

const ROUNDS = 15;
const cli = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const wasm = fileURLToPath(new URL("../../dist/small.wasm", import.meta.url));

const computeMedian = (times) => times.sort((a, b) => a - b)[times.length >> 1];

function createSavedModel(nodeCount) {
  const type = { type: "DT_FLOAT" };
  const shape = { dim: [{ size: -1 }, { size: 128 }] };
  const value = { tensor: toTensorProto({ data: Int32Array.of(1, 128) }) };
  const node = Array.from({ length: nodeCount }, (_, i) => ({
    name: `model/layer_${i >> 3}/op_${i}`,
    op: ["Const", "MatMul", "BiasAdd", "Relu"][i % 4],
    input: i % 4 === 0 ? [] : [`model/layer_${(i - 1) >> 3}/op_${i - 1}`],
    attr: {
      ...(i % 4 === 0 ? { dtype: { type: "DT_INT32" }, value } : { T: type }),
      _output_shapes: { list: { shape: [shape] } },
    },
  }));
  const createTensorInfo = (name) => ({ name, dtype: "DT_FLOAT", tensorShape: shape });
  const signature = {
    inputs: { x: createTensorInfo("x:0") },
    outputs: { y: createTensorInfo("y:0") },
  };
  const graph = {
    metaInfoDef: { tags: ["serve"] },
    graphDef: { node },
    signatureDef: { serving_default: signature },
  };
  return SavedModel.encode({ savedModelSchemaVersion: 1, metaGraphs: [graph] });
}

function timeProcess(args) {
  const start = performance.now();
  execFileSync(process.execPath, args);
  return performance.now() - start;
}

/** Each round has a new renderer, so nothing is cached. The bundle has been downloaded already. */
async function timeInChromium() {
  const source = buildBrowserBundle('export { decodeTensor, ConfigProto } from "tensorproto";');
  const browser = await launchChromium();
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    const page = await browser.newPage();
    const time = await page.evaluate(async (text) => {
      const url = URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
      const start = performance.now();
      (await import(url)).decodeTensor(Uint8Array.of(8, 1));
      return performance.now() - start;
    }, source);
    times.push(time);
    await page.close();
  }
  await browser.close();
  return computeMedian(times);
}

const library = import.meta.resolve("tensorproto");
const commonJsLibrary = createRequire(import.meta.url).resolve("tensorproto");
const FIRST_DECODE = "decodeTensor(Uint8Array.of(8, 1));";
const FIRST_ENCODE = "ConfigProto.encode({ gpuOptions: { allowGrowth: true } });";

// The lower bound for any WebAssembly module of this size: instantiation without running its code.
const lowerBoundSource = `
  const bytes = process.getBuiltinModule("node:fs").readFileSync(${JSON.stringify(wasm)});
  const imports = new Proxy({}, { get: () => new Proxy({}, { get: () => () => {} }) });
  new WebAssembly.Instance(new WebAssembly.Module(bytes), imports);`;

const directory = mkdtempSync(join(tmpdir(), "tensorproto-start-up-"));
try {
  const writeTemporaryFile = (name, content) => {
    writeFileSync(join(directory, name), content);
    return join(directory, name);
  };
  const createImportArguments = (name, code) => {
    writeTemporaryFile(`${name}.mjs`, code);
    return [writeTemporaryFile(`${name}-main.mjs`, `import "./${name}.mjs";`)];
  };
  const createImportCase = (name, call, goal) => ({
    title: `Import, and the first \`${call.match(/[\w.]+(?=\()/)[0]}\``,
    args: [writeTemporaryFile(`${name}.mjs`, `import { ${name} } from "${library}"; ${call}`)],
    goal,
  });
  const configPath = writeTemporaryFile(
    "config.pb",
    ConfigProto.encode({ allowSoftPlacement: true, gpuOptions: { allowGrowth: true } }),
  );
  const createShowCase = (title, path) => ({
    title: `\`tensorproto show\`: ${title}`,
    args: [cli, "show", path],
    goal: (node) => node + 50,
  });
  const benchmarks = [
    { title: "Node alone, on an empty CommonJS file", args: [writeTemporaryFile("empty.cjs", "")] },
    { title: "Import an empty ES module", args: createImportArguments("empty", "") },
    {
      title: "Import one that only starts our `.wasm`",
      args: createImportArguments("lower-bound", lowerBoundSource),
    },
    createImportCase("decodeTensor", FIRST_DECODE, () => 16),
    {
      title: "`require`, and the first `decodeTensor`",
      args: [
        writeTemporaryFile(
          "decode.cjs",
          `require(${JSON.stringify(commonJsLibrary)}).${FIRST_DECODE}`,
        ),
      ],
      goal: () => 16,
    },
    createImportCase("ConfigProto", FIRST_ENCODE, () => 16),
    createImportCase("open", `await open(${JSON.stringify(configPath)});`),
    ...[300, 6000].map((nodeCount) => {
      const bytes = createSavedModel(nodeCount);
      const title = `${nodeCount} nodes, ${Math.round(bytes.length / 1000)} kB`;
      return createShowCase(title, writeTemporaryFile(`${nodeCount}.pb`, bytes));
    }),
    ...process.argv.slice(2).map((path) => createShowCase(basename(path), path)),
  ];
  const rounds = Array.from({ length: ROUNDS }, () =>
    benchmarks.map(({ args }) => timeProcess(args)),
  );
  const medians = benchmarks.map((_, i) => computeMedian(rounds.map((round) => round[i])));
  const formatMilliseconds = (time) => `${time.toFixed(0)} ms`;

  console.log(`Node ${process.version}, ${machineDescription}\n`);
  const printRow = startTable([
    ["Process", 44],
    ["Time", 6],
    ["Beyond Node", 0],
    ["Goal", 14],
  ]);
  for (const [i, { title, goal }] of benchmarks.entries()) {
    const overheadMs = medians[i] - medians[0];
    const goalMs = goal?.(medians[0]);
    const goalCell = goalMs
      ? `${formatMilliseconds(goalMs)}${overheadMs < goalMs ? "" : ", missed"}`
      : "";
    printRow([
      title,
      formatMilliseconds(medians[i]),
      i > 0 ? formatMilliseconds(overheadMs) : "",
      goalCell,
    ]);
  }
  console.log(
    `\nIn Chromium, import and the first decodeTensor: ${formatMilliseconds(await timeInChromium())}`,
  );
} finally {
  rmSync(directory, { recursive: true });
}
