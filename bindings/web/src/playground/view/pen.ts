// A canvas that is sharp at any pixel density and draws in the style sheet's colours.
import type { Pixel } from "./camera.js";

export type Ink =
  "paper" | "grid" | "axis" | "text" | "muted" | "curve" | "t" | "distance" | "profile" | "marker";

export class Pen {
  readonly context: CanvasRenderingContext2D;
  width = 0;
  height = 0;
  #scheme = "";
  #inks = new Map<Ink, string>();

  constructor(canvas: HTMLCanvasElement) {
    const context = canvas.getContext("2d");
    if (!context) throw new Error("this browser has no 2D canvas");
    this.context = context;
  }

  clear(): void {
    const { canvas } = this.context;
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    const [width, height] = [this.width, this.height].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.context.clearRect(0, 0, this.width, this.height);
    this.context.lineCap = this.context.lineJoin = "round";
    this.context.font = "11px Inter, system-ui, sans-serif";
    const { colorScheme } = getComputedStyle(canvas);
    if (colorScheme !== this.#scheme) this.#inks.clear();
    this.#scheme = colorScheme;
  }

  use(ink: Ink, alpha = 1): CanvasRenderingContext2D {
    this.context.fillStyle = this.context.strokeStyle = this.#colour(ink);
    this.context.globalAlpha = alpha;
    return this.context;
  }

  sees([x, y]: Pixel): boolean {
    return x > -20 && y > -20 && x < this.width + 20 && y < this.height + 20;
  }

  lines(
    ink: Ink,
    width: number,
    lines: Pixel[][],
    { alpha = 1, dash = [] as number[] } = {},
  ): void {
    const context = this.use(ink, alpha);
    context.lineWidth = width;
    context.setLineDash(dash);
    context.beginPath();
    for (const line of lines) {
      line.forEach(([x, y], index) => (index ? context.lineTo(x, y) : context.moveTo(x, y)));
    }
    context.stroke();
    context.setLineDash([]);
  }

  dot(ink: Ink, [x, y]: Pixel, radius: number, alpha = 1): void {
    const context = this.use(ink, alpha);
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
  }

  text(ink: Ink, text: string, [x, y]: Pixel, align: CanvasTextAlign = "left"): void {
    const context = this.use("paper");
    context.textAlign = align;
    context.textBaseline = "middle";
    context.lineWidth = 4;
    context.strokeText(text, x, y);
    this.use(ink).fillText(text, x, y);
  }

  /** A canvas cannot read `light-dark()`, so its element resolves the colour for it. */
  #colour(ink: Ink): string {
    const known = this.#inks.get(ink);
    if (known) return known;
    this.context.canvas.style.color = `var(--${ink})`;
    const { color } = getComputedStyle(this.context.canvas);
    this.#inks.set(ink, color);
    return color;
  }
}

/** The first of 1, 2, 5, 10, 20… that is at least `least`. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((step) => step * power >= least) ?? 10);
}

export const brief = (value: number, digits = 4): string => String(+value.toPrecision(digits));
