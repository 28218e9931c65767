// node bench/run.mjs [TRACK.csv]
import { readFileSync } from "node:fs";
import { Playground } from "../tests/playground.mjs";
import { asCsv, circuit, launch } from "../tests/site.mjs";

const site = await launch();
const app = await Playground.open(site);
console.log(
  await app.drop(
    "track.csv",
    process.argv[2] ? readFileSync(process.argv[2]) : asCsv(circuit(1000)),
  ),
);
const track = (await app.design()).path.knots.map(({ at }) => at);
await app.type("Crowd", 10_000);
await app.press("Play");

/** Drags a point, one move to a frame, and reads what the page recorded. @param {string} what */
async function edit(what) {
  const [{ x, y }, { mouse }] = [(await app.grips())[0], app.page];
  await app.page.evaluate(() => performance.clearMeasures());
  await mouse.move(x, y);
  await mouse.down();
  for (let step = 0; step < 150; step++) await mouse.move(x - 5 - (step % 10), y);
  await mouse.up();
  const times = await app.page.evaluate(() =>
    performance.getEntriesByName("arcway edit").map(({ duration }) => duration),
  );
  const sorted = times.toSorted((a, b) => a - b);
  const [median, slow] = [0.5, 0.9].map((share) =>
    sorted[Math.floor(share * sorted.length)].toFixed(1),
  );
  console.log(
    `${what}: median ${median} ms, 90th percentile ${slow} ms, of ${sorted.length} frames`,
  );
  await app.press("Undo");
}

console.log("The library's time in a frame with an edit. A quarter of a 60 Hz frame is 4.2 ms.");
await edit("10,000 movers");
for (const layer of ["Frames", "Markers", "Closest point to the pointer"])
  await app.press(layer, "switch");
await edit("and frames, markers and the closest point");
await app.press("Grip-limited speed profile", "switch");
await edit("and a speed profile");
await app.press("Lanes", "switch");
await edit("and two lanes, which wait for a pause");
await app.close();

// An empty page, isolated so that its clock is fine.
const page = await site.browser.newPage();
const headers = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};
await page.route(site.url, (route) =>
  route.fulfill({ headers, contentType: "text/html", body: "" }),
);
await page.route("**/bench/*", (route) =>
  route.fulfill({ path: `.${new URL(route.request().url()).pathname}` }),
);
await page.goto(site.url);
const small = circuit(1000)
  .filter((_, index) => index % 83 === 40)
  .map(({ x, y }) => ({ x: x / 10, y: y / 10 }));
for (const points of [small, track]) {
  const { title, table } = await page.evaluate(
    async (job) => {
      const [arcway, { raceOperations }] = await Promise.all(job.modules.map((url) => import(url)));
      await arcway.init();
      return raceOperations(arcway, job.points);
    },
    { modules: ["/arcway.js", "/bench/operations.mjs"], points },
  );
  console.log(`\n${title}`);
  console.table(table);
}
await site.close();
