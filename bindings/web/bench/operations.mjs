// Times each operation of the module beside the chord table, both within 0.1 mm.
import { ChordTable, cubicsOf } from "./chord-table.mjs";

const TOLERANCE = 1e-4;

/** Microseconds for one run: the best of many, as other programs only ever add time. @param {() => unknown} work */
function time(work) {
  let best = Infinity;
  for (
    let round = 0, repeats = 1, end = performance.now() + 500;
    performance.now() < end || round < 5;
    round++
  ) {
    const start = performance.now();
    for (let i = 0; i < repeats; i++) work();
    const spent = performance.now() - start;
    if (spent < 0.5) repeats *= 2;
    else best = Math.min(best, spent / repeats);
  }
  return best * 1000;
}

/** @param {Float64Array} cubics @param {import("arcway").Path} exact */
function fewestChords(cubics, exact) {
  for (let chords = 1; ; chords = Math.ceil(chords * 1.1)) {
    const table = new ChordTable(cubics, chords);
    const reaches = table.distances.subarray(1).every((end, index) => {
      const middle = (end + table.distances[index]) / 2;
      const [a, b] = [table.position(middle), exact.position(middle)];
      return Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z) <= TOLERANCE;
    });
    if (reaches) return table;
  }
}

/**
 * @param {typeof import("arcway")} module
 * @param {import("arcway").Point[]} points
 */
export function raceOperations({ Curve, Path }, points) {
  const curve = Curve.new("catmullRom", points, { closed: true });
  const options = { tolerance: TOLERANCE, up: { x: 0, y: 0, z: 1 } };
  const path = Path.bake(curve, options);
  const cubics = cubicsOf(curve);
  const table = fewestChords(cubics, Path.bake(curve, { tolerance: TOLERANCE / 100 }));
  /** @param {number} length */
  const random = (length) => Float64Array.from({ length }, () => Math.random() * path.length);
  const [few, many, out] = [random(16), random(10_000), new Float32Array(60_000)];
  const targets = Array.from(random(100), (distance) => path.position(distance)).map((at) => ({
    ...at,
    x: at.x + 2,
  }));
  const [ours, theirs] = [0, 1].map(() => ({ travels: many.slice(), speeds: random(10_000) }));
  const placement = /** @type {const} */ ({ layout: "columns2x3", out });
  const edited = Curve.new("catmullRom", points.with(3, { ...points[3], x: points[3].x + 1 }), {
    closed: true,
  });
  const bake = () => new ChordTable(cubics, table.chords);

  /** @type {Record<string, [() => unknown, () => unknown]>} */
  const races = {
    bake: [() => Path.bake(curve, options).release(), bake],
    "bake, with +Y up": [() => Path.bake(curve, { tolerance: TOLERANCE }).release(), bake],
    rebake: [() => path.rebake(edited).release(), bake],
    "position, 10,000 calls": [
      () => {
        for (let i = 0; i < many.length; i++) out[i] = path.position(many[i]).x;
      },
      () => {
        for (let i = 0; i < many.length; i++) out[i] = table.position(many[i]).x;
      },
    ],
    "tangent, 10,000 calls": [
      () => {
        for (let i = 0; i < many.length; i++) out[i] = path.tangent(many[i]).x;
      },
      () => {
        for (let i = 0; i < many.length; i++) out[i] = table.tangent(many[i]).x;
      },
    ],
    "positions of 16": [() => path.positions(few, { out }), () => table.positions(few, out)],
    "positions of 10,000": [() => path.positions(many, { out }), () => table.positions(many, out)],
    "tangents of 10,000": [() => path.tangents(many, { out }), () => table.tangents(many, out)],
    "2D transforms of 10,000": [
      () => path.transforms(many, placement),
      () => table.transforms(many, out),
    ],
    "2D crowd of 10,000": [
      () => path.advanceCrowd(ours, 0.001, placement),
      () => table.advanceCrowd(theirs, 0.001, out),
    ],
    "closest, 100 calls": [
      () => targets.map((at) => path.closest(at)),
      () => targets.map((at) => table.closest(at)),
    ],
  };
  const rows = Object.entries(races).map(([name, pair]) => {
    const [arcway, peer] = pair.map(time);
    const [a, b, ratio] = [arcway, peer, peer / arcway].map((value) => +value.toPrecision(3));
    return [name, { "arcway µs": a, "chords µs": b, "times faster": ratio }];
  });
  const title = `${points.length} points: ${path.report().cells} cells, or ${table.chords} chords a segment`;
  return { title, table: Object.fromEntries(rows) };
}
