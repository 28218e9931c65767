import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { CURVES, near, pageTest, site, SQUARE } from "./harness.mjs";
import { fragmentOf, Playground } from "./playground.mjs";
import { asCsv, circuit, loadModule } from "./site.mjs";

const { Curve, Path } = await loadModule();
const LIBRARY = resolve(process.env.ARCWAY_LIBRARY ?? "../../target/debug");

/** @param {string} name @param {string | Buffer} input */
function compile(name, input) {
  mkdirSync("build", { recursive: true });
  const flags = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-I../../include"];
  const library = [`-L${LIBRARY}`, `-Wl,-rpath,${LIBRARY}`, "-larcway"];
  execFileSync("cc", [...flags, "-xc", "-", ...library, "-o", `build/${name}`], { input });
  return `build/${name}`;
}

const loader = compile("load", readFileSync("tests/load.c"));

/**
 * The copied C, the download as C loads it, and the download opened again must all agree.
 * @param {Playground} app
 */
async function checkExports(app) {
  await app.press("Copy as C");
  await app.press("Copy");
  await app.notice();
  const printed = execFileSync(compile("copied", await app.clipboard())).toString();
  const input = await app.download();
  const loaded = execFileSync(loader, { input }).toString();
  assert.equal(printed.slice(0, loaded.length), loaded);
  near(await app.figure("Length"), Number(loaded.split(" ")[1]));
  assert.equal(await app.drop("saved.arcway", input), "Opened saved.arcway. It is valid.");
  return printed;
}

pageTest("each trajectory runs as C, loads in C and opens again", async (app) => {
  for (const kind of ["Spline", "Linear", "Sine", "Polynomial", "Random"]) {
    await app.choose(kind);
    await checkExports(app);
  }
});

pageTest("each curve runs as C, loads in C and opens again", async (app) => {
  await app.choose("Path");
  for (const kind of [...CURVES, "Arc"]) {
    await app.choose(kind);
    await app.press("Closed", "switch");
    await checkExports(app);
  }
  await app.press("Closed", "switch");
  await checkExports(app);
});

// The tests of C# and Godot load that file. Loading it rebakes the cells of an older baker.
pageTest("a download is what tests/download.arcway holds", async (app) => {
  await app.paste(SQUARE);
  await app.choose("Rounded");
  const files = [await app.download(), readFileSync("tests/download.arcway")];
  const [fresh, kept] = files.map((bytes) => Path.load(bytes));
  assert.deepEqual([fresh.curve().info(), fresh.length], [kept.curve().info(), kept.length]);
});

pageTest("layers and chords reach the C", async (app) => {
  await app.choose("Path");
  await app.choose("Bézier");
  await app.choose("Chords");
  for (const layer of ["Lanes", "Markers", "Grip-limited speed profile"])
    await app.press(layer, "switch");
  const printed = await checkExports(app);
  const lanes = [...printed.matchAll(/lane (.*)/g)].map((match) => Number(match[1]));
  near(lanes[1] - lanes[0], 2 * Math.PI * 10, 1e-3);
  const duration = Number(printed.split("duration ")[1]).toFixed(2);
  assert.equal(
    await app.page.locator(".legend .profile").innerText(),
    `Grip-limited, ${duration} s`,
  );
});

pageTest("files from elsewhere open, and say what was not kept", async (app) => {
  const points = [
    { x: 0, y: 0, z: 0 },
    { x: 30, y: 2, z: 40 },
    { x: 90, y: 0, z: 0 },
  ];
  const path = Path.bake(Curve.new("spline", points), { frameMode: "transported" });
  await app.press("Open…");
  const buffer = Buffer.from(path.save());
  await app.page.locator("[type=file]").setInputFiles({ name: "a.arcway", mimeType: "", buffer });
  assert.match(await app.notice(), /keeps its shape/);
  assert.equal((await app.design()).path.plane, "xz");
  const lane = path.offset({ sideways: 3 });
  assert.match(await app.drop("lane.arcway", lane.save()), /close polyline/);
  near(await app.figure("Length"), lane.length, 1e-4);
});

pageTest("a damaged file gets the validator's message, and names stay text", async (app) => {
  const [design, good] = [await app.design(), await app.download()];
  const name = "<b>bold & co.arcway";
  for (const bytes of [good.subarray(0, 200), good.with(300, ~good[300]), new Uint8Array(0)]) {
    const notice = await app.drop(name, bytes);
    assert.throws(
      () => Path.load(bytes),
      (error) => error instanceof Error && notice === `Could not open ${name}: ${error.message}.`,
    );
  }
  assert.deepEqual(await app.design(), design);
});

pageTest("a bad link names its fault and keeps the design", async (app) => {
  await app.paste(SQUARE);
  const [design, link] = [await app.design(), await app.link()];
  /** @param {object} change */
  const changed = (change) => fragmentOf({ ...design, path: { ...design.path, ...change } });
  /** @type {[string, RegExp][]} */
  const links = [
    ["#hello", /does not begin with #v1=/],
    [link.slice(0, -9), /cut short or damaged/],
    ["#v1=%%%", /cut short or damaged/],
    [fragmentOf(" ".repeat(9 << 20)), /more than 8 MB/],
    [fragmentOf(null), /design: Invalid type/],
    [changed({ kind: "<i>*/</i>" }), /path.kind: .*<i>\*\/<\/i>/],
    [changed({ movers: 1e9 }), /path.movers: must be at most/],
    [changed({ kind: "bSpline", closed: false, knots: design.path.knots.slice(2) }), /points/],
  ];
  for (const [fragment, cause] of links) {
    await app.page.goto(site.url + fragment);
    assert.match(await app.notice(), cause);
  }
  assert.deepEqual(await app.design(), design);
  const fresh = await Playground.open(site, link.slice(0, 40));
  assert.match(await fresh.notice(), /Could not open the link/);
  assert.equal(await fresh.value("Offset 1"), 16);
  await fresh.close();
});

pageTest("1,000 points fit the address, a reload and undo", async (app) => {
  assert.match(await app.drop("track.csv", asCsv(circuit(1000))), /1000 points .* a loop/);
  const length = await app.figure("Length");
  await app.type("Crowd", 10_000);
  await app.drag((await app.grips())[0], -20, 0);
  const edited = await app.figure("Length");
  assert.ok(edited > length + 1);
  const link = await app.link();
  assert.ok(link.length < 20_000);
  await app.page.waitForFunction((hash) => location.hash === hash, link, { polling: 50 });
  await app.press("Undo");
  assert.equal(await app.figure("Length"), length);
  await app.press("Redo");
  await app.page.waitForFunction((hash) => location.hash === hash, link, { polling: 50 });
  await app.page.reload();
  assert.equal(await app.figure("Length"), edited);
  assert.equal(await app.page.getByLabel("Undo").isDisabled(), true);
  await checkExports(app);
});
