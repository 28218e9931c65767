import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Playground } from "./playground.mjs";
import { launch } from "./site.mjs";

/** @type {Awaited<ReturnType<typeof launch>>} */
export let site;
before(async () => (site = await launch()));
after(() => site.close());

/**
 * A test on a fresh page.
 * @param {string} name
 * @param {(app: Playground) => Promise<void>} body
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export function pageTest(name, body, options) {
  test(name, async () => {
    const app = await Playground.open(site, "", options);
    try {
      await body(app);
    } finally {
      await app.close();
    }
  });
}

/** @param {number} actual @param {number} expected */
export function near(actual, expected, share = 1e-6) {
  assert.ok(
    Math.abs(actual - expected) <= share * Math.abs(expected),
    `${actual} is not ${expected}`,
  );
}

export const CURVES = [
  "Spline",
  "Bézier",
  "Hermite",
  "B-spline",
  "Polyline",
  "Rounded",
  "Catmull-Rom",
];
export const SQUARE = "x,y\n0,0\n100,0\n100,100\n0,100\n0,0";
