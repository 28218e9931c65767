import {
  A,
  B,
  c,
  check,
  code,
  double,
  floatsOut,
  Handle,
  inputs,
  list,
  OUT,
  output,
  putDoubles,
  putVector,
  putWords,
  refuse,
  vector,
  whole,
  word,
  type Point,
  type Vec3,
} from "./boundary.js";
import { Curve } from "./curve.js";

const FRAME_MODES = ["automatic", "transported", "authored", "upright"] as const;
const BLENDS = ["smooth", "even", "parameter"] as const;
const WRAPS = ["auto", "clamp", "loop", "pingPong"] as const;
/** How many floats each layout takes, in the header's order. */
const FLOATS = {
  rows3x4: 12,
  columns3x4: 12,
  columns4x4: 16,
  position: 3,
  rotation: 4,
  pose: 7,
  rows2x4: 8,
  columns2x3: 6,
  position2d: 2,
  pose2d: 3,
};
const LAYOUTS = Object.keys(FLOATS);
const ZERO = { x: 0, y: 0 };
const FLOAT3 = 0;
const DOUBLE3 = 2;

export type Wrap = (typeof WRAPS)[number];

export interface BakeOptions {
  /** The largest position error. Default: a millionth of each segment's length. */
  tolerance?: number;
  /** Above zero: the classic table of this many equal-t chords a segment. */
  chords?: number;
  /** The world's up. Default: +Y. */
  up?: Point;
  /** Default: automatic, which is authored if the curve has ups, and otherwise upright. */
  frameMode?: (typeof FRAME_MODES)[number];
  /** How rolls and ups blend between knots. Default: smooth. */
  blend?: (typeof BLENDS)[number];
}

export interface PathReport {
  cells: number;
  /** No position is further than this from the true one. */
  maxError: number;
  bytes: number;
  /** A hash of the content, which is the same on every platform. */
  version: bigint;
}

export interface BatchOptions {
  /** Positions are relative to this, so that floats keep their precision far from zero. */
  origin?: Point;
  /** An array to fill, in place of a new one. */
  out?: Float32Array;
}

export interface Placement extends BatchOptions {
  /** As the header's `ARCWAY_LAYOUT_*`. Default: `columns4x4`, which WebGL takes. */
  layout?: keyof typeof FLOATS;
}

export interface Frame {
  position: Vec3;
  forward: Vec3;
  up: Vec3;
}

export interface Closest {
  position: Vec3;
  distance: number;
  /** From the query point to `position`. */
  gap: number;
}

export interface Crossing {
  travel: number;
  marker: number;
  direction: number;
}

export interface Offset {
  /** Along forward x up, or along the 2D normal if `planar`. */
  sideways?: number;
  up?: number;
  planar?: boolean;
}

/** Followers on one path. `travels` is updated in place. */
export interface Crowd {
  travels: Float64Array;
  speeds: Float64Array;
  lanes?: Float64Array;
  wrap?: Wrap;
}

/** A curve with its arc-length table. Distances clamp on an open path and wrap on a closed one. */
export class Path extends Handle {
  private constructor(status: number) {
    super(status, c.arcway_path_release);
  }

  static bake(curve: Curve, options: BakeOptions = {}): Path {
    putWords(A, [48, whole("chords", options.chords ?? 0)]);
    putDoubles(A + 8, [options.tolerance ?? 0]);
    putVector(A + 16, options.up ?? ZERO);
    putWords(A + 40, [
      code("frameMode", FRAME_MODES, options.frameMode ?? "automatic"),
      code("blend", BLENDS, options.blend ?? "smooth"),
    ]);
    return new Path(c.arcway_path_bake(curve.pointer, A, OUT));
  }

  /** Validates a file that any binding saved. */
  static load(file: Uint8Array | ArrayBuffer): Path {
    const bytes = file instanceof Uint8Array ? file : new Uint8Array(file);
    const at = inputs[0].reserve(bytes.length);
    inputs[0].bytes(bytes.length).set(bytes);
    return new Path(c.arcway_path_load(at, bytes.length, OUT));
  }

  save(): Uint8Array<ArrayBuffer> {
    check(c.arcway_path_save(this.pointer, 0, 0, OUT));
    const size = word(OUT);
    check(c.arcway_path_save(this.pointer, output.reserve(size), size, OUT));
    return output.bytes(size).slice();
  }

  /** A fresh bake of `curve` with this path's options, reusing the segments that they share. */
  rebake(curve: Curve): Path {
    return new Path(c.arcway_path_rebake(this.pointer, curve.pointer, OUT));
  }

  /** The lane at an offset from this path. */
  offset({ sideways = 0, up = 0, planar = false }: Offset): Path {
    putWords(A, [40, +planar]);
    putDoubles(A + 8, [sideways, up, 0, 0]);
    return new Path(c.arcway_path_offset(this.pointer, A, 0, OUT));
  }

  get length(): number {
    return c.arcway_path_length(this.pointer);
  }

  curve(): Curve {
    return new Curve(c.arcway_path_curve(this.pointer, OUT));
  }

  options(): Required<BakeOptions> {
    putWords(OUT, [48]);
    check(c.arcway_path_options(this.pointer, OUT));
    return {
      chords: word(OUT + 4),
      tolerance: double(OUT + 8),
      up: vector(OUT + 16),
      frameMode: FRAME_MODES[word(OUT + 40)],
      blend: BLENDS[word(OUT + 44)],
    };
  }

