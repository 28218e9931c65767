import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { circuit, loadModule, SITE } from "./site.mjs";

const { ArcwayError, Curve, legSideways, Path, Profile, Trajectory, version } = await loadModule();
const [ORIGIN, UP] = [
  { x: 0, y: 0 },
  { x: 0, y: 0, z: 1 },
];
const circle = Path.bake(Curve.circle(ORIGIN, { x: 10, y: 0 }, UP).withMarkers([1, 2]), { up: UP });
const QUARTER = 5 * Math.PI;

/** @param {object} actual @param {number[]} expected */
function near(actual, expected) {
  const values = Object.values(actual);
  assert.equal(values.length, expected.length);
  values.forEach((value, i) =>
    assert.ok(Math.abs(value - expected[i]) < 1e-4, `${values} is not ${expected}`),
  );
}

test("queries match a circle's mathematics", () => {
  near(
    [circle.length, circle.parameter(QUARTER), circle.distance(2)],
    [4 * QUARTER, 1, 2 * QUARTER],
  );
  near(circle.position(7), [10 * Math.cos(0.7), 10 * Math.sin(0.7), 0]);
  near(circle.tangent(QUARTER), [-1, 0, 0]);
  near(circle.frame(3).up, [0, 0, 1]);
  near(circle.bounds().high, [10, 10, 0]);
  const { distance, gap } = circle.closest({ x: 0, y: 14 });
  near([distance, gap, circle.offset({ sideways: 10 }).length], [QUARTER, 4, 8 * QUARTER]);
  near(circle.markers(), [QUARTER, 2 * QUARTER]);
  near(circle.storedCrossings(40, 20)[0], [2 * QUARTER, 1, -1]);
  assert.equal(circle.entries().length, 2 * circle.report().cells + 2);
  const limits = { topSpeed: 99, acceleration: 1, sidewaysAcceleration: 0.4 };
  const lap = Profile.fastest(circle, { ...limits, ends: "flyingLap" });
  near([lap.state(1).speed / 100, lap.time(20) / lap.duration], [0.02, 1 / Math.PI]);
});

test("batches fill new or given arrays", () => {
  const out = new Float32Array(6);
  assert.equal(circle.positions([0, QUARTER], { out, origin: { x: 10, y: 0 } }), out);
  near(out, [0, 0, 0, -10, 10, 0]);
  near(circle.tangents([0]), [0, 1, 0]);
  near(circle.transforms([0]), [1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 10, 0, 0, 1]);
  assert.equal(circle.positions([]).length, 0);
  const crowd = {
    travels: Float64Array.of(0),
    speeds: Float64Array.of(QUARTER),
    lanes: Float64Array.of(1),
  };
  near(circle.advanceCrowd(crowd, 2, { layout: "position" }), [-11, 0, 0]);
  near(crowd.travels, [2 * QUARTER]);
});

test("trajectories pass through their offsets", () => {
  const leg = legSideways(ORIGIN, { x: 8, y: 0 }, UP);
  near(Trajectory.spline([3]).position(leg, 0.5), [4, 3, 0]);
  near(Trajectory.polynomial([-4]).velocity(leg, 0), [8, 4, 0]);
  near(Trajectory.sine(1, 2).position(leg, 0.25), [2, 2, 0]);
  assert.deepEqual(
    Trajectory.randomSpline(7n, 3, 1).parameters(),
    Trajectory.randomSpline(7, 3, 1).parameters(),
  );
});

test("large paths grow the memory, and survive saving and editing", () => {
  const points = circuit(50_000);
  const path = Path.bake(Curve.new("catmullRom", points), { tolerance: 0.01 });
  assert.deepEqual(Path.load(path.save().buffer).report(), path.report());
  near(path.curve().points()[49_999], [points[49_999].x, points[49_999].y, 0]);
  const edited = Curve.new("catmullRom", points.with(5, ORIGIN));
  assert.deepEqual(path.rebake(edited).report(), Path.bake(edited, path.options()).report());
  near(circle.position(0), [10, 0, 0]);
});

test("bad input throws an error that names it", () => {
  const released = Path.load(circle.save());
  released.release();
  released.release();
  /** @type {[() => unknown, RegExp][]} */
  const calls = [
    [() => Curve.new("polyline", [ORIGIN, { x: NaN, y: 0 }]), /points/],
    [() => Curve.new(JSON.parse('"nurbs"'), []), /kind: "nurbs"/],
    [() => Path.bake(circle.curve(), { chords: -1 }), /chords/],
    [() => circle.position(Infinity), /distance/],
    [() => circle.positions([1, 2], { out: new Float32Array(5) }), /out/],
    [
      () => circle.advanceCrowd({ travels: new Float64Array(2), speeds: new Float64Array(1) }, 1),
      /speeds/,
    ],
    [() => released.position(0), /path/],
  ];
  for (const [call, message] of calls) {
    assert.throws(call, (error) => error instanceof ArcwayError && message.test(error.message));
  }
});

test("the package has the library's version", () => {
  assert.equal(JSON.parse(readFileSync("package.json", "utf8")).version, version());
});

test("the manual's examples run", () => {
  const blocks = [...readFileSync("../../docs/web.md", "utf8").matchAll(/```js\n(.*?)```/gs)];
  assert.ok(blocks.length > 0);
  for (const [, input] of blocks)
    execFileSync("node", ["--input-type=module"], { input, cwd: SITE });
});
