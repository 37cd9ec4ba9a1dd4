// Runs the Khronos validator on the files that are named, and prints their errors and warnings as JSON.
// The package is looked for in the current folder.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const validator = createRequire(join(process.cwd(), "index.js"))("gltf-validator");
const bytes = (file) => new Uint8Array(readFileSync(file));
const issues = {};
for (const file of process.argv.slice(2)) {
  const report = await validator.validateBytes(bytes(file), {
    externalResourceFunction: async (uri) => bytes(join(dirname(file), decodeURIComponent(uri))),
  });
  issues[file] = report.issues.messages.filter((message) => message.severity < 2);
}
console.log(JSON.stringify(issues));
