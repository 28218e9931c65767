// The wasm instance, its memory, and the conversions that every call shares.
import type { Exports } from "./exports.js";

export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

/** A point or a direction. For 2D, leave out z. */
export type Point = { x: number; y: number; z?: number };

interface Instance extends Exports {
  memory: WebAssembly.Memory;
  wasm_allocate(size: number): number;
  wasm_free(block: number, size: number): void;
}

/** A failed call. The message names the argument and the cause. */
export class ArcwayError extends Error {
  override name = "ArcwayError";
  /** One of the header's `ARCWAY_STATUS_*`. */
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

const INVALID_ARGUMENT = 2;
const OUT_OF_MEMORY = 11;

export let c = new Proxy({} as Instance, {
  get() {
    throw new Error("arcway: await init() before any other call");
  },
});

/** Fixed places for a call's small arguments and results, of 128 bytes each. */
export let A = 0;
export let B = 0;
export let OUT = 0;

let loading: Promise<void> | undefined;

/** Loads the library, once: from `arcway.wasm` beside this module, or from the bytes given. */
export function init(wasm?: BufferSource): Promise<void> {
  loading ??= load(wasm).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

async function load(wasm?: BufferSource): Promise<void> {
  const { instance } = await (wasm
    ? WebAssembly.instantiate(wasm)
    : WebAssembly.instantiateStreaming(fetch(new URL("arcway.wasm", import.meta.url))));
  c = instance.exports as unknown as Instance;
  A = c.wasm_allocate(3 * 128);
  B = A + 128;
  OUT = B + 128;
}

export function version(): string {
  return text(c.arcway_version_string());
}

// A view of the memory becomes empty when the memory grows.
let doubleView = new Float64Array(0);
let wordView = new Uint32Array(0);

export function doubles(): Float64Array {
  return doubleView.length ? doubleView : (doubleView = new Float64Array(c.memory.buffer));
}

export function words(): Uint32Array {
  return wordView.length ? wordView : (wordView = new Uint32Array(c.memory.buffer));
}

export const double = (at: number): number => doubles()[at >>> 3];
export const word = (at: number): number => words()[at >>> 2];

export function vector(at: number): Vec3 {
  const memory = doubles();
  const index = at >>> 3;
  return { x: memory[index], y: memory[index + 1], z: memory[index + 2] };
}

export function putVector(at: number, { x, y, z = 0 }: Point): number {
  const memory = doubles();
  const index = at >>> 3;
  memory[index] = x;
  memory[index + 1] = y;
  memory[index + 2] = z;
  return at;
}

export const putDoubles = (at: number, values: ArrayLike<number>): void =>
  doubles().set(values, at >>> 3);
export const putWords = (at: number, values: number[]): void => words().set(values, at >>> 2);

function text(at: number): string {
  const bytes = new Uint8Array(c.memory.buffer, at >>> 0);
  return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
}

export function check(status: number): void {
  if (status) throw new ArcwayError(status, text(c.arcway_last_error()));
}

export function refuse(message: string): never {
  throw new ArcwayError(INVALID_ARGUMENT, message);
}

/** The C value of an enum, whose names are listed in the header's order. */
export function code<Name>(argument: string, names: readonly Name[], name: Name): number {
  const index = names.indexOf(name);
  return index >= 0 ? index : refuse(`${argument}: "${name}" is not one of ${names.join(", ")}`);
}

/** wasm would silently wrap any other number. */
export function whole(argument: string, value: number): number {
  return value >>> 0 === value ? value : refuse(`${argument}: ${value} is not a count`);
}

/** Room in wasm memory for one array argument. It grows, and is reused by the next call. */
class Scratch {
  at = 0;
  #size = 0;

  reserve(size: number): number {
    if (size > this.#size) {
      const block = size < 2 ** 31 ? c.wasm_allocate(size) >>> 0 : 0;
      if (!block) throw new ArcwayError(OUT_OF_MEMORY, `no memory for ${size} bytes`);
      if (this.at) c.wasm_free(this.at, this.#size);
      this.at = block;
      this.#size = size;
    }
    return this.at;
  }

  putDoubles(values: ArrayLike<number>): number {
    putDoubles(this.reserve(values.length * 8), values);
    return this.at;
  }

  putPoints(points: readonly Point[]): number {
    const at = this.reserve(points.length * 24);
    for (let index = 0; index < points.length; index++) putVector(at + index * 24, points[index]);
    return at;
  }

  // These views last only until the next call.
  bytes = (count: number) => new Uint8Array(c.memory.buffer, this.at, count);
  floats = (count: number) => new Float32Array(c.memory.buffer, this.at, count);
  doubles = (count: number) => new Float64Array(c.memory.buffer, this.at, count);
}

export const inputs = [new Scratch(), new Scratch(), new Scratch()] as const;
export const output = new Scratch();

let listCapacity = 1 << 16;

/** Runs a call that fills a list, again if the list was too short. Gives how many it wrote. */
export function list(
  itemSize: number,
  fill: (out: number, capacity: number, total: number) => number,
): number {
  for (;;) {
    const capacity = Math.floor(listCapacity / itemSize);
    check(fill(output.reserve(listCapacity), capacity, OUT));
    const total = word(OUT);
    if (total <= capacity) return total;
    output.reserve(2 * total * itemSize);
    listCapacity = 2 * total * itemSize;
  }
}

/** A batch's result: `out` if the caller has an array to reuse, or else a new one. */
export function floatsOut(count: number, out: Float32Array = new Float32Array(count)) {
  if (out.length < count) refuse(`out: holds ${out.length} numbers, but ${count} are needed`);
  return out;
}

const abandoned = new FinalizationRegistry((release: () => void) => release());

/** Something that the library owns. The garbage collector frees it, or `release` does at once. */
export abstract class Handle {
  /** Its address in wasm memory, or 0 once it is released. */
  pointer: number;
  readonly #release: () => void;

  /** Takes the handle that a call left at `OUT`, or throws the call's error. */
  protected constructor(status: number, release: (pointer: number) => void) {
    check(status);
    this.pointer = word(OUT) | 0;
    this.#release = release.bind(null, this.pointer);
    abandoned.register(this, this.#release, this);
  }

  /** Releasing twice does nothing, and any other call then throws. */
  release(): void {
    if (abandoned.unregister(this)) this.#release();
    this.pointer = 0;
  }
}
