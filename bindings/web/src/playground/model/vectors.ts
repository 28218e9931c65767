// The arithmetic that dragging needs. Everything about curves comes from the library.
import type { Vec3 } from "arcway";
import type { Plane } from "./design.js";

export const ZERO: Vec3 = { x: 0, y: 0, z: 0 };
export const UP: Record<Plane, Vec3> = { xy: { x: 0, y: 0, z: 1 }, xz: { x: 0, y: 1, z: 0 } };

/** a + b * times. */
export const add = (a: Vec3, b: Vec3, times = 1): Vec3 => ({
  x: a.x + b.x * times,
  y: a.y + b.y * times,
  z: a.z + b.z * times,
});
export const scaled = (a: Vec3, times: number): Vec3 => add(ZERO, a, times);
export const dot = (a: Vec3, b: Vec3): number => a.x * b.x + a.y * b.y + a.z * b.z;
export const size = (a: Vec3): number => Math.sqrt(dot(a, a));
export const gap = (a: Vec3, b: Vec3): number => size(add(a, b, -1));

/** Keeps dragged numbers short in links and in C. */
export const tidy = (value: number, decimals: number): number => +value.toFixed(decimals) + 0;
export const tidied = ({ x, y, z }: Vec3, decimals: number): Vec3 => ({
  x: tidy(x, decimals),
  y: tidy(y, decimals),
  z: tidy(z, decimals),
});

/** The plane that shows more of these points. */
export function bestPlane(points: Vec3[]): Plane {
  const spread = (axis: "y" | "z") => {
    const values = points.map((point) => point[axis]);
    return Math.max(...values) - Math.min(...values);
  };
  return spread("z") > spread("y") ? "xz" : "xy";
}
