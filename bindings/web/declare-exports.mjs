// Writes the types of the wasm module's calls from the C header, so that the two cannot drift.
import { readFileSync, writeFileSync } from "node:fs";

const header = readFileSync(new URL("../../include/arcway.h", import.meta.url), "utf8");

/** @param {string} declaration */
const typeOf = (declaration) => (/int64_t [^*]*$/.test(declaration) ? "bigint" : "number");

const calls = [...header.matchAll(/^(\w[\w *]*?)(arcway_\w+)\(([^)]*)\);/gm)].map(
  ([, result, name, list]) => {
    const parameters = (list === "void" ? [] : list.split(",")).map(
      (parameter) => `${parameter.match(/\w+$/)}: ${typeOf(parameter)}`,
    );
    return `  ${name}(${parameters.join(", ")}): ${result === "void " ? "void" : typeOf(result)};`;
  },
);
writeFileSync(
  new URL("src/arcway/exports.ts", import.meta.url),
  `// Generated from arcway.h.\nexport interface Exports {\n${calls.join("\n")}\n}\n`,
);
