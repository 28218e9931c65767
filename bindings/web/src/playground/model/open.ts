// Turns a table or a baked path into a design.
import { Path, type Curve, type Vec3 } from "arcway";
import { MAX_POINTS, withPath, withTrajectory } from "./design.js";
import type { Design, Knot, PathDesign } from "./design.js";
import { Scene } from "./scene.js";
import { readTable } from "./table.js";
import { add, bestPlane, gap, tidy } from "./vectors.js";

export interface Opened {
  design: Design;
  summary: string;
}

export function openTable(old: Design, text: string): Opened {
  const { points, columns } = readTable(text);
  const steps = points.slice(1).map((point, index) => gap(point, points[index]));
  const ends = gap(points[0], points[points.length - 1]);
  // Tracks seldom repeat their first point: a loop is one whose ends are about a step apart.
  const repeats = ends === 0 && points.length > 3;
  const closed = repeats || (points.length >= 10 && ends <= 1.5 * Math.max(...steps));
  const knots = (repeats ? points.slice(0, -1) : points).map((at) => ({ at }));
  return {
    design: withPath(old, { kind: "catmullRom", knots, closed, plane: bestPlane(points) }),
    summary: `${knots.length} points from columns ${columns}, as ${closed ? "a loop" : "an open path"}.`,
  };
}

export function openBaked(old: Design, bytes: Uint8Array): Opened {
  const path = Path.load(bytes);
  const curve = path.curve();
  try {
    const exact =
      curve.info().kind === "trajectory" ? asTrajectory(old, curve) : asPath(old, path, curve);
    const scene = exact && new Scene(exact);
    const same = scene && scene.report.version === versionWithDefaults(path, curve);
    const sameShape = scene && coincide(scene.path, path);
    scene?.release();
    if (exact && same) return { design: exact, summary: "It is valid." };
    if (exact && sameShape) {
      const summary =
        "It is valid. The playground keeps its shape, but not its own up vectors, rolls, channels or marker places.";
      return { design: exact, summary };
    }
    return {
      design: traced(old, path, curve),
      summary:
        "It is valid. The playground cannot edit this kind of curve, so it shows a close polyline.",
    };
  } finally {
    curve.release();
    path.release();
  }
}

/** The playground has no ups or rolls. Without them, upright is automatic and all blends agree. */
function versionWithDefaults(path: Path, curve: Curve) {
  const options = path.options();
  const frameMode = options.frameMode === "upright" ? "automatic" : options.frameMode;
  const plain = Path.bake(curve, { ...options, frameMode, blend: "smooth" });
  const { version } = plain.report();
  plain.release();
  return version;
}

function coincide(a: Path, b: Path): boolean {
  const apart = (share: number) => gap(a.position(share * a.length), b.position(share * b.length));
  return [0.1, 0.37, 0.8].every((share) => apart(share) <= 1e-4 * b.length);
}

function asTrajectory(old: Design, curve: Curve): Design {
  const [from, to] = curve.points();
  const trajectory = curve.sourceTrajectory();
  const [{ kind }, numbers] = [trajectory, trajectory.parameters()];
  trajectory.release();
  const [waves, amplitude, enveloped, arch] = numbers;
  const parameters = {
    linear: {},
    sine: { waves, amplitude, enveloped: enveloped !== 0, arch },
    polynomial: { coefficients: numbers },
    spline: { offsets: numbers },
  };
  return withTrajectory(old, { kind, from, to, ...parameters[kind] });
}

function asPath(old: Design, path: Path, curve: Curve): Design | undefined {
  const { kind, closed, parameter } = curve.info();
  if (kind === "derived" || kind === "trajectory") return undefined;
  const points = curve.points();
  if (points.length > 3 * MAX_POINTS) throw new Error(`it has more than ${MAX_POINTS} points`);
  const knots = knotsOf(kind, points, closed);
  const { tolerance, chords, up } = path.options();
  const markers = path.markers().length;
  const onGround =
    kind === "arc" ? points[2].y !== 0 : bestPlane(knots.map(({ at }) => at)) === "xz";
  return withPath(old, {
    kind,
    knots,
    closed,
    plane: !up.z && onGround ? "xz" : "xy",
    table: chords ? "chords" : tolerance ? "tolerance" : "default",
    showMarkers: markers > 0,
    ...(markers && { markers: Math.min(markers, 1000) }),
    ...(chords && { chords }),
    ...(tolerance && { tolerance }),
    ...((kind === "catmullRom" || kind === "spline") && { alpha: parameter }),
    ...(kind === "roundedPolyline" && { radius: parameter }),
    ...(kind === "arc" && !closed && { degrees: tidy((parameter * 180) / Math.PI, 10) }),
  });
}

function knotsOf(kind: PathDesign["kind"], points: Vec3[], closed: boolean): Knot[] {
  if (kind === "arc") return points.slice(0, 2).map((at) => ({ at }));
  if (kind !== "bezier" && kind !== "hermite") return points.map((at) => ({ at }));
  return Array.from({ length: Math.ceil(points.length / 3) }, (_, index) => {
    const [at, i] = [points[3 * index], 3 * index];
    if (kind === "hermite") return { before: at, at: points[i + 1], after: points[i + 2] };
    const before = i > 0 || closed ? points.at(i - 1) : at;
    return { at, before: add(before ?? at, at, -1), after: add(points[i + 1] ?? at, at, -1) };
  });
}

function traced(old: Design, path: Path, curve: Curve): Design {
  const { closed } = curve.info();
  const line = path.polyline(path.length * 1e-5 || 1);
  const points = Array.from(
    { length: Math.min(line.length / 3 - +closed, MAX_POINTS + 1) },
    (_, i) => ({
      x: line[3 * i],
      y: line[3 * i + 1],
      z: line[3 * i + 2],
    }),
  );
  const knots = points.map((at) => ({ at }));
  return withPath(old, { kind: "polyline", knots, closed, plane: bestPlane(points) });
}
