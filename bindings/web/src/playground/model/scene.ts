// A design as the library's objects.
import { Curve, legSideways, Path, Profile, Trajectory } from "arcway";
import type { BakeOptions, Leg, PathReport, Vec3 } from "arcway";
import type { Design, PathDesign, Plane, TrajectoryDesign } from "./design.js";
import * as recipe from "./recipe.js";
import { size, UP } from "./vectors.js";

const LAP_SECONDS = { trajectory: 4, path: 9 };
const PLOT_SAMPLES = 480;
/** Keeps an edit interactive, and the table within a tab's memory. */
const MAX_CHORD_CELLS = 500_000;

export type Racer = "t" | "distance" | "profile";

function makeTrajectory(design: TrajectoryDesign): Trajectory {
  switch (design.kind) {
    case "linear":
      return Trajectory.linear();
    case "sine":
      return Trajectory.sine(design.waves, design.amplitude, design.enveloped, design.arch);
    case "polynomial":
      return Trajectory.polynomial(design.coefficients);
    case "spline":
      return Trajectory.spline(design.offsets);
    case "randomSpline":
      return Trajectory.randomSpline(design.seed, design.count, design.amplitude);
  }
}

export function makeCurve(design: PathDesign): Curve {
  const points = recipe.controlPoints(design);
  if (recipe.isCircle(design)) return Curve.circle(points[0], points[1], points[2]);
  const parameter = recipe.curveParameter(design);
  return Curve.new(design.kind, points, { closed: design.closed, parameter });
}

export class Scene {
  readonly design: Design;
  readonly plane: Plane = "xy";
  readonly curve: Curve;
  readonly segments: number;
  readonly options: BakeOptions = {};
  readonly path: Path;
  readonly report: PathReport;
  readonly profile?: Profile;
  readonly flight?: { trajectory: Trajectory; leg: Leg<Vec3> };
  /** Every racer takes this many seconds, so they finish together. */
  readonly duration: number;
  readonly racers: Racer[] = ["t", "distance"];
  /** Each racer's speed at equal steps of time. */
  readonly speeds: number[][];
  readonly #owned: { release(): void }[] = [];

  /** Throws the library's error if the design cannot be built. */
  constructor(design: Design, previous?: Scene) {
    this.design = design;
    try {
      if (design.view === "trajectory") {
        const trajectory = this.#own(makeTrajectory(design.trajectory));
        const leg = legSideways(design.trajectory.from, design.trajectory.to, UP.xy);
        this.flight = { trajectory, leg };
        this.curve = this.#own(Curve.trajectory(trajectory, leg));
        this.segments = 1;
      } else {
        this.plane = design.path.plane;
        this.options = recipe.bakeOptions(design.path);
        this.curve = this.#own(makeCurve(design.path));
        this.segments = this.curve.info().segments;
        const markers = recipe.markerParameters(design.path, this.segments);
        if (markers.length) this.curve = this.#own(this.curve.withMarkers(markers));
      }
      this.path = this.#own(this.#bake(previous));
      if (this.layers?.showProfile) {
        this.profile = this.#own(Profile.fastest(this.path, recipe.speedLimits(this.layers)));
        this.racers.push("profile");
      }
    } catch (error) {
      this.release();
      throw error;
    }
    this.report = this.path.report();
    this.duration = this.profile?.duration || LAP_SECONDS[design.view];
    this.speeds = this.racers.map((racer) =>
      Array.from({ length: PLOT_SAMPLES + 1 }, (_, i) => this.speed(racer, i / PLOT_SAMPLES)),
    );
  }

  /** The path's settings, if a path is what is on show. */
  get layers(): PathDesign | undefined {
    return this.flight ? undefined : this.design.path;
  }

  /** Where a racer is after `phase`, a share of its lap. */
  position(racer: Racer, phase: number): Vec3 {
    if (racer === "t") return this.curve.position(phase * this.segments);
    const run = racer === "profile" ? this.profile?.state(phase * this.duration) : undefined;
    return this.path.position(run?.distance ?? phase * this.path.length);
  }

  speed(racer: Racer, phase: number): number {
    if (racer === "distance") return this.path.length / this.duration;
    if (racer === "profile") return this.profile?.state(phase * this.duration).speed ?? 0;
    return (size(this.curve.derivative(phase * this.segments)) * this.segments) / this.duration;
  }

  /** Milliseconds for a whole bake. A page's clock is coarse, so a quick one is repeated. */
  timeBake(): number {
    const once = () => {
      const start = performance.now();
      for (let bakes = 1; ; bakes++) {
        Path.bake(this.curve, this.options).release();
        const spent = performance.now() - start;
        if (spent >= 2) return spent / bakes;
      }
    };
    const first = once();
    return first > 20 ? first : Math.min(first, once(), once());
  }

  release(): void {
    for (const handle of this.#owned) handle.release();
  }

  #bake(previous?: Scene): Path {
    if ((this.options.chords ?? 0) * this.segments > MAX_CHORD_CELLS) {
      throw new Error(`chords: the playground shows at most ${MAX_CHORD_CELLS} cells`);
    }
    return previous && JSON.stringify(previous.options) === JSON.stringify(this.options)
      ? previous.path.rebake(this.curve)
      : Path.bake(this.curve, this.options);
  }

  #own<Handle extends { release(): void }>(handle: Handle): Handle {
    this.#owned.push(handle);
    return handle;
  }
}
