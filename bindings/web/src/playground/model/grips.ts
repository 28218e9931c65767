// The things that can be dragged, and the edits that they make.
import type { Vec3 } from "arcway";
import { FIRST_DESIGN, withPath, withTrajectory } from "./design.js";
import type { Design, Knot, PathDesign } from "./design.js";
import { makeCurve, Scene } from "./scene.js";
import { add, dot, scaled, size, tidied, tidy, ZERO } from "./vectors.js";

export interface Grip {
  name: string;
  at: Vec3;
  /** A handle's knot. */
  anchor?: Vec3;
  /** Which knot or offset it belongs to. The ends of a trajectory have none. */
  index?: number;
  /** The design with it moved. `alone` lets a handle leave its partner behind. */
  moved(to: Vec3, decimals: number, alone?: boolean): Design;
}

/** A design, and the name of the grip to select in it. */
export type Edit = [Design, string?];

const hasHandles = (kind: PathDesign["kind"]) => kind === "bezier" || kind === "hermite";
const pointName = (index: number) => `Point ${index + 1}`;
const offsetName = (index: number) => `Offset ${index + 1}`;

/** What a stored handle is multiplied by to give where it is drawn. */
const reach = (kind: PathDesign["kind"], side: "before" | "after") =>
  kind === "bezier" ? 1 : side === "before" ? -1 / 3 : 1 / 3;

export const gripsOf = (scene: Scene): Grip[] =>
  scene.flight ? trajectoryGrips(scene.design, scene.flight) : pathGrips(scene.design);

function trajectoryGrips(
  design: Design,
  { trajectory, leg }: NonNullable<Scene["flight"]>,
): Grip[] {
  const end = (name: string, key: "from" | "to"): Grip => ({
    name,
    at: leg[key],
    moved: (to, decimals) => withTrajectory(design, { [key]: tidied(to, decimals) }),
  });
  const offsets = trajectory.kind === "spline" ? trajectory.parameters() : [];
  const middle = offsets.map((offset, index): Grip => {
    const at = trajectory.position(leg, (index + 1) / (offsets.length + 1));
    const moved: Grip["moved"] = (to, decimals) => {
      const value = tidy(offset + dot(add(to, at, -1), leg.offset), decimals);
      return withTrajectory(design, { kind: "spline", offsets: offsets.with(index, value) });
    };
    return { name: offsetName(index), at, index, moved };
  });
  return [end("Start", "from"), ...middle, end("End", "to")];
}

function pathGrips(design: Design): Grip[] {
  const { kind, knots, closed } = design.path;
  return (kind === "arc" ? knots.slice(0, 2) : knots).flatMap((knot, index) => {
    const changed = (change: Partial<Knot>) =>
      withPath(design, { knots: knots.with(index, { ...knot, ...change }) });
    const point: Grip = {
      name: kind === "arc" ? ["Centre", "Start"][index] : pointName(index),
      at: knot.at,
      index,
      moved: (to, decimals) => changed({ at: tidied(to, decimals) }),
    };
    const handle = (side: "before" | "after", other: typeof side): Grip => ({
      name: `${point.name}, handle ${side}`,
      at: add(knot.at, knot[side] ?? ZERO, reach(kind, side)),
      anchor: knot.at,
      index,
      moved(to, decimals, alone) {
        const arm = add(to, knot.at, -1);
        const change = { [side]: tidied(scaled(arm, 1 / reach(kind, side)), decimals) };
        if (!alone && size(arm) > 0) {
          const times = (size(knot[other] ?? ZERO) / size(arm)) * -Math.sign(reach(kind, other));
          change[other] = tidied(scaled(arm, times), decimals + 2);
        }
        return changed(change);
      },
    });
    if (!hasHandles(kind)) return point;
    return [
      point,
      ...(closed || index > 0 ? [handle("before", "after")] : []),
      ...(closed || index < knots.length - 1 ? [handle("after", "before")] : []),
    ];
  });
}

function knotWithTangent(kind: PathDesign["kind"], at: Vec3, tangent: Vec3): Knot {
  if (!hasHandles(kind)) return { at };
  const arm = (side: "before" | "after", sign: number) =>
    tidied(scaled(tangent, sign / 3 / reach(kind, side)), 6);
  return { at, before: arm("before", -1), after: arm("after", 1) };
}

