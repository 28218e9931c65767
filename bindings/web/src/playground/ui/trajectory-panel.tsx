import { withTrajectory, type TrajectoryDesign } from "../model/design.js";
import type { Editor } from "../model/editor.js";
import {
  binder,
  Choice,
  IconButton,
  NumberBox,
  Section,
  Slider,
  Switch,
  type Field,
} from "./controls.js";

const KINDS = {
  linear: "Linear",
  sine: "Sine",
  polynomial: "Polynomial",
  spline: "Spline",
  randomSpline: "Random",
};

interface ListProps extends Field<number[]> {
  name(index: number): string;
  reach: number;
}

function NumberList({ label, value: values, onChange, name, reach }: ListProps) {
  return (
    <>
      {values.map((value, index) => (
        <Slider
          key={index}
          label={name(index)}
          value={value}
          range={[-reach, reach, reach / 500]}
          onChange={(changed, sliding) => onChange(values.with(index, changed), sliding)}
        >
          <IconButton
            icon="cross"
            label={`Remove ${name(index)}`}
            onClick={() => onChange(values.toSpliced(index, 1))}
          />
        </Slider>
      ))}
      <button type="button" onClick={() => onChange([...values, 0])}>
        Add {label}
      </button>
    </>
  );
}

export function TrajectoryPanel({ editor }: { editor: Editor }) {
  const design = editor.design.trajectory;
  const change = (patch: Partial<TrajectoryDesign>, gesture?: string) =>
    editor.change(withTrajectory(editor.design, patch), gesture);
  const field = binder(design, change);
  const amplitude = <Slider {...field("amplitude", "Amplitude")} range={[0, 50, 0.1]} />;
  const parameters = {
    linear: <p class="note">A straight line has none. Drag its ends.</p>,
    sine: (
      <>
        <Slider {...field("waves", "Waves")} range={[0, 12, 0.05]} />
        {amplitude}
        <Slider {...field("arch", "Arch")} range={[-50, 50, 0.1]} />
        <Switch {...field("enveloped", "Fade in and out")} />
      </>
    ),
    polynomial: (
      <NumberList
        {...field("coefficients", "coefficient")}
        name={(index) => `a${index + 2}`}
        reach={500}
      />
    ),
    spline: (
      <NumberList
        {...field("offsets", "offset")}
        name={(index) => `Offset ${index + 1}`}
        reach={50}
      />
    ),
    randomSpline: (
      <>
        <Slider {...field("seed", "Seed")} range={[0, 200, 1]} />
        <Slider {...field("count", "Offsets")} range={[1, 32, 1]} />
        {amplitude}
        <p class="note">Drag an offset to keep this shape as a spline.</p>
      </>
    ),
  };
  const end = (key: "from" | "to", name: string) => (
    <div class="row">
      <span>{name}</span>
      {(["x", "y"] as const).map((axis) => (
        <label class="axis" key={axis}>
          {axis}
          <NumberBox
            label={`${name} ${axis}`}
            value={design[key][axis]}
            onChange={(value) => change({ [key]: { ...design[key], [axis]: value } })}
          />
        </label>
      ))}
    </div>
  );
  return (
    <>
      <Section title="Trajectory">
        <Choice {...field("kind", "Kind of trajectory")} options={KINDS} />
      </Section>
      <Section title="Parameters">{parameters[design.kind]}</Section>
      <Section title="Ends">
        {end("from", "Start")}
        {end("to", "End")}
      </Section>
    </>
  );
}
