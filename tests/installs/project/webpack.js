// webpack with its defaults. Arguments: target, entry, output directory.
import path from "node:path";
import { promisify } from "node:util";
import webpack from "webpack";

const [target, entry, directory] = process.argv.slice(2);
const stats = await promisify(webpack)({
  mode: "production",
  target,
  entry,
  output: { path: path.resolve(directory) },
});
const { errors, warnings } = stats.toJson("errors-warnings");
console.log(JSON.stringify([...errors, ...warnings].map(({ message }) => message)));
