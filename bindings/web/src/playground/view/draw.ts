// Paints the stage, back to front.
import type { Vec3 } from "arcway";
import type { Grip } from "../model/grips.js";
import { add } from "../model/vectors.js";
import type { Camera, Pixel } from "./camera.js";
import { brief, roundStep, type Pen } from "./pen.js";
import type { Motion, Outline } from "./survey.js";

export function drawGrid(pen: Pen, camera: Camera): void {
  const step = roundStep(56 / camera.scale);
  const spacing = step * camera.scale;
  const [zeroX, zeroY] = camera.pixel({ x: 0, y: 0, z: 0 });
  const ticks = (zero: number, extent: number) =>
    Array.from(
      { length: Math.ceil(extent / spacing) + 1 },
      (_, i) => (zero % spacing) + i * spacing,
    );
  const upright = (x: number): Pixel[] => [
    [Math.round(x) + 0.5, 0],
    [Math.round(x) + 0.5, pen.height],
  ];
  const level = (y: number): Pixel[] => [
    [0, Math.round(y) + 0.5],
    [pen.width, Math.round(y) + 0.5],
  ];
  pen.lines("grid", 1, [
    ...ticks(zeroX, pen.width).map(upright),
    ...ticks(zeroY, pen.height).map(level),
  ]);
  pen.lines("axis", 1, [upright(zeroX), level(zeroY)], { alpha: 0.5 });
  const [right, y] = [pen.width - 16, pen.height - 18.5];
  pen.lines("muted", 1, [
    [
      [right - spacing, y - 4],
      [right - spacing, y],
      [right, y],
      [right, y - 4],
    ],
  ]);
  pen.text("muted", brief(step), [right - spacing / 2, y - 9], "center");
}

function projected(camera: Camera, line: Float64Array): Pixel[] {
  const pixels: Pixel[] = [];
  for (let i = 0; i < line.length; i += 3)
    pixels.push([camera.x(line[i]), camera.y(line[i + 1], line[i + 2])]);
  return pixels;
}

/** A stroke along one of each transform's axes, between two offsets in pixels. */
function spokes(
  camera: Camera,
  origin: Vec3,
  rows: Float32Array,
  axis: number,
  from: number,
  to: number,
) {
  const column = (at: number) => ({ x: rows[at], y: rows[at + 4], z: rows[at + 8] });
  return Array.from({ length: rows.length / 12 }, (_, index) => {
    const [place, direction] = [add(origin, column(12 * index + 3)), column(12 * index + axis)];
    return [from, to].map((pixels) => camera.pixel(add(place, direction, pixels / camera.scale)));
  });
}

export function drawPath(pen: Pen, camera: Camera, outline: Outline, motion: Motion): void {
  const { scene, origin } = outline;
  const { flight, layers } = scene;
  const guide = { dash: [3, 5], alpha: 0.7 };
  if (flight)
    pen.lines(
      "muted",
      1,
      [[flight.leg.from, flight.leg.to].map((end) => camera.pixel(end))],
      guide,
    );
  if (layers && ["bSpline", "roundedPolyline", "arc"].includes(layers.kind)) {
    const corners = layers.knots.map(({ at }) => camera.pixel(at));
    const polygon = layers.closed ? [...corners, corners[0]] : corners;
    pen.lines("muted", 1, [layers.kind === "arc" ? corners.slice(0, 2) : polygon], guide);
  }
  pen.lines(
    "muted",
    1,
    outline.laneLines.map((lane) => projected(camera, lane)),
    { alpha: 0.7 },
  );
  pen.lines("curve", 2, [projected(camera, outline.line)]);
  pen.lines("curve", 1, spokes(camera, origin, outline.cells, 0, -4, 4));
  // The model faces -Z, and +X is its right.
  pen.lines("marker", 1.5, spokes(camera, origin, outline.frames, 0, 0, 15));
  pen.lines("distance", 1.5, spokes(camera, origin, outline.frames, 2, 0, -20));

  const { crowd } = motion;
  const context = pen.use("curve", crowd.length > 6000 ? 0.4 : 0.7);
  const side = crowd.length > 6000 ? 2 : 3.5;
  const { x, y, z } = camera.centre;
  for (let i = 0; i < crowd.length; i += 3) {
    const [left, top] = [camera.x(x + crowd[i]), camera.y(y + crowd[i + 1], z + crowd[i + 2])];
    context.fillRect(left - side / 2, top - side / 2, side, side);
  }

  outline.markers.forEach((marker, index) => {
    const [left, top] = camera.pixel(marker);
    const flash = motion.flashes[index] ?? 0;
    if (flash) pen.dot("marker", [left, top], 24 - 16 * flash, 0.5 * flash);
    pen.lines("marker", 1.5, [
      [
        [left, top],
        [left, top - 22],
      ],
    ]);
    const flag = new Path2D(`M${left} ${top - 23}l12 5l-12 5z`);
    // oxlint-disable-next-line unicorn/no-array-fill-with-reference-type -- a canvas, not an array
    pen.use("marker").fill(flag);
  });
}

