import { useEffect, useState } from "preact/hooks";
import { brief } from "../view/pen.js";
import type { Stage } from "../view/stage.js";

const count = (value: number) => value.toLocaleString("en");
const time = (ms: number) => (ms < 1 ? `${brief(ms * 1000, 2)} µs` : `${brief(ms, 2)} ms`);

/** What the bake achieved, and what it costs. */
export function Figures({ stage }: { stage: Stage }) {
  const { scene } = stage.editor;
  const [bake, setBake] = useState<number>();
  const [frame, setFrame] = useState<number>();
  // An edit only rebakes what it touches, so a whole bake is timed once the edits pause.
  useEffect(() => {
    const timer = setTimeout(() => scene === stage.editor.scene && setBake(scene.timeBake()), 120);
    return () => clearTimeout(timer);
  }, [scene]);
  useEffect(() => {
    const { frameTimes } = stage;
    const mean = () => frameTimes.reduce((sum, ms) => sum + ms / frameTimes.length, 0);
    const timer = setInterval(() => setFrame(mean()), 500);
    return () => clearInterval(timer);
  }, []);

  const { cells, maxError, bytes } = scene.report;
  const figures = {
    Length: brief(scene.path.length, 7),
    Cells: count(cells),
    "Error bound": maxError.toExponential(1),
    Bytes: count(bytes),
    "Bake time": bake === undefined ? "…" : time(bake),
    "Library per frame": frame === undefined ? "…" : time(frame),
  };
  return (
    <dl class="figures">
      {Object.entries(figures).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd data-figure={name}>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
