import assert from "node:assert/strict";
import { CURVES, near, pageTest, SQUARE } from "./harness.mjs";
import { asCsv, circuit } from "./site.mjs";

pageTest("a trajectory's ends and offsets drag, and one undo takes back one drag", async (app) => {
  const grips = await app.grips();
  assert.equal(grips.length, 10);
  const length = await app.figure("Length");
  await app.drag(grips[2], 0, -40);
  assert.ok((await app.value("Offset 2")) > 27);
  assert.ok((await app.figure("Length")) > length);
  await app.drag(grips[9], -50, 0);
  assert.ok((await app.value("End x")) < 95);
  assert.equal(await app.value("End y"), 10);
  await app.press("Undo");
  assert.equal(await app.value("End x"), 100);
  await app.page.keyboard.press("Control+z");
  assert.equal(await app.figure("Length"), length);
  await app.page.keyboard.press("Control+Shift+z");
  assert.ok((await app.value("Offset 2")) > 27);
});

pageTest("offsets are added and removed, and a dragged random spline is kept", async (app) => {
  await app.press("Remove Offset 1");
  await app.press("Add offset");
  assert.deepEqual((await app.design()).trajectory.offsets, [24, 21, 2, -15, -11, 7, 9, 0]);
  await app.stage.dblclick({ position: { x: 380, y: 120 } });
  assert.equal((await app.design()).trajectory.offsets.length, 9);
  await app.choose("Random");
  await app.drag((await app.grips())[3], 0, 20);
  const { kind, offsets } = (await app.design()).trajectory;
  assert.deepEqual([kind, offsets.length], ["spline", 8]);
});

pageTest("trajectories show their true lengths", async (app) => {
  await app.type("End y", 0);
  await app.choose("Linear");
  assert.equal(await app.figure("Length"), 100);
  await app.choose("Polynomial");
  await app.press("Remove a3");
  await app.type("a2", -100);
  near(await app.figure("Length"), 50 * (Math.SQRT2 + Math.asinh(1)));
  await app.choose("Sine");
  await app.page.getByLabel("Amplitude slider").fill("0");
  await app.type("Arch", 0);
  assert.equal(await app.figure("Length"), 100);
});

pageTest("a bad number is refused by name, and the old one stays", async (app) => {
  await app.choose("Random");
  await app.type("Offsets", 2.5);
  assert.match(await app.notice(), /count: must be a whole number/);
  await app.type("Amplitude", "");
  assert.match(await app.notice(), /amplitude: must be a number/);
  assert.deepEqual([await app.value("Offsets"), await app.value("Amplitude")], [8, 14]);
});

pageTest("points of each kind of curve are added, dragged and deleted", async (app) => {
  await app.paste(SQUARE);
  for (const kind of CURVES) {
    await app.choose(kind);
    await app.press("Closed", "switch");
    const length = await app.figure("Length");
    await app.stage.dblclick({ position: { x: 400, y: 220 } });
    assert.match(await app.selection(), /^Point \d$/, kind);
    const [x, added] = [await app.value("Point x"), await app.figure("Length")];
    const { x: left = 0, y: top = 0 } = (await app.stage.boundingBox()) ?? {};
    await app.drag({ x: left + 400, y: top + 220 }, 40, 0);
    assert.ok((await app.value("Point x")) > x + 5, kind);
    assert.notEqual(await app.figure("Length"), added, kind);
    await app.press("Delete the point");
    assert.equal(await app.figure("Length"), length, kind);
  }
});

pageTest("a handle turns its partner, unless Alt is held", async (app) => {
  await app.paste("0 0\n50 0\n100 0");
  for (const [kind, reach] of Object.entries({ Bézier: 1, Hermite: 1 / 3 })) {
    await app.choose(kind);
    const middle = async () => {
      const { at, before = at, after = at } = (await app.design()).path.knots[1];
      const cross = before.x * after.y - before.y * after.x;
      return { at, before, after, sine: cross / Math.hypot(before.x, before.y) / after.x };
    };
    const [start, grips] = [await middle(), await app.grips()];
    const unitsToAPixel = 100 / (grips[6].x - grips[0].x);
    await app.drag(grips[4], 0, -60);
    assert.equal(await app.selection(), "Point 2, handle after");
    const turned = await middle();
    near(turned.after.y * reach, 60 * unitsToAPixel, 0.03);
    assert.deepEqual(turned.at, start.at);
    assert.ok(Math.abs(turned.sine) < 1e-3, kind);
    near(Math.hypot(turned.before.x, turned.before.y), Math.abs(start.before.x), 1e-3);
    await app.press("Undo");
    await app.page.keyboard.down("Alt");
    await app.drag(grips[4], 0, -60);
    await app.page.keyboard.up("Alt");
    const broken = await middle();
    assert.deepEqual([broken.before, broken.after], [start.before, turned.after]);
    await app.press("Undo");
  }
});

/**
 * Checks that `gesture` halves the view about the first grip, and leaves the design alone.
 * @param {import("./playground.mjs").Playground} app
 * @param {(first: import("./playground.mjs").Pixel) => Promise<void>} gesture
 */
async function halvesTheView(app, gesture) {
  const [design, before] = [await app.design(), await app.grips()];
  await gesture(before[0]);
  const after = await app.grips();
  assert.equal(after.length, before.length);
  // Grips are found on a grid of 8 pixels.
  after.forEach(({ x, y }, index) => {
    const [wantedX, wantedY] = [before[0].x + before[index].x, before[0].y + before[index].y];
    assert.ok(Math.hypot(x - wantedX / 2, y - wantedY / 2) < 16, `grip ${index}`);
  });
  assert.deepEqual(await app.design(), design);
}