export function drawGrips(
  pen: Pen,
  camera: Camera,
  outline: Outline,
  grips: Grip[],
  active: (Grip | undefined)[],
): void {
  // Points shrink as they crowd together, so that a long track still reads as a line.
  const apart = (outline.scene.path.length * camera.scale) / grips.length;
  const radius = grips.length < 50 ? 5.5 : Math.min(apart / 5, 5.5);
  const paint = (grip: Grip, size: number, filled: boolean) => {
    const at = camera.pixel(grip.at);
    if (!pen.sees(at)) return;
    if (grip.anchor) pen.lines("muted", 1, [[camera.pixel(grip.anchor), at]], { alpha: 0.7 });
    const outer = grip.anchor ? size * 0.7 : size;
    pen.dot(grip.anchor ? "muted" : "text", at, outer);
    if (!filled && outer > 2.5) pen.dot("paper", at, outer - 1.75);
  };
  if (radius > 1.5) {
    for (const grip of grips) if (grip.anchor) paint(grip, radius, true);
    for (const grip of grips) if (!grip.anchor) paint(grip, radius, grip.index === undefined);
  }
  for (const grip of grips) {
    if (grip.index !== undefined) continue;
    const [x, y] = camera.pixel(grip.at);
    pen.text("muted", grip.name, [x, y + 20], "center");
  }
  for (const grip of active) {
    if (!grip) continue;
    pen.dot("text", camera.pixel(grip.at), 13, 0.14);
    paint(grip, 6, true);
  }
}

export function drawRacers(
  pen: Pen,
  camera: Camera,
  outline: Outline,
  motion: Motion,
  pointer?: Pixel,
): void {
  const { racers } = outline.scene;
  const trails = motion.trails.map((trail) => trail.map((at) => camera.pixel(at)));
  racers.forEach((racer, index) => {
    trails[index].forEach((at, age) => pen.dot(racer, at, 4.6 - 0.3 * age, 0.8 - 0.08 * age));
  });
  // Each is smaller than the last, so that all can be seen when they are level.
  racers.forEach((racer, index) => {
    pen.dot("paper", trails[index][0], 10 - 1.75 * index);
    pen.dot(racer, trails[index][0], 8.5 - 1.75 * index);
  });
  if (motion.closest && pointer) {
    const { position, distance, gap } = motion.closest;
    pen.lines("text", 1, [[pointer, camera.pixel(position)]], { dash: [3, 4] });
    pen.dot("text", camera.pixel(position), 4);
    const leftward = pointer[0] > pen.width - 190;
    const label = `${brief(gap, 3)} away, at distance ${brief(distance)}`;
    pen.text(
      "text",
      label,
      [pointer[0] + (leftward ? -14 : 14), pointer[1] - 12],
      leftward ? "right" : "left",
    );
  }
}
