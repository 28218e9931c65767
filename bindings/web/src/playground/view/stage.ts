// Runs the animation, and holds what is looked at rather than designed.
import type { Editor } from "../model/editor.js";
import { added, isExtensible, removed, type Grip } from "../model/grips.js";
import { Camera, type Pixel } from "./camera.js";
import { drawGrid, drawGrips, drawPath, drawRacers } from "./draw.js";
import { Pen } from "./pen.js";
import { drawPlot } from "./plot.js";
import { Motion, outlineOf, type Outline } from "./survey.js";

const METER_FRAMES = 30;

export class Stage {
  readonly editor: Editor;
  readonly camera = new Camera();
  playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  pointer?: Pixel;
  hovered?: string;
  /** The library's milliseconds in each of the latest frames. */
  readonly frameTimes: number[] = [];
  readonly #motion = new Motion();
  #outline?: Outline;
  #framing = -1;

  constructor(editor: Editor) {
    this.editor = editor;
  }

  run(canvas: HTMLCanvasElement, plot: HTMLCanvasElement): void {
    const pens = [new Pen(canvas), new Pen(plot)];
    let before = performance.now();
    const frame = (now: number) => {
      requestAnimationFrame(frame);
      const dt = this.playing ? Math.min(Math.max(now - before, 0) / 1000, 0.1) : 0;
      before = now;
      this.#paint(pens[0], dt);
      drawPlot(pens[1], this.editor.scene, this.#motion.phase);
    };
    requestAnimationFrame(frame);
  }

  gripNear(pixel: Pixel, reach: number): Grip | undefined {
    let best: Grip | undefined;
    for (const grip of this.editor.grips) {
      const [x, y] = this.camera.pixel(grip.at);
      const apart = Math.hypot(x - pixel[0], y - pixel[1]);
      if (apart < reach) [best, reach] = [grip, apart];
    }
    return best;
  }

  get canRemove(): boolean {
    return isExtensible(this.editor.scene) && this.editor.selected?.index !== undefined;
  }

  add(pixel?: Pixel): void {
    const { editor, camera } = this;
    if (!isExtensible(editor.scene)) return;
    editor.edit(
      added(editor.scene, editor.selected, camera.decimals, pixel && camera.world(pixel)),
    );
  }

  remove(): void {
    const index = this.editor.selected?.index;
    if (this.canRemove && index !== undefined) this.editor.edit(removed(this.editor.scene, index));
  }

  /** Selects the next or previous point, and brings it into view. */
  selectNext(by: 1 | -1): void {
    const { editor, camera } = this;
    const from = editor.selected ? editor.grips.indexOf(editor.selected) : by > 0 ? -1 : 0;
    const grip = editor.grips[(from + by + editor.grips.length) % editor.grips.length];
    const [x, y] = camera.pixel(grip.at);
    if (x < 0 || y < 0 || x > camera.width || y > camera.height) {
      camera.pan([camera.width / 2 - x, camera.height / 2 - y]);
    }
    editor.select(grip.name);
  }

  #paint(pen: Pen, dt: number): void {
    const { editor, camera } = this;
    const { scene, grips } = editor;
    pen.clear();
    if (this.#framing !== editor.framing || camera.width !== pen.width) {
      Object.assign(camera, { width: pen.width, height: pen.height });
      camera.fit(scene.plane, [
        ...Object.values(scene.path.bounds()),
        ...grips.map(({ at }) => at),
      ]);
      this.#framing = editor.framing;
    }
    camera.height = pen.height;

    const outline = editor.timed(() => {
      this.#motion.advance(scene, camera, dt, this.pointer && camera.world(this.pointer));
      return outlineOf(scene, editor.lanes, camera, this.#outline);
    });
    if (scene !== this.#outline?.scene) {
      // For the browser's profiler, and the benchmark.
      performance.measure("arcway edit", { end: performance.now(), duration: editor.libraryTime });
    }
    this.#outline = outline;
    if (this.frameTimes.push(editor.libraryTime) > METER_FRAMES) this.frameTimes.shift();
    editor.libraryTime = 0;

    drawGrid(pen, camera);
    drawPath(pen, camera, outline, this.#motion);
    drawGrips(pen, camera, outline, grips, [
      editor.selected,
      grips.find(({ name }) => name === this.hovered),
    ]);
    drawRacers(pen, camera, outline, this.#motion, this.pointer);
  }
}
