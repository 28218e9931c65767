import {
  A,
  B,
  c,
  check,
  code,
  double,
  Handle,
  inputs,
  list,
  OUT,
  output,
  putVector,
  putWords,
  vector,
  word,
  type Point,
  type Vec3,
} from "./boundary.js";
import { putLeg, Trajectory, type Leg } from "./trajectory.js";

const KINDS = [
  "bezier",
  "catmullRom",
  "hermite",
  "polyline",
  "trajectory",
  "spline",
  "bSpline",
  "arc",
  "roundedPolyline",
  "derived",
] as const;
export type CurveKind = (typeof KINDS)[number];

export interface CurveOptions {
  closed?: boolean;
  /** Alpha for `catmullRom` and `spline` (default 0.5), an arc's angle, or a corner's radius. */
  parameter?: number;
}

export interface CurveInfo extends Required<CurveOptions> {
  kind: CurveKind;
  /** Also the last value of t. */
  segments: number;
}

/** Geometry as it was authored. t runs from 0 to its number of segments. */
export class Curve extends Handle {
  /** For this module's own use. */
  constructor(status: number) {
    super(status, c.arcway_curve_release);
  }

  /** The points are laid out as the header's `ARCWAY_CURVE_KIND_*` describe. */
  static new(kind: CurveKind, points: readonly Point[], options: CurveOptions = {}): Curve {
    const takesAlpha = kind === "catmullRom" || kind === "spline";
    const { closed = false, parameter = takesAlpha ? 0.5 : 0 } = options;
    const at = inputs[0].putPoints(points);
    return new Curve(
      c.arcway_curve_new(code("kind", KINDS, kind), at, points.length, +closed, parameter, OUT),
    );
  }

  /** One whole right-handed turn of `start` about the line through `centre` along `axis`. */
  static circle(centre: Point, start: Point, axis: Point): Curve {
    return new Curve(
      c.arcway_curve_circle(
        putVector(A, centre),
        putVector(A + 24, start),
        putVector(B, axis),
        OUT,
      ),
    );
  }

  static trajectory(trajectory: Trajectory, leg: Leg): Curve {
    return new Curve(c.arcway_curve_trajectory(trajectory.pointer, putLeg(leg), OUT));
  }

  /** A new curve with these markers: values of t that never descend. */
  withMarkers(markers: ArrayLike<number>): Curve {
    const at = inputs[0].putDoubles(markers);
    return new Curve(c.arcway_curve_with_markers(this.pointer, at, markers.length, OUT));
  }

  info(): CurveInfo {
    putWords(OUT, [24]);
    check(c.arcway_curve_info(this.pointer, OUT));
    return {
      kind: KINDS[word(OUT + 4)],
      closed: word(OUT + 8) !== 0,
      segments: word(OUT + 12),
      parameter: double(OUT + 16),
    };
  }

  points(): Vec3[] {
    const length = list(24, (...room) => c.arcway_curve_points(this.pointer, ...room));
    return Array.from({ length }, (_, index) => vector(output.at + index * 24));
  }

  /** The trajectory that it was made from. Throws for any other kind of curve. */
  sourceTrajectory(): Trajectory {
    return new Trajectory(c.arcway_curve_source_trajectory(this.pointer, OUT));
  }

  position(t: number): Vec3 {
    check(c.arcway_curve_position(this.pointer, t, OUT));
    return vector(OUT);
  }

  derivative(t: number): Vec3 {
    check(c.arcway_curve_derivative(this.pointer, t, OUT));
    return vector(OUT);
  }
}
