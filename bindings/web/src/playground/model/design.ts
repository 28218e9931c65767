// What the user has made. It is plain, immutable data with no free text: a link holds all of it.
import type { Vec3 } from "arcway";
import * as v from "valibot";

export const MAX_POINTS = 10_000;
export const MAX_ROWS = 64;

const within = (low: number, high: number) =>
  v.pipe(
    v.number("must be a number"),
    v.minValue(low, `must be at least ${low}`),
    v.maxValue(high, `must be at most ${high}`),
  );
const count = (low: number, high: number) =>
  v.pipe(within(low, high), v.integer("must be a whole number"));
const upTo = <Item extends v.GenericSchema>(most: number, item: Item) =>
  v.pipe(v.array(item), v.maxLength(most, `at most ${most} are allowed`));
const coordinate = within(-1e12, 1e12);
const positive = within(1e-12, 1e12);
const vector = v.object({ x: coordinate, y: coordinate, z: coordinate });

const trajectory = v.object({
  kind: v.picklist(["linear", "sine", "polynomial", "spline", "randomSpline"]),
  from: vector,
  to: vector,
  waves: within(-100, 100),
  amplitude: coordinate,
  enveloped: v.boolean(),
  arch: coordinate,
  coefficients: upTo(MAX_ROWS, coordinate),
  offsets: upTo(MAX_ROWS, coordinate),
  seed: count(0, 2 ** 32 - 1),
  count: count(1, MAX_ROWS),
});

const path = v.object({
  kind: v.picklist([
    "catmullRom",
    "spline",
    "bezier",
    "hermite",
    "bSpline",
    "polyline",
    "roundedPolyline",
    "arc",
  ]),
  /** `before` and `after` are Bézier handles relative to the knot, or Hermite tangents. */
  knots: v.pipe(
    upTo(
      MAX_POINTS,
      v.object({ at: vector, before: v.optional(vector), after: v.optional(vector) }),
    ),
    v.minLength(2, "a path needs at least 2 points"),
  ),
  closed: v.boolean(),
  plane: v.picklist(["xy", "xz"]),
  alpha: within(0, 1),
  radius: within(0, 1e12),
  degrees: within(-3600, 3600),
  table: v.picklist(["default", "tolerance", "chords"]),
  tolerance: positive,
  chords: count(1, 1024),
  movers: count(0, 100_000),
  showCells: v.boolean(),
  showFrames: v.boolean(),
  showClosest: v.boolean(),
  showLanes: v.boolean(),
  laneOffset: positive,
  showMarkers: v.boolean(),
  markers: count(1, 1000),
  showProfile: v.boolean(),
  topSpeed: positive,
  acceleration: positive,
  grip: positive,
});

const design = v.object({ view: v.picklist(["trajectory", "path"]), trajectory, path });

export type Design = v.InferOutput<typeof design>;
export type TrajectoryDesign = Design["trajectory"];
export type PathDesign = Design["path"];
export type Knot = PathDesign["knots"][number];
export type Plane = PathDesign["plane"];

/** Throws, naming the field, unless `input` is a design. */
export function checked(input: unknown): Design {
  const { success, output, issues } = v.safeParse(design, input, { abortEarly: true });
  if (success) return output;
  throw new Error(`${v.getDotPath(issues[0]) ?? "design"}: ${issues[0].message.slice(0, 200)}`);
}

export const withTrajectory = (old: Design, change: Partial<TrajectoryDesign>): Design => ({
  ...old,
  view: "trajectory",
  trajectory: { ...old.trajectory, ...change },
});

export const withPath = (old: Design, change: Partial<PathDesign>): Design => ({
  ...old,
  view: "path",
  path: { ...old.path, ...change },
});

const flat = (x: number, y: number): Vec3 => ({ x, y, z: 0 });

export const FIRST_DESIGN: Design = {
  view: "trajectory",
  trajectory: {
    kind: "spline",
    from: flat(0, 0),
    to: flat(100, 10),
    waves: 3,
    amplitude: 14,
    enveloped: true,
    arch: 8,
    coefficients: [-260, 150],
    offsets: [16, 24, 21, 2, -15, -11, 7, 9],
    seed: 42,
    count: 8,
  },
  path: {
    kind: "catmullRom",
    knots: [
      [-90, -48],
      [40, -52],
      [98, -34],
      [104, 22],
      [72, 50],
      [44, 30],
      [30, -4],
      [-4, 2],
      [-34, 48],
      [-88, 44],
      [-112, -6],
    ].map(([x, y]) => ({ at: flat(x, y) })),
    closed: true,
    plane: "xy",
    alpha: 0.5,
    radius: 16,
    degrees: 240,
    table: "tolerance",
    tolerance: 0.001,
    chords: 16,
    movers: 0,
    showCells: true,
    showFrames: false,
    showClosest: false,
    showLanes: false,
    laneOffset: 5,
    showMarkers: false,
    markers: 5,
    showProfile: false,
    topSpeed: 80,
    acceleration: 25,
    grip: 45,
  },
};
