// Asks the library for everything that the stage draws. It does no drawing, so it can be timed.
import type { Closest, Crowd, Path, Vec3 } from "arcway";
import type { Scene } from "../model/scene.js";
import type { Camera } from "./camera.js";

const TRAIL = 9;
const FRAME_PIXELS = 46;
const MAX_FRAMES = 2000;
/** Closer than this on screen, cell boundaries would only thicken the line. */
const CELL_PIXELS = 5;

/** What changes only with the design or the zoom. */
export interface Outline {
  scene: Scene;
  scale: number;
  line: Float64Array;
  lanes: Path[];
  laneLines: Float64Array[];
  /** The origin of `cells` and `frames`, which are `rows3x4` transforms. */
  origin: Vec3;
  cells: Float32Array;
  frames: Float32Array;
  markers: Vec3[];
}

export function outlineOf(scene: Scene, lanes: Path[], camera: Camera, old?: Outline): Outline {
  const { path, layers } = scene;
  const { scale, centre: origin } = camera;
  const sameLanes = old?.lanes === lanes && old.scale === scale;
  if (sameLanes && old.scene === scene) return old;
  const tolerance = Math.max(0.15 / scale, path.length * 1e-9);
  const pixels = path.length * scale;
  const placed = (distances: ArrayLike<number>) =>
    path.transforms(distances, { layout: "rows3x4", origin });
  const cellsShow = layers?.showCells && pixels / scene.report.cells > CELL_PIXELS;
  const frames = layers?.showFrames ? Math.min(Math.ceil(pixels / FRAME_PIXELS), MAX_FRAMES) : 0;
  return {
    scene,
    scale,
    origin,
    line: path.polyline(tolerance),
    lanes,
    laneLines: sameLanes ? old.laneLines : lanes.map((lane) => lane.polyline(tolerance)),
    cells: placed(cellsShow ? path.entries().filter((_, index) => index % 2) : []),
    frames: placed(Array.from({ length: frames }, (_, i) => ((i + 0.5) * path.length) / frames)),
    markers: Array.from(path.markers(), (distance) => path.position(distance)),
  };
}

/** What moves. */
export class Motion {
  /** The share of the lap that the racers have run. */
  phase = 0.3;
  /** Each racer's recent positions, newest first. */
  trails: Vec3[][] = [];
  /** x, y and z of each of the crowd, relative to the camera's centre. */
  crowd: Float32Array = new Float32Array(0);
  /** For each marker, 1 as it is crossed, fading to 0. */
  flashes: number[] = [];
  closest?: Closest;
  #followers: Required<Crowd> = followers(0);
  #fittedTo = { length: 1, pace: 1, lane: 1 };

  advance(scene: Scene, camera: Camera, dt: number, pointer?: Vec3): void {
    const { path, layers } = scene;
    const next = this.phase + dt / scene.duration;
    this.flashes = this.flashes.map((flash) => Math.max(flash - 1.5 * dt, 0));
    if (layers?.showMarkers) {
      const travels = [this.phase, Math.min(next, this.phase + 1)].map(
        (laps) => laps * path.length,
      );
      for (const { marker } of path.storedCrossings(travels[0], travels[1], "loop"))
        this.flashes[marker] = 1;
    }
    this.phase = next % 1;

    const past = Array.from({ length: TRAIL }, (_, i) => this.phase - i * 0.007);
    const phases = layers?.closed
      ? past.map((phase) => (phase + 1) % 1)
      : past.filter((phase) => phase >= 0);
    this.trails = scene.racers.map((racer) => phases.map((phase) => scene.position(racer, phase)));
    this.closest = pointer && layers?.showClosest ? path.closest(pointer) : undefined;

    this.#fitCrowd(scene);
    const { travels, speeds, lanes, wrap } = this.#followers;
    const crowd = { travels, speeds, wrap, ...(layers?.showLanes && { lanes }) };
    path.advanceCrowd(crowd, dt, { layout: "position", origin: camera.centre, out: this.crowd });
  }

  /** Keeps each follower's share of the lap, and of the lane, through an edit. */
  #fitCrowd({ path, layers, duration }: Scene): void {
    const count = path.length > 0 ? (layers?.movers ?? 0) : 0;
    if (count !== this.#followers.travels.length) {
      this.#followers = followers(count);
      this.#fittedTo = { length: 1, pace: 1, lane: 1 };
      this.crowd = new Float32Array(3 * count);
    }
    const old = this.#fittedTo;
    const now = {
      length: path.length,
      pace: path.length / duration,
      lane: layers?.laneOffset ?? 1,
    };
    rescale(this.#followers.travels, now.length / old.length);
    rescale(this.#followers.speeds, now.pace / old.pace);
    rescale(this.#followers.lanes, now.lane / old.lane);
    this.#fittedTo = now;
  }
}

function rescale(values: Float64Array, times: number): void {
  if (times !== 1) for (let index = 0; index < values.length; index++) values[index] *= times;
}

function followers(length: number): Required<Crowd> {
  return {
    travels: Float64Array.from({ length }, (_, index) => index / length),
    speeds: Float64Array.from({ length }, () => 0.25 + 0.2 * Math.random()),
    lanes: Float64Array.from({ length }, () => 1.7 * Math.random() - 0.85),
    wrap: "loop",
  };
}
