// The arguments that a design gives the library. The scene and the copied C both use them.
import type { BakeOptions, SpeedLimits, Vec3 } from "arcway";
import type { PathDesign } from "./design.js";
import { add, UP, ZERO } from "./vectors.js";

export function controlPoints({ kind, knots, closed, plane }: PathDesign): Vec3[] {
  switch (kind) {
    case "bezier": {
      const points = knots.flatMap(({ at, before = ZERO, after = ZERO }) => [
        add(at, before),
        at,
        add(at, after),
      ]);
      return closed ? [...points.slice(1), points[0]] : points.slice(1, -1);
    }
    case "hermite":
      return knots.flatMap(({ at, before = ZERO, after = ZERO }) => [before, at, after]);
    case "arc":
      return [knots[0].at, knots[1].at, UP[plane]];
    default:
      return knots.map((knot) => knot.at);
  }
}

export function curveParameter({ kind, alpha, radius, degrees }: PathDesign): number {
  if (kind === "catmullRom" || kind === "spline") return alpha;
  if (kind === "arc") return (degrees * Math.PI) / 180;
  return kind === "roundedPolyline" ? radius : 0;
}

export const isCircle = ({ kind, closed }: PathDesign): boolean => kind === "arc" && closed;

export const bakeOptions = ({ table, tolerance, chords, plane }: PathDesign) =>
  ({
    tolerance: table === "tolerance" ? tolerance : 0,
    chords: table === "chords" ? chords : 0,
    up: UP[plane],
  }) satisfies BakeOptions;

export const speedLimits = ({ topSpeed, acceleration, grip, closed }: PathDesign) =>
  ({
    topSpeed,
    acceleration,
    sidewaysAcceleration: grip,
    ends: closed ? "flyingLap" : "speeds",
  }) satisfies SpeedLimits;

/** Markers are values of t, so they stay put while other parts of the curve are dragged. */
export const markerParameters = ({ showMarkers, markers }: PathDesign, segments: number) =>
  Array.from({ length: showMarkers ? markers : 0 }, (_, i) => ((i + 0.5) * segments) / markers);
