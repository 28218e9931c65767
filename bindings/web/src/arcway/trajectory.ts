import {
  A,
  B,
  c,
  check,
  Handle,
  inputs,
  list,
  OUT,
  output,
  putVector,
  vector,
  whole,
  word,
  type Point,
  type Vec3,
} from "./boundary.js";

const KINDS = ["linear", "sine", "polynomial", "spline"] as const;
export type TrajectoryKind = (typeof KINDS)[number];

/** position(t) = from + (to - from) t + offset k(t), with t clamped to 0..1. */
export interface Leg<Vector = Point> {
  from: Vector;
  to: Vector;
  offset: Vector;
}

export function putLeg({ from, to, offset }: Leg): number {
  putVector(A + 24, to);
  putVector(A + 48, offset);
  return putVector(A, from);
}

/** The leg that swings sideways. For a flight in the XY plane, `up` is +Z. */
export function legSideways(from: Point, to: Point, up: Point): Leg<Vec3> {
  check(c.arcway_leg_sideways(putVector(A, from), putVector(A + 24, to), putVector(B, up), OUT));
  return { from: vector(OUT), to: vector(OUT + 24), offset: vector(OUT + 48) };
}

/** An offset k(t) with k(0) = k(1) = 0, usable on any leg. */
export class Trajectory extends Handle {
  /** For this module's own use. */
  constructor(status: number) {
    super(status, c.arcway_trajectory_release);
  }

  static linear(): Trajectory {
    return new Trajectory(c.arcway_trajectory_linear(OUT));
  }

  /** k = amplitude sin(2 pi waves t), times sin(pi t) if `enveloped`, plus arch sin(pi t). */
  static sine(waves: number, amplitude: number, enveloped = false, arch = 0): Trajectory {
    return new Trajectory(c.arcway_trajectory_sine(waves, amplitude, +enveloped, arch, OUT));
  }

  /** The polynomial with `coefficients` a2..an. */
  static polynomial(coefficients: ArrayLike<number>): Trajectory {
    const at = inputs[0].putDoubles(coefficients);
    return new Trajectory(c.arcway_trajectory_polynomial(at, coefficients.length, OUT));
  }

  /** Passes through `offsets[i]` at t = (i + 1) / (count + 1). */
  static spline(offsets: ArrayLike<number>): Trajectory {
    const at = inputs[0].putDoubles(offsets);
    return new Trajectory(c.arcway_trajectory_spline(at, offsets.length, OUT));
  }

  /** A seed gives the same offsets on every machine. */
  static randomSpline(seed: number | bigint, count: number, amplitude: number): Trajectory {
    return new Trajectory(
      c.arcway_trajectory_random_spline(BigInt(seed), whole("count", count), amplitude, OUT),
    );
  }

  get kind(): TrajectoryKind {
    check(c.arcway_trajectory_kind(this.pointer, OUT));
    return KINDS[word(OUT)];
  }

  /** The numbers that define it. */
  parameters(): number[] {
    const count = list(8, (...room) => c.arcway_trajectory_parameters(this.pointer, ...room));
    return [...output.doubles(count)];
  }

  position(leg: Leg, t: number): Vec3 {
    check(c.arcway_trajectory_position(this.pointer, putLeg(leg), t, OUT));
    return vector(OUT);
  }

  /** The derivative of position by t. */
  velocity(leg: Leg, t: number): Vec3 {
    check(c.arcway_trajectory_velocity(this.pointer, putLeg(leg), t, OUT));
    return vector(OUT);
  }
}
