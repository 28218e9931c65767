// Maps the design's plane to the canvas, in CSS pixels. The ground plane is seen from above.
import type { Vec3 } from "arcway";
import type { Plane } from "../model/design.js";
import { add, scaled, ZERO } from "../model/vectors.js";

export type Pixel = [x: number, y: number];

export class Camera {
  plane: Plane = "xy";
  centre: Vec3 = ZERO;
  /** Pixels to a unit. */
  scale = 1;
  width = 1;
  height = 1;

  /** Enough decimals to tell a tenth of a pixel. */
  get decimals(): number {
    return Math.min(Math.max(Math.ceil(Math.log10(this.scale)) + 1, 0), 20);
  }

  x(x: number): number {
    return this.width / 2 + (x - this.centre.x) * this.scale;
  }

  y(y: number, z: number): number {
    const down = this.plane === "xy" ? this.centre.y - y : z - this.centre.z;
    return this.height / 2 + down * this.scale;
  }

  pixel({ x, y, z }: Vec3): Pixel {
    return [this.x(x), this.y(y, z)];
  }

  /** A movement on screen as one in the world. */
  step([right, down]: Pixel): Vec3 {
    const along = this.plane === "xy" ? { x: right, y: -down, z: 0 } : { x: right, y: 0, z: down };
    return scaled(along, 1 / this.scale);
  }

  world([x, y]: Pixel): Vec3 {
    return add(this.centre, this.step([x - this.width / 2, y - this.height / 2]));
  }

  pan(by: Pixel): void {
    this.centre = add(this.centre, this.step(by), -1);
  }

  zoom(times: number, about: Pixel = [this.width / 2, this.height / 2]): void {
    const before = this.world(about);
    this.scale = Math.min(Math.max(this.scale * times, 1e-12), 1e9);
    this.centre = add(this.centre, add(before, this.world(about), -1));
  }

  fit(plane: Plane, points: Vec3[]): void {
    const corner = (pick: (...values: number[]) => number): Vec3 => {
      const [x, y, z] = (["x", "y", "z"] as const).map((axis) =>
        pick(...points.map((p) => p[axis])),
      );
      return { x, y, z };
    };
    const low = corner(Math.min);
    const span = add(corner(Math.max), low, -1);
    const margin = this.width < 600 ? 30 : 64;
    const across = Math.max(this.width - 2 * margin, 1) / span.x;
    const down = Math.max(this.height - 128, 1) / (plane === "xy" ? span.y : span.z);
    this.plane = plane;
    this.centre = add(low, span, 0.5);
    this.scale = Number.isFinite(Math.min(across, down)) ? Math.min(across, down, 1e9) : 10;
  }
}
