// The one place where the design changes. A change that fails leaves everything as it was.
import type { Path } from "arcway";
import { checked, type Design } from "./design.js";
import { gripsOf, type Edit, type Grip } from "./grips.js";
import { Scene } from "./scene.js";

const UNDO_STEPS = 200;
/** Lanes are made whole each time. If that takes longer than this, they wait for a drag to pause. */
const SLOW_LANES_MS = 2;
const PAUSE_MS = 200;

export interface Notice {
  text: string;
  failed: boolean;
}

export class Editor {
  scene: Scene;
  grips: Grip[];
  lanes: Path[] = [];
  notice?: Notice;
  /** Grows when the design is replaced rather than adjusted, so the view should fit it again. */
  framing = 0;
  /** Milliseconds spent in the library since the stage last read and cleared this. */
  libraryTime = 0;
  #selection?: string;
  #past: Design[] = [];
  #future: Design[] = [];
  #gesture?: string;
  #lanesAreSlow = false;
  #laneTimer?: number;
  readonly #listeners = new Set<() => void>();

  constructor(design: Design) {
    this.scene = new Scene(design);
    this.grips = gripsOf(this.scene);
  }

  get design(): Design {
    return this.scene.design;
  }

  get selected(): Grip | undefined {
    return this.grips.find((grip) => grip.name === this.#selection);
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  listen(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  timed<Result>(work: () => Result): Result {
    const start = performance.now();
    const result = work();
    this.libraryTime += performance.now() - start;
    return result;
  }

  select(name: string | undefined): void {
    this.#selection = name;
    this.#announce();
  }

  tell(text: string | undefined, failed = false): void {
    this.notice = text === undefined ? undefined : { text, failed };
    this.#announce();
  }

  fail(what: string, error: unknown): void {
    const cause = error instanceof Error ? error.message : String(error);
    this.tell(`${what}: ${cause.replace(/\.$/, "")}.`, true);
  }

  /** Changes that name the same `gesture` are one step of undo, until `settle`. */
  change(design: Design, gesture?: string): boolean {
    try {
      this.#commit(design, gesture);
      return true;
    } catch (error) {
      this.fail("That change was not made", error);
      return false;
    }
  }

  edit([design, selection]: Edit): void {
    if (this.change(design)) this.select(selection);
  }

  settle(): void {
    this.#gesture = undefined;
  }

  /** Takes a design from outside. Throws if it is not valid. */
  replace(design: Design): void {
    this.#commit(design);
    this.#selection = undefined;
    this.reframe();
  }

  /** Makes the present design the first that undo can reach. */
  forget(): void {
    this.#past = [];
  }

  reframe(): void {
    this.framing++;
    this.#announce();
  }

  undo(): void {
    this.#travel(this.#past, this.#future);
  }

  redo(): void {
    this.#travel(this.#future, this.#past);
  }

  #travel(from: Design[], to: Design[]): void {
    const design = from.pop();
    if (!design) return;
    to.push(this.design);
    this.settle();
    if (Math.abs(design.path.knots.length - this.design.path.knots.length) > 1) this.framing++;
    this.#show(design);
  }

  #commit(design: Design, gesture?: string): void {
    const old = this.design;
    // The copy that the check makes is dropped, so that undo steps share their points.
    checked(design);
    this.#show(design, gesture !== undefined);
    if (gesture === undefined || gesture !== this.#gesture) {
      this.#past = [...this.#past.slice(1 - UNDO_STEPS), old];
    }
    this.#gesture = gesture;
    this.#future = [];
  }

  #show(design: Design, dragging = false): void {
    const old = this.scene;
    this.scene = this.timed(() => new Scene(design, old));
    old.release();
    this.grips = gripsOf(this.scene);
    if (design.view !== old.design.view || this.scene.plane !== old.plane) {
      this.#selection = undefined;
      this.framing++;
    }
    if (this.notice?.failed) this.notice = undefined;
    clearTimeout(this.#laneTimer);
    if (dragging && this.#lanesAreSlow) {
      this.#laneTimer = window.setTimeout(() => this.#makeLanes(), PAUSE_MS);
    } else {
      this.#makeLanes();
    }
    this.#announce();
  }

  #makeLanes(): void {
    const { path, layers } = this.scene;
    const before = this.libraryTime;
    for (const lane of this.lanes) lane.release();
    this.lanes = [];
    for (const sideways of layers?.showLanes ? [-layers.laneOffset, layers.laneOffset] : []) {
      try {
        this.lanes.push(this.timed(() => path.offset({ sideways })));
      } catch (error) {
        this.fail("Could not make a lane", error);
      }
    }
    this.#lanesAreSlow = this.libraryTime - before > SLOW_LANES_MS;
  }

  #announce(): void {
    for (const listener of this.#listeners) listener();
  }
}
