// The packed site, in Node and in Chromium. ARCWAY_SITE is the folder that `package` wrote.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const SITE = resolve(process.env.ARCWAY_SITE ?? "build/site");

/** @returns {Promise<typeof import("arcway")>} */
export async function loadModule() {
  const arcway = await import(pathToFileURL(`${SITE}/arcway.js`).href);
  await arcway.init(readFileSync(`${SITE}/arcway.wasm`));
  return arcway;
}

/** Serves the site with the documented command, on a free port. */
export async function launch() {
  const command = ["-u", "-m", "http.server", "--bind", "127.0.0.1", "--directory", SITE, "0"];
  const server = spawn("python3", command, { stdio: ["ignore", "pipe", "ignore"] });
  process.on("exit", () => server.kill());
  const { value } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  const url = `http://127.0.0.1:${value.match(/port (\d+)/)[1]}/`;
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
  });
  const close = async () => {
    await browser.close();
    server.kill();
  };
  return { url, browser, close };
}

/**
 * A winding loop with points about 5 apart, as a race track's are.
 * @param {number} length
 */
export function circuit(length) {
  return Array.from({ length }, (_, index) => {
    const angle = (2 * Math.PI * index) / length;
    const radius = 0.55 * length * (1 + 0.25 * Math.sin(5 * angle) + 0.04 * Math.sin(23 * angle));
    const [x, y] = [Math.cos(angle), Math.sin(angle)].map((unit) => +(radius * unit).toFixed(6));
    return { x, y };
  });
}

/** @param {{x: number, y: number}[]} points */
export const asCsv = (points) =>
  `# x_m,y_m,width_m\n${points.map(({ x, y }) => `${x},${y},5\n`).join("")}`;
