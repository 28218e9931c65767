import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { isExtensible } from "../model/grips.js";
import { listenToKeys, listenToPointers } from "../view/input.js";
import type { Stage } from "../view/stage.js";
import { Choice, IconButton } from "./controls.js";
import { CodeDialog, HelpDialog, OpenDialog } from "./dialogs.js";
import { Figures } from "./figures.js";
import { PathPanel } from "./path-panel.js";
import { TrajectoryPanel } from "./trajectory-panel.js";
import { copyLink, download } from "./transfer.js";

const DIALOGS = { code: CodeDialog, open: OpenDialog, help: HelpDialog };
const RACERS = { t: "Equal t", distance: "Equal distance", profile: "Grip-limited" };
const NOTICE_MS = 8000;

function switchTheme(): void {
  const root = document.documentElement;
  root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
}

export function App({ stage }: { stage: Stage }) {
  const { editor } = stage;
  const { design, scene, notice } = editor;
  const [, setRevision] = useState(0);
  const [dialog, setDialog] = useState<keyof typeof DIALOGS>();
  const canvas = useRef<HTMLCanvasElement>(null);
  const plot = useRef<HTMLCanvasElement>(null);
  const redraw = () => setRevision((revision) => revision + 1);
  const togglePlay = () => {
    stage.playing = !stage.playing;
    redraw();
  };

  useLayoutEffect(() => {
    if (!canvas.current || !plot.current) return;
    editor.listen(redraw);
    listenToPointers(stage, canvas.current);
    listenToKeys(stage, canvas.current, togglePlay);
    stage.run(canvas.current, plot.current);
  }, []);
  useEffect(() => {
    if (!notice || notice.failed) return undefined;
    const timer = setTimeout(() => editor.tell(undefined), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice]);

  const Dialog = dialog && DIALOGS[dialog];
  return (
    <div class="app">
      <header>
        <h1>
          <img src="icon.svg" alt="" />
          arcway <span>playground</span>
        </h1>
        <Choice
          label="View"
          value={design.view}
          options={{ trajectory: "Trajectory", path: "Path" }}
          onChange={(view) => editor.change({ ...design, view })}
        />
        <div class="history">
          <IconButton
            icon="undo"
            label="Undo"
            disabled={!editor.canUndo}
            onClick={() => editor.undo()}
          />
          <IconButton
            icon="redo"
            label="Redo"
            disabled={!editor.canRedo}
            onClick={() => editor.redo()}
          />
        </div>
        <div class="actions">
          <button onClick={() => setDialog("open")}>Open…</button>
          <button onClick={() => copyLink(editor)}>Copy link</button>
          <button
            onClick={() => download(editor)}
            title="The baked path, which every binding loads"
          >
            Download
          </button>
          <button class="primary" onClick={() => setDialog("code")}>
            Copy as C
          </button>
        </div>
      </header>

      <main>
        <div class="stage">
          <canvas
            ref={canvas}
            tabIndex={0}
            role="application"
            aria-label="Curve editor. N and P select a point, arrows move it, Enter adds one and Delete removes it."
          />
          <div class="tools">
            <IconButton
              icon={stage.playing ? "pause" : "play"}
              label={stage.playing ? "Pause" : "Play"}
              onClick={togglePlay}
            />
            <IconButton icon="fit" label="Fit to the view" onClick={() => editor.reframe()} />
            <hr />
            <IconButton
              icon="plus"
              label="Add a point"
              disabled={!isExtensible(scene)}
              onClick={() => stage.add()}
            />
            <IconButton
              icon="bin"
              label="Delete the point"
              disabled={!stage.canRemove}
              onClick={() => stage.remove()}
            />
          </div>
          <div class="tools right">
            <IconButton icon="theme" label="Light or dark" onClick={switchTheme} />
            <IconButton icon="help" label="Controls" onClick={() => setDialog("help")} />
          </div>
          <p class="hint">
            Drag a point to move it.{isExtensible(scene) && " Double-click to add or delete one."}
          </p>
          <div class="notices" role="status">
            {notice && (
              <div class={notice.failed ? "notice failed" : "notice"}>
                <p>{notice.text}</p>
                <IconButton icon="cross" label="Dismiss" onClick={() => editor.tell(undefined)} />
              </div>
            )}
          </div>
        </div>
        <div class="plot">
          <div class="legend">
            <h2>Speed</h2>
            {scene.racers.map((racer) => (
              <span key={racer} class={racer}>
                {RACERS[racer]}
                {racer === "profile" && `, ${scene.duration.toFixed(2)} s`}
              </span>
            ))}
          </div>
          <canvas ref={plot} role="img" aria-label="Each mover's speed over time" />
        </div>
        <Figures stage={stage} />
      </main>

      <aside onChange={() => editor.settle()}>
        {design.view === "path" ? <PathPanel stage={stage} /> : <TrajectoryPanel editor={editor} />}
      </aside>
      {Dialog && <Dialog editor={editor} onClose={() => setDialog(undefined)} />}
    </div>
  );
}
