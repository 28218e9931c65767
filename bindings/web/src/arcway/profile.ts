import { A, c, check, code, double, Handle, OUT, putDoubles, putWords } from "./boundary.js";
import type { Path } from "./path.js";

const ENDS = ["speeds", "freeEnd", "flyingLap"] as const;

/** What the fastest run must stay within. */
export interface SpeedLimits {
  topSpeed: number;
  acceleration: number;
  /** Default: `acceleration`. */
  braking?: number;
  /** The grip: the highest speed squared times curvature. Default: no limit. */
  sidewaysAcceleration?: number;
  /** The run stops where the tangent jumps by more than this. Default: 0.01 radians. */
  cornerAngle?: number;
  ends?: (typeof ENDS)[number];
  /** From above the limits, the run brakes until it is within them. */
  startSpeed?: number;
  endSpeed?: number;
}

export interface ProfileState {
  distance: number;
  speed: number;
  acceleration: number;
}

function putLimits(limits: SpeedLimits): void {
  putWords(A, [72, code("ends", ENDS, limits.ends ?? "speeds")]);
  putDoubles(A + 8, [
    limits.topSpeed,
    limits.acceleration,
    limits.braking ?? 0,
    limits.sidewaysAcceleration ?? 0,
    limits.cornerAngle ?? 0,
    limits.startSpeed ?? 0,
    limits.endSpeed ?? 0,
  ]);
  putWords(A + 64, [0, 0]);
}

/** Maps time to distance, speed and acceleration. */
export class Profile extends Handle {
  private constructor(status: number) {
    super(status, c.arcway_profile_release);
  }

  static fastest(path: Path, limits: SpeedLimits): Profile {
    putLimits(limits);
    return new Profile(c.arcway_profile_fastest(path.pointer, A, OUT));
  }

  /**
   * The highest `startSpeed` that `fastest` accepts: the one that can just brake for the first
   * stop, or for the end speed. With neither, it is 1e150.
   */
  static highestStartSpeed(path: Path, limits: SpeedLimits): number {
    putLimits(limits);
    check(c.arcway_profile_highest_start_speed(path.pointer, A, OUT));
    return double(OUT);
  }

  /** The time from start to end, or of one flying lap. */
  get duration(): number {
    return c.arcway_profile_duration(this.pointer);
  }

  state(time: number): ProfileState {
    check(c.arcway_profile_state(this.pointer, time, OUT));
    return { distance: double(OUT), speed: double(OUT + 8), acceleration: double(OUT + 16) };
  }

  /** The first time at which `distance` is reached. */
  time(distance: number): number {
    check(c.arcway_profile_time(this.pointer, distance, OUT));
    return double(OUT);
  }
}
