import type { ComponentChildren } from "preact";

const ICONS = {
  undo: "M6 3 2.5 6.5 6 10M3 6.5h6.5a3.5 3.5 0 0 1 0 7H7",
  redo: "m10 3 3.5 3.5L10 10m3-3.5H6.5a3.5 3.5 0 0 0 0 7H9",
  plus: "M8 3v10M3 8h10",
  bin: "M3 4.5h10M6.5 4V2.5h3V4M4.5 4.5l.5 9h6l.5-9",
  cross: "m4.5 4.5 7 7m0-7-7 7",
  fit: "M2.5 6V2.5H6m4 0h3.5V6m0 4v3.5H10m-4 0H2.5V10",
  play: "M5 3v10l8-5z",
  pause: "M5.5 3.5v9m5-9v9",
  previous: "M10 3.5 5.5 8l4.5 4.5",
  next: "M6 3.5 10.5 8 6 12.5",
  theme: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2v12m2-11.5v11M12 4v8",
  help: "M5.5 5.5a2.5 2.5 0 1 1 3.6 2.2C8.4 8.1 8 8.6 8 9.7M8 12.8v.1",
};

interface IconButtonProps {
  icon: keyof typeof ICONS;
  label: string;
  disabled?: boolean;
  onClick(): void;
}

export function IconButton({ icon, label, ...button }: IconButtonProps) {
  return (
    <button type="button" class="icon" aria-label={label} title={label} {...button}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={ICONS[icon]} />
      </svg>
    </button>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export interface Field<Value> {
  label: string;
  value: Value;
  /** `sliding` is true while more of the same gesture may follow. */
  onChange(value: Value, sliding?: boolean): void;
}

export function NumberBox({ label, value, onChange }: Field<number>) {
  const shown = String(+value.toPrecision(12));
  return (
    <input
      class="number"
      type="number"
      step="any"
      aria-label={label}
      // Uncontrolled while it has the focus, so that a redraw cannot undo half-typed text.
      ref={(input) => {
        if (input && (input.dataset.shown !== shown || input !== document.activeElement)) {
          input.value = input.dataset.shown = shown;
        }
      }}
      onChange={({ currentTarget: input }) => {
        const typed = input.valueAsNumber;
        input.value = shown;
        onChange(typed);
      }}
    />
  );
}

interface SliderProps extends Field<number> {
  /** The slider's reach. The number box takes values beyond it. */
  range: [low: number, high: number, step: number];
  /** The range is of powers of ten. */
  log?: boolean;
  children?: ComponentChildren;
}

export function Slider({ range: [min, max, step], log, children, ...field }: SliderProps) {
  const slide = (input: HTMLInputElement) =>
    field.onChange(log ? +(10 ** input.valueAsNumber).toPrecision(2) : input.valueAsNumber, true);
  return (
    <div class="row">
      <span>{field.label}</span>
      <input
        type="range"
        aria-label={`${field.label} slider`}
        aria-valuetext={String(field.value)}
        {...{ min, max, step }}
        value={log ? Math.log10(field.value) : field.value}
        onInput={(event) => slide(event.currentTarget)}
      />
      <NumberBox {...field} />
      {children}
    </div>
  );
}

export function Switch({ label, value, onChange }: Field<boolean>) {
  return (
    <label class="switch">
      {label}
      <input
        type="checkbox"
        role="switch"
        checked={value}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
    </label>
  );
}

export function Choice<Value extends string>(
  props: Field<Value> & { options: Record<Value, string> },
) {
  const { label, value, options, onChange } = props;
  return (
    <div
      class="choice"
      role="radiogroup"
      aria-label={label}
      data-count={Object.keys(options).length}
    >
      {(Object.keys(options) as Value[]).map((option) => (
        <label key={option}>
          <input
            type="radio"
            name={label}
            checked={option === value}
            onChange={() => onChange(option)}
          />
          {options[option]}
        </label>
      ))}
    </div>
  );
}

/** Gives the props that tie a control to one field of `values`. */
export function binder<Values>(
  values: Values,
  change: (patch: Partial<Values>, gesture?: string) => void,
) {
  return <Key extends keyof Values>(key: Key, label: string): Field<Values[Key]> => ({
    label,
    value: values[key],
    onChange: (value, sliding) =>
      change({ [key]: value } as unknown as Partial<Values>, sliding ? label : undefined),
  });
}