pageTest("the wheel zooms about the pointer", (app) =>
  halvesTheView(app, async ({ x, y }) => {
    await app.page.mouse.move(x, y);
    await app.page.mouse.wheel(0, Math.LN2 / 0.0015);
  }),
);

pageTest(
  "a pinch zooms about the still finger, even one that is on a grip",
  (app) =>
    halvesTheView(app, async ({ x, y }) => {
      const session = await app.page.context().newCDPSession(app.page);
      const fingers = (/** @type {number} */ gap) => [
        { x, y, id: 0 },
        { x: x + gap, y, id: 1 },
      ];
      const touch = "Input.dispatchTouchEvent";
      await session.send(touch, { type: "touchStart", touchPoints: fingers(300) });
      await session.send(touch, { type: "touchMove", touchPoints: fingers(220) });
      await session.send(touch, { type: "touchMove", touchPoints: fingers(150) });
      await session.send(touch, { type: "touchEnd", touchPoints: [] });
    }),
  { hasTouch: true },
);

pageTest("shapes show their true lengths, and the table follows its options", async (app) => {
  await app.paste(SQUARE);
  await app.type("Tolerance", 0.1);
  const [cells, bytes] = [await app.figure("Cells"), await app.figure("Bytes")];
  await app.type("Tolerance", 1e-7);
  assert.ok((await app.figure("Error bound")) <= 1e-7);
  assert.ok((await app.figure("Cells")) > cells && (await app.figure("Bytes")) > bytes);
  await app.page
    .locator('[data-figure="Bake time"]')
    .getByText(/\d [µm]s/)
    .waitFor();
  await app.choose("Polyline");
  assert.equal(await app.figure("Length"), 400);
  await app.choose("Rounded");
  near(await app.figure("Length"), 400 - 8 * 16 + 2 * Math.PI * 16);
  await app.choose("Arc");
  near(await app.figure("Length"), 200 * Math.PI);
  await app.press("Closed", "switch");
  await app.type("Degrees", 90);
  near(await app.figure("Length"), 50 * Math.PI);
  await app.choose("Catmull-Rom");
  await app.choose("Chords");
  await app.type("Chords", 10);
  assert.equal(await app.figure("Cells"), 30);
  await app.choose("Arc");
  near(await app.figure("Length"), 50 * Math.PI);
});

pageTest("each layer is drawn, and the movers move", async (app) => {
  await app.choose("Path");
  for (const layer of ["Frames", "Lanes", "Markers", "Grip-limited speed profile"]) {
    const before = await app.picture();
    await app.press(layer, "switch");
    assert.notEqual(await app.picture(), before, layer);
  }
  await app.press("Closest point to the pointer", "switch");
  const still = await app.picture();
  await app.stage.hover();
  assert.notEqual(await app.picture(), still);
  await app.type("Crowd", 500);
  assert.equal(await app.picture(), await app.picture());
  await app.press("Play");
  assert.notEqual(await app.picture(), await app.picture());
});

pageTest("a long track's lanes catch up with a drag", async (app) => {
  await app.drop("track.csv", asCsv(circuit(3000)));
  await app.press("Lanes", "switch");
  await app.drag((await app.grips())[0], -30, 0);
  await app.page.mouse.move(0, 0);
  await app.page.waitForTimeout(400);
  const caughtUp = await app.picture();
  await app.press("Lanes", "switch");
  await app.press("Lanes", "switch");
  assert.ok((await app.picture()) === caughtUp);
});

pageTest("grip sets a circle's lap time", async (app) => {
  await app.paste(SQUARE);
  await app.choose("Arc");
  await app.press("Grip-limited speed profile", "switch");
  await app.type("Grip", 4);
  const legend = await app.page.locator(".legend .profile").innerText();
  near(Number(legend.match(/[\d.]+/)), (200 * Math.PI) / Math.sqrt(4 * 100), 0.01);
});

pageTest("the keyboard alone edits a path, down to its last two points", async (app) => {
  await app.paste("0 0\n50 0\n50 50");
  for (const key of ["n", "n", "Shift+ArrowUp", "ArrowUp"]) await app.stage.press(key);
  assert.equal(await app.selection(), "Point 2");
  assert.ok((await app.value("Point y")) > 1);
  for (const key of ["Enter", "Delete", "Delete", "Delete"]) await app.stage.press(key);
  assert.match(await app.notice(), /at least 2 points/);
  assert.equal((await app.design()).path.knots.length, 2);
});

pageTest("a path of no length, with every layer on, is drawn", async (app) => {
  await app.choose("Path");
  for (const layer of ["Frames", "Markers", "Grip-limited speed profile"])
    await app.press(layer, "switch");
  await app.type("Crowd", 100);
  assert.match(await app.paste("5,5\n5,5"), /^Opened/);
  await app.press("Play");
  assert.equal(await app.figure("Length"), 0);
});

pageTest(
  "a finger drags on a phone, and nothing overflows",
  async (app) => {
    const { x, y } = (await app.grips())[0];
    const session = await app.page.context().newCDPSession(app.page);
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
    await session.send("Input.dispatchTouchEvent", {
      type: "touchMove",
      touchPoints: [{ x, y: y + 40 }],
    });
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await app.painted();
    assert.ok((await app.value("Start y")) < -5);
    assert.equal(await app.page.evaluate(() => document.documentElement.scrollWidth), 360);
  },
  { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
);

pageTest(
  "the stage follows the system's theme, and the switch",
  async (app) => {
    const dark = await app.picture();
    await app.press("Light or dark");
    assert.notEqual(await app.picture(), dark);
    const colour = await app.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(colour, "rgb(255, 255, 255)");
  },
  { colorScheme: "dark" },
);
