// Adds the imports and exports that connect generated files.
import { posix } from "node:path";

type Files = Readonly<Record<string, readonly string[]>>;

const DECLARATION = /^(?:export )?(?:const|function) ([\w$]+)/;
const STRING_OR_IDENTIFIER = /"(?:[^"\\]|\\.)*"|[\w$]+/g;

/**
 * Makes each of `files`, which are keyed by path, import the names that it uses from the others.
 * Only the declarations that start a line are shared.
 */
export function linkFiles(files: Files): Files {
  const modules = Object.entries(files).map(([path, lines]) => ({
    path,
    lines,
    declaredNames: lines.flatMap((line) => DECLARATION.exec(line)?.[1] ?? []),
    usedNames: new Set(lines.join("\n").match(STRING_OR_IDENTIFIER)),
  }));
  return Object.fromEntries(
    modules.map(({ path, lines, usedNames }) => {
      const imports = modules.flatMap((other) => {
        const names = other.declaredNames.filter((name) => usedNames.has(name));
        if (other.path === path || names.length === 0) return [];
        const specifier = posix.relative(posix.dirname(path), other.path).replace(/ts$/, "js");
        return `import { ${names.join(", ")} } from "${specifier.replace(/^\w/, "./$&")}";`;
      });
      const exportLine = (line: string): string => line.replace(/^(const|function) /, "export $&");
      return [path, [...imports, ...lines.map(exportLine)]];
    }),
  );
}
