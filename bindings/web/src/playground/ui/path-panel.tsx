import { withPath } from "../model/design.js";
import { withKind } from "../model/grips.js";
import type { Stage } from "../view/stage.js";
import { binder, Choice, IconButton, NumberBox, Section, Slider, Switch } from "./controls.js";

const KINDS = {
  catmullRom: "Catmull-Rom",
  spline: "Spline",
  bezier: "Bézier",
  hermite: "Hermite",
  bSpline: "B-spline",
  polyline: "Polyline",
  roundedPolyline: "Rounded",
  arc: "Arc",
};
const TABLES = { default: "Default", tolerance: "Tolerance", chords: "Chords" };
const PLANES = { xy: "XY, with Z up", xz: "XZ, with Y up" };

function Selection({ stage }: { stage: Stage }) {
  const { editor } = stage;
  const grip = editor.selected;
  return (
    <>
      <div class="row stepper">
        <output aria-label="Selection">
          {grip?.name ?? `${editor.grips.filter(({ anchor }) => !anchor).length} points`}
        </output>
        <IconButton icon="previous" label="Previous point" onClick={() => stage.selectNext(-1)} />
        <IconButton icon="next" label="Next point" onClick={() => stage.selectNext(1)} />
      </div>
      {grip && (
        <div class="row">
          {(["x", "y", "z"] as const).map((axis) => (
            <label class="axis" key={axis}>
              {axis}
              <NumberBox
                label={`Point ${axis}`}
                value={grip.at[axis]}
                onChange={(value) =>
                  editor.change(grip.moved({ ...grip.at, [axis]: value }, 12, true))
                }
              />
            </label>
          ))}
        </div>
      )}
    </>
  );
}

export function PathPanel({ stage }: { stage: Stage }) {
  const { editor } = stage;
  const design = editor.design.path;
  const { kind, table } = design;
  const field = binder(design, (patch, gesture) =>
    editor.change(withPath(editor.design, patch), gesture),
  );
  const changeKind = (next: typeof kind) => {
    if (editor.change(withKind(editor.design, next)) && [kind, next].includes("arc"))
      editor.reframe();
  };
  return (
    <>
      <Section title="Curve">
        <Choice label="Kind of curve" value={kind} options={KINDS} onChange={changeKind} />
        {(kind === "catmullRom" || kind === "spline") && (
          <Slider {...field("alpha", "Alpha")} range={[0, 1, 0.01]} />
        )}
        {kind === "roundedPolyline" && (
          <Slider {...field("radius", "Radius")} range={[0, 60, 0.5]} />
        )}
        {kind === "arc" && !design.closed && (
          <Slider {...field("degrees", "Degrees")} range={[-360, 360, 1]} />
        )}
        <Switch {...field("closed", "Closed")} />
        <Selection stage={stage} />
      </Section>
      <Section title="Table">
        <Choice {...field("table", "Kind of table")} options={TABLES} />
        {table === "default" && (
          <p class="note">Each segment is fitted to a millionth of its length.</p>
        )}
        {table === "tolerance" && (
          <Slider {...field("tolerance", "Tolerance")} range={[-8, 0, 0.1]} log />
        )}
        {table === "chords" && <Slider {...field("chords", "Chords")} range={[1, 128, 1]} />}
        <Switch {...field("showCells", "Cell boundaries")} />
      </Section>
      <Section title="Show">
        <Switch {...field("showFrames", "Frames")} />
        <Switch {...field("showLanes", "Lanes")} />
        {design.showLanes && <Slider {...field("laneOffset", "Offset")} range={[0.1, 20, 0.1]} />}
        <Switch {...field("showClosest", "Closest point to the pointer")} />
        <Switch {...field("showMarkers", "Markers")} />
        {design.showMarkers && <Slider {...field("markers", "Count")} range={[1, 32, 1]} />}
        <Switch {...field("showProfile", "Grip-limited speed profile")} />
        {design.showProfile && (
          <>
            <Slider {...field("grip", "Grip")} range={[1, 100, 0.5]} />
            <Slider {...field("topSpeed", "Top speed")} range={[1, 150, 1]} />
            <Slider {...field("acceleration", "Acceleration")} range={[1, 100, 0.5]} />
          </>
        )}
        <Slider {...field("movers", "Crowd")} range={[0, 10_000, 50]} />
      </Section>
      <Section title="Plane">
        <Choice {...field("plane", "Plane in view")} options={PLANES} />
      </Section>
    </>
  );
}