/** The same points as another kind of curve. New handles start as a Catmull-Rom's tangents. */
export function withKind(design: Design, kind: PathDesign["kind"]): Design {
  const old = design.path;
  if (!hasHandles(kind)) {
    // Only cubics and lines have a table of chords.
    const round = kind === "arc" || kind === "roundedPolyline";
    const table = round && old.table === "chords" ? "tolerance" : old.table;
    return withPath(design, { kind, table, knots: old.knots.map(({ at }) => ({ at })) });
  }
  if (hasHandles(old.kind)) {
    const arm = (knot: Knot, side: "before" | "after") =>
      tidied(scaled(knot[side] ?? ZERO, reach(old.kind, side) / reach(kind, side)), 9);
    const knots = old.knots.map((knot) => ({
      at: knot.at,
      before: arm(knot, "before"),
      after: arm(knot, "after"),
    }));
    return withPath(design, { kind, knots });
  }
  const guide = makeCurve({ ...old, kind: "catmullRom", alpha: 0 });
  const knots = old.knots.map(({ at }, t) => knotWithTangent(kind, at, guide.derivative(t)));
  guide.release();
  return withPath(design, { kind, knots });
}

/** Whether points can be added and deleted. */
export const isExtensible = ({ flight, design }: Scene): boolean =>
  flight ? flight.trajectory.kind === "spline" : design.path.kind !== "arc";

/** Adds a point at `place`, or with none, half way from the selected point to the next. */
export function added(
  scene: Scene,
  selected: Grip | undefined,
  decimals: number,
  place?: Vec3,
): Edit {
  const { design, flight } = scene;
  if (flight) {
    const { trajectory, leg } = flight;
    const offsets = trajectory.parameters();
    const steps = offsets.length + 1;
    const index = place
      ? Math.min(
          Math.floor(scene.path.parameter(scene.path.closest(place).distance) * steps),
          steps - 1,
        )
      : (selected?.index ?? offsets.length - 1) + 1;
    const t = (index + 0.5) / steps;
    const onLine = add(leg.from, add(leg.to, leg.from, -1), t);
    const offset = dot(add(place ?? trajectory.position(leg, t), onLine, -1), leg.offset);
    const change = offsets.toSpliced(index, 0, tidy(offset, decimals));
    return [withTrajectory(design, { kind: "spline", offsets: change }), offsetName(index)];
  }

  const { kind, knots, closed } = design.path;
  const last = knots.length - 1;
  const stepAt = (t: number, at: Vec3): Edit => {
    const index = t <= 0 && !closed ? 0 : Math.floor(t) + 1;
    const knot = knotWithTangent(kind, tidied(at, decimals), scaled(guide.derivative(t), 0.5));
    return [withPath(design, { knots: knots.toSpliced(index, 0, knot) }), pointName(index)];
  };
  // These two kinds do not have knot i at t = i, so their control polygon stands in.
  const indirect = kind === "bSpline" || kind === "roundedPolyline";
  const guideScene = indirect
    ? new Scene(withPath(FIRST_DESIGN, { kind: "polyline", table: "default", knots, closed }))
    : undefined;
  const guide = guideScene?.curve ?? scene.curve;
  try {
    const { path } = guideScene ?? scene;
    if (place) return stepAt(path.parameter(path.closest(place).distance), place);
    const index = selected?.index ?? last;
    if (closed || index < last) return stepAt(index + 0.5, guide.position(index + 0.5));
    return stepAt(last, add(knots[last].at, guide.derivative(last), 0.5));
  } finally {
    guideScene?.release();
  }
}

export function removed({ design, flight }: Scene, index: number): Edit {
  if (flight) {
    const offsets = flight.trajectory.parameters().toSpliced(index, 1);
    return [
      withTrajectory(design, { kind: "spline", offsets }),
      offsetName(Math.max(index - 1, 0)),
    ];
  }
  const knots = design.path.knots.toSpliced(index, 1);
  return [withPath(design, { knots }), pointName(Math.max(index - 1, 0))];
}
