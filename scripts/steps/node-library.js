// Builds dist/index.node.js. Node.js parses all that it imports, at about 20 µs for each kB, so most
// functions and the definitions of most types are in chunks that their first use loads synchronously.
import { globSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { buildBundle, SKIP_SMALL_MODULE } from "../lib/bundle.js";

/** The directories of js/src that every program needs. */
const EAGER_DIRECTORIES = ["base", "message", "schema", "registry", "syntax", "tensor", "wire"];

const DEFINITIONS = "js/src/generated/definitions";
const EAGER_DEFINITIONS = "tensor";

const LOADER = `let requireFile;
export function loadChunk(url) {
  requireFile ??= process.getBuiltinModule("node:module").createRequire(url);
  return requireFile(process.getBuiltinModule("node:url").fileURLToPath(url));
}`;

/**
 * Tools that trace a deployment's files follow `new URL(…, import.meta.url)`.
 * @param {string} name
 */
const formatChunkLoad = (name) => `loadChunk(new URL("node-${name}.js", import.meta.url))`;

/**
 * Lists the re-exports of `file` and of the public.ts files that it names. esbuild would keep all that
 * such a file refers to in one chunk.
 * @param {string} file
 * @returns {{ specifier: string, source: string }[]} a specifier is `*`, `name` or `local as name`
 */
function listExports(file) {
  const code = readFileSync(file, "utf8");
  return [...code.matchAll(/^export (?:\{([^}]*)\}|\*) from "(.*)\.js"/gm)].flatMap((match) => {
    const [, specifiers = "*", relativePath] = match;
    const source = `./${path.posix.join(path.posix.dirname(file), relativePath)}.ts`;
    if (specifiers === "*" && source.endsWith("/public.ts")) return listExports(source);
    return specifiers
      .split(",")
      .map((specifier) => ({ specifier: specifier.trim(), source }))
      .filter(({ specifier }) => /^(?!type )./.test(specifier));
  });
}

/**
 * Adds the entry point of each directory, and those of its functions' stubs.
 * @param {Map<string, string[]>} modules the statements of each virtual module, by its name
 * @param {Partial<Record<string, unknown>>} library
 */
function addFunctionChunks(modules, library) {
  const eager = ['export { loadChunk } from "virtual:loader";'];
  const index = ['import { loadChunk } from "virtual:eager";'];
  modules.set("eager", eager).set("index.node", index);
  // Each chunk costs 0.5 ms. The import of a lower module keeps all of its code in one chunk.
  modules.set("node-open", ['import "virtual:eager";', SKIP_SMALL_MODULE]);
  for (const { specifier, source } of listExports("js/src/index.ts")) {
    const statement = `export ${specifier === "*" ? "*" : `{ ${specifier} }`} from "${source}";`;
    const directory = path.basename(path.dirname(source));
    const isFunction = typeof library[specifier] === "function" && /^[a-z]/.test(specifier);
    if (!isFunction || EAGER_DIRECTORIES.includes(directory)) {
      eager.push(statement);
      index.push(statement);
      continue;
    }
    const name = specifier === "open" ? "open" : directory;
    modules.getOrInsert(`node-${name}`, ['import "virtual:node-open";']).push(statement);
    const chunk = `$${name.replaceAll("-", "_")}`;
    const getter = `let ${chunk}; function load${chunk}() { return ${chunk} = ${formatChunkLoad(name)}; }`;
    if (!index.includes(getter)) index.push(getter);
    index.push(
      `export function ${specifier}(...args) { return (${chunk} ?? load${chunk}()).${specifier}(...args); }`,
    );
  }
}

/**
 * Adds the entry point of each file of definitions, and its stub. Such a file exports a function
 * under the name of each type, which is called with that name.
 * @param {Map<string, string[]>} modules
 */
function addDefinitionChunks(modules) {
  for (const file of globSync(`${DEFINITIONS}/*.ts`)) {
    const group = path.basename(file, ".ts");
    if (group === EAGER_DEFINITIONS) continue;
    const typeNames = readFileSync(file, "utf8").match(/(?<=^export \{ \S+ as )"[^"]+"/gm) ?? [];
    modules.set(`node-types-${group}`, [
      'import "virtual:eager";',
      `export * from "./${DEFINITIONS}/${group}.ts";`,
    ]);
    modules.set(`stub-${group}`, [
      'import { loadChunk } from "virtual:loader";',
      `let chunk; function define(name) { return (chunk ??= ${formatChunkLoad(`types-${group}`)})[name](); }`,
      `export { ${typeNames.map((name) => `define as ${name}`).join(", ")} };`,
    ]);
  }
}

/**
 * @param {Map<string, string[]>} modules
 * @returns {import("esbuild").Plugin}
 */
const createChunkPlugin = (modules) => ({
  name: "node-chunks",
  setup(build) {
    build.onResolve({ filter: /^virtual:/ }, (module) => ({
      namespace: "virtual",
      path: module.path.slice("virtual:".length),
    }));
    build.onLoad({ filter: /./, namespace: "virtual" }, (module) => ({
      contents: modules.get(module.path)?.join("\n"),
      resolveDir: ".",
    }));
    build.onResolve({ filter: /^@wasm\/full\.js$/ }, () => ({
      namespace: "virtual",
      path: "stub-glue",
    }));
    // Each file of definitions gets its own copy of the descriptors that it uses.
    build.onResolve({ filter: /^\.\.\/descriptors\.js$/ }, ({ importer }) => ({
      path: path.resolve(DEFINITIONS, "../descriptors.ts"),
      suffix: `?${path.basename(importer)}`,
    }));
    build.onResolve({ filter: /^\.\/(definitions\/)?\w+\.js$/ }, (module) => {
      const { dir, name } = path.parse(path.resolve(module.resolveDir, module.path));
      if (dir !== path.resolve(DEFINITIONS) || name === EAGER_DEFINITIONS) return undefined;
      // One file of definitions imports another by its entry point, which so holds all of its code.
      return module.resolveDir === dir
        ? { path: `./node-types-${name}.js`, external: true }
        : { namespace: "virtual", path: `stub-${name}` };
    });
  },
});

/** It reads the exported names from dist/index.standalone.js, which must be built. */
export async function buildNodeLibrary() {
  /** @type {unknown} */
  const library = await import(pathToFileURL("dist/index.standalone.js").href);
  const modules = new Map([
    ["loader", [LOADER]],
    ["node-glue", ['export { default } from "./build/wasm/full.js";']],
    [
      "stub-glue",
      [
        'import { loadChunk } from "virtual:loader";',
        `export default (options) => ${formatChunkLoad("glue")}.default(options);`,
      ],
    ],
  ]);
  addFunctionChunks(modules, /** @type {Record<string, unknown>} */ (library));
  addDefinitionChunks(modules);
  for (const file of globSync("dist/node-*.js")) rmSync(file);
  await buildBundle({
    entryPoints: [...modules.keys()]
      .filter((name) => name.includes("node"))
      .map((name) => ({ in: `virtual:${name}`, out: name })),
    outdir: "dist",
    splitting: true,
    chunkNames: "node-[hash]",
    // Names stay, for stack traces. Node.js prints the source line of an uncaught error.
    minifyWhitespace: true,
    lineLimit: 200,
    conditions: ["node"],
    plugins: [createChunkPlugin(modules)],
  });
}
