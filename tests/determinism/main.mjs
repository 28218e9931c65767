// main.c for WebAssembly: node main.mjs scenario.wasm [save FILE | load FILE...]
import assert from "node:assert";
import { readFileSync, writeFileSync } from "node:fs";

const [module, action, ...names] = process.argv.slice(2);
const wasm = (await WebAssembly.instantiate(readFileSync(module))).instance.exports;
const file = (size) => new Uint8Array(wasm.memory.buffer, wasm.scenario_file(), size);

const hash = BigInt.asUintN(64, wasm.scenario_run());
assert(hash, "a call failed");
if (action === "load") {
  for (const name of names) {
    const bytes = readFileSync(name);
    file(bytes.length).set(bytes);
    assert(wasm.scenario_load(bytes.length), `could not load ${name}`);
  }
} else {
  names.forEach((name) => writeFileSync(name, file(wasm.scenario_file_size())));
  console.log(hash.toString(16).padStart(16, "0"));
}