  report(): PathReport {
    putWords(OUT, [32]);
    check(c.arcway_path_report(this.pointer, OUT));
    return {
      cells: word(OUT + 4),
      maxError: double(OUT + 8),
      bytes: word(OUT + 16),
      version: BigInt.asUintN(64, c.arcway_path_version(this.pointer)),
    };
  }

  /** t, then distance, where each of the table's cells starts and where the last one ends. */
  entries(): Float64Array {
    const count = list(16, (...room) => c.arcway_path_entries(this.pointer, ...room));
    return output.doubles(2 * count).slice();
  }

  position(distance: number): Vec3 {
    check(c.arcway_path_position(this.pointer, distance, OUT));
    return vector(OUT);
  }

  tangent(distance: number): Vec3 {
    check(c.arcway_path_tangent(this.pointer, distance, OUT));
    return vector(OUT);
  }

  frame(distance: number): Frame {
    check(c.arcway_path_frame(this.pointer, distance, OUT));
    return { position: vector(OUT), forward: vector(OUT + 24), up: vector(OUT + 48) };
  }

  /** The curve's t at `distance`. */
  parameter(distance: number): number {
    check(c.arcway_path_parameter(this.pointer, distance, OUT));
    return double(OUT);
  }

  /** The distance at the curve's t. */
  distance(t: number): number {
    check(c.arcway_path_distance(this.pointer, t, OUT));
    return double(OUT);
  }

  /** x, y and z for each distance. */
  positions(distances: ArrayLike<number>, { origin = ZERO, out }: BatchOptions = {}): Float32Array {
    return batch(distances, 3, out, (from, count, to, stride) =>
      c.arcway_path_positions(this.pointer, from, count, putVector(A, origin), to, stride),
    );
  }

  /** The unit tangent's x, y and z for each distance. */
  tangents(distances: ArrayLike<number>, { out }: Pick<BatchOptions, "out"> = {}): Float32Array {
    return batch(distances, 3, out, (from, count, to, stride) =>
      c.arcway_path_tangents(this.pointer, from, count, FLOAT3, to, stride),
    );
  }

  /** The frame at each distance, for a model that faces -Z with +Y up, or +X in 2D. */
  transforms(distances: ArrayLike<number>, placement: Placement = {}): Float32Array {
    return batch(distances, putPlacement(placement), placement.out, (from, count, to, stride) =>
      c.arcway_path_transforms(this.pointer, from, count, A, to, stride),
    );
  }

  /** Adds speed * `dt` to each travel, and gives each follower's transform. */
  advanceCrowd(crowd: Crowd, dt: number, placement: Placement = {}): Float32Array {
    const { travels, speeds, lanes } = crowd;
    const wrap = code("wrap", WRAPS, crowd.wrap ?? "auto");
    if (speeds.length !== travels.length || (lanes && lanes.length !== travels.length)) {
      refuse(`crowd: speeds and lanes need one number for each of ${travels.length} travels`);
    }
    return batch(travels, putPlacement(placement), placement.out, (from, count, to, stride) => {
      const arrays = [from, inputs[1].putDoubles(speeds), lanes ? inputs[2].putDoubles(lanes) : 0];
      putWords(B, [...arrays, count, wrap, 0]);
      const status = c.arcway_path_advance_crowd(this.pointer, B, dt, A, to, stride);
      travels.set(inputs[0].doubles(count));
      return status;
    });
  }

  closest(point: Point): Closest {
    check(c.arcway_path_closest(this.pointer, putVector(A, point), OUT));
    return { position: vector(OUT), distance: double(OUT + 24), gap: double(OUT + 40) };
  }

  bounds(): { low: Vec3; high: Vec3 } {
    check(c.arcway_path_bounds(this.pointer, OUT));
    return { low: vector(OUT), high: vector(OUT + 24) };
  }

  /** x, y and z of points whose polyline stays within `tolerance` of the path. */
  polyline(tolerance: number): Float64Array {
    const count = list(24, (out, ...room) =>
      c.arcway_path_polyline(this.pointer, tolerance, 0, DOUBLE3, out, 24, ...room),
    );
    return output.doubles(3 * count).slice();
  }

  /** The distances of its curve's markers. */
  markers(): Float64Array {
    const count = list(8, (...room) => c.arcway_path_markers(this.pointer, ...room));
    return output.doubles(count).slice();
  }

  /** Its markers that lie between two travels, in the order met. */
  storedCrossings(from: number, to: number, wrap: Wrap = "auto"): Crossing[] {
    const length = list(16, (...room) =>
      c.arcway_path_stored_crossings(this.pointer, code("wrap", WRAPS, wrap), from, to, ...room),
    );
    return Array.from({ length }, (_, index) => {
      const at = output.at + index * 16;
      return { travel: double(at), marker: word(at + 8), direction: word(at + 12) | 0 };
    });
  }
}

/** Writes an `ArcwayPlacement` at `A`, and gives the floats that each item takes. */
function putPlacement({ layout = "columns4x4", origin = ZERO }: Placement): number {
  putWords(A, [40, code("layout", LAYOUTS, layout), 0, 0]);
  putVector(A + 16, origin);
  return FLOATS[layout];
}

function batch(
  values: ArrayLike<number>,
  floats: number,
  out: Float32Array | undefined,
  call: (from: number, count: number, to: number, stride: number) => number,
): Float32Array {
  const total = values.length * floats;
  const result = floatsOut(total, out);
  check(call(inputs[0].putDoubles(values), values.length, output.reserve(total * 4), floats * 4));
  result.set(output.floats(total));
  return result;
}
