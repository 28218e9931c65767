// Mouse, touch and keyboard on the stage.
import type { Vec3 } from "arcway";
import { add } from "../model/vectors.js";
import type { Pixel } from "./camera.js";
import type { Stage } from "./stage.js";

const REACH = { mouse: 12, touch: 24 };
/** A press that wanders less than this many pixels is a click. */
const SLOP = 3;
const ARROWS: Record<string, Pixel | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

const between = (from: Pixel, to: Pixel): Pixel => [to[0] - from[0], to[1] - from[1]];

export function listenToPointers(stage: Stage, canvas: HTMLCanvasElement): void {
  const { editor, camera } = stage;
  const pressed = new Map<number, Pixel>();
  let press: { pixel: Pixel; grabbed?: Vec3; moved: boolean } | undefined;
  const pixelOf = (event: MouseEvent): Pixel => {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button > 1) return;
    const pixel = (stage.pointer = pixelOf(event));
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pixel);
    const reach = event.pointerType === "touch" ? REACH.touch : REACH.mouse;
    const grip =
      pressed.size === 1 && event.button === 0 ? stage.gripNear(pixel, reach) : undefined;
    press = { pixel, grabbed: grip?.at, moved: pressed.size > 1 };
    editor.settle();
    if (grip) editor.select(grip.name);
  });

  canvas.addEventListener("pointermove", (event) => {
    const pixel = (stage.pointer = pixelOf(event));
    const last = pressed.get(event.pointerId);
    if (!last || !press) {
      stage.hovered = stage.gripNear(pixel, REACH.mouse)?.name;
      canvas.style.cursor = stage.hovered ? "grab" : "";
      return;
    }
    const dragged = between(press.pixel, pixel);
    press.moved ||= Math.hypot(...dragged) > SLOP;
    if (!press.moved) return;
    pressed.set(event.pointerId, pixel);
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      camera.zoom(
        Math.hypot(...between(other, pixel)) / (Math.hypot(...between(other, last)) || 1),
        other,
      );
    } else if (press.grabbed && editor.selected) {
      const to = add(press.grabbed, camera.step(dragged));
      editor.change(editor.selected.moved(to, camera.decimals, event.altKey), "drag");
    } else {
      camera.pan(between(last, pixel));
    }
  });

  for (const type of ["pointerup", "pointercancel"] as const) {
    canvas.addEventListener(type, (event) => {
      if (!pressed.delete(event.pointerId)) return;
      if (press && !press.moved && !press.grabbed) editor.select(undefined);
      editor.settle();
    });
  }
  canvas.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") stage.pointer = stage.hovered = undefined;
  });
  canvas.addEventListener("dblclick", (event) => {
    if (press?.grabbed) stage.remove();
    else stage.add(pixelOf(event));
  });
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      camera.zoom(Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.0015)), pixelOf(event));
    },
    { passive: false },
  );
}

export function listenToKeys(
  stage: Stage,
  canvas: HTMLCanvasElement,
  togglePlay: () => void,
): void {
  const { editor, camera } = stage;
  const actions: Record<string, (() => void) | undefined> = {
    n: () => stage.selectNext(1),
    p: () => stage.selectNext(-1),
    Enter: () => stage.add(),
    Delete: () => stage.remove(),
    Backspace: () => stage.remove(),
    Escape: () => editor.select(undefined),
    f: () => editor.reframe(),
    "+": () => camera.zoom(1.25),
    "=": () => camera.zoom(1.25),
    "-": () => camera.zoom(0.8),
    " ": togglePlay,
  };
  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey) return;
    const arrow = ARROWS[event.key];
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const grip = editor.selected;
    if (arrow && grip) {
      const to = add(grip.at, camera.step(arrow), event.shiftKey ? 20 : 2);
      editor.change(grip.moved(to, camera.decimals, event.altKey), `nudge ${grip.name}`);
    } else if (arrow) camera.pan([-30 * arrow[0], -30 * arrow[1]]);
    else if (action) action();
    else return;
    event.preventDefault();
  });
}
