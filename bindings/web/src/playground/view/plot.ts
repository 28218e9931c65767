// The racers' speeds over one lap.
import type { Scene } from "../model/scene.js";
import type { Pixel } from "./camera.js";
import { brief, roundStep, type Pen } from "./pen.js";

export function drawPlot(pen: Pen, scene: Scene, phase: number): void {
  pen.clear();
  const [left, right, top, bottom] = [48, pen.width - 20, 8, pen.height - 24];
  const fastest = Math.max(...scene.speeds.flat()) || 1;
  const step = roundStep(fastest / (bottom - top > 70 ? 5 : 3));
  const ceiling = fastest * 1.08;
  const at = (share: number, speed: number): Pixel => [
    left + share * (right - left),
    bottom - (speed / ceiling) * (bottom - top),
  ];

  for (let index = 0; index * step <= ceiling; index++) {
    const y = Math.round(at(0, index * step)[1]) + 0.5;
    pen.lines(index ? "grid" : "axis", 1, [
      [
        [left, y],
        [right, y],
      ],
    ]);
    pen.text("muted", brief(index * step), [left - 8, y], "right");
  }
  const tick = roundStep((scene.duration * 70) / Math.max(right - left, 70));
  for (let index = 0; index * tick <= scene.duration; index++) {
    const [x] = at((index * tick) / scene.duration, 0);
    pen.text("muted", `${brief(index * tick)} s`, [x, bottom + 13], "center");
  }
  const [now] = at(phase, 0);
  pen.lines("axis", 1, [
    [
      [now, top],
      [now, bottom],
    ],
  ]);
  scene.racers.forEach((racer, index) => {
    const speeds = scene.speeds[index];
    pen.lines(racer, 1.75, [speeds.map((speed, i) => at(i / (speeds.length - 1), speed))]);
    pen.dot(racer, at(phase, speeds[Math.round(phase * (speeds.length - 1))]), 3.5);
  });
}
