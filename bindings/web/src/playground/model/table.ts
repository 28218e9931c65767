// Reads a table of points, as a spreadsheet saves it or a person types it.
import type { Vec3 } from "arcway";
import Papa from "papaparse";
import { MAX_POINTS } from "./design.js";

export interface PointTable {
  points: Vec3[];
  /** Which columns were read, to tell the user. */
  columns: string;
}

interface Row {
  line: number;
  cells: string[];
  /** It began with `#`, as a comment does and some headers do. */
  comment: boolean;
}

/** The comma comes late, since it may be a decimal mark in a table with another delimiter. */
const DELIMITERS = ["\t", ";", "|", ",", " "];
const PREAMBLE_LINES = 200;
const MAX_LINES = 10 * MAX_POINTS;
const NO_POINTS = "no line has two numbers, for x and y";
const NUMBER = /^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?$/i;
/** Neither a sum under the table nor the fence round pasted code is a point. */
const FOOTER = /^(```|(grand |sub)?total\b|sum$|mean$|average$)/i;
const THOUSANDS = /^[-+]?[1-9]\d{0,2},\d{3}$/;

const isNumber = (cell: string) => NUMBER.test(cell);
const isData = ({ cells }: Row) => cells.filter(isNumber).length >= 2;
const quoted = (cell: string) => `“${cell.length > 40 ? `${cell.slice(0, 40)}…` : cell}”`;

function split(text: string, delimiter: string, preview = 0): Row[] {
  return Papa.parse<string[]>(text, { delimiter, preview })
    .data.map((raw, index) => {
      const cells = raw.map((cell) => cell.normalize("NFKC").replace("−", "-").trim());
      // A spreadsheet's errors, such as #N/A, are faults to report.
      const comment = /^#(?![A-Z][A-Z/0]+[!?]?$)/.test(cells[0]);
      if (comment) cells[0] = cells[0].replace(/^#+\s*/, "");
      return { line: index + 1, cells: delimiter === " " ? cells.filter(Boolean) : cells, comment };
    })
    .filter(({ cells }) => cells.some(Boolean));
}

/** The columns whose names have x, y and z as a word: `x`, `x_m`, `posX`, `X (m)`. */
function namedAxes({ cells }: Row): number[] | undefined {
  const names = cells.map((cell) => cell.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase());
  const axes = ["x", "y", "z"].map((axis) => {
    const exact = names.indexOf(axis);
    return exact >= 0 ? exact : names.findIndex((name) => name.split(/[^a-z]+/).includes(axis));
  });
  const found = axes.filter((column) => column >= 0);
  return axes[0] >= 0 && found.length >= 2 && new Set(found).size === found.length
    ? axes
    : undefined;
}

function unnamedAxes(first: Row, above?: Row): number[] {
  const numeric = first.cells.flatMap((cell, column) => (isNumber(cell) ? [column] : []));
  if (numeric.length > 2 && above && numeric.every((column) => above.cells[column])) {
    throw new Error(`line ${above.line}: name the columns to read x and y, and z if there is one`);
  }
  return [numeric[0], numeric[1], numeric.length === 3 ? numeric[2] : -1];
}

/** A comma is a decimal mark unless the table gives reason to think that it groups thousands. */
function checkCommas(rows: Row[], columns: number[], delimiter: string): void {
  const cells = rows.flatMap((row) => columns.map((at) => ({ ...row, cell: row.cells[at] })));
  const commas = cells.filter(({ cell }) => cell.includes(","));
  if (!commas.length) return;
  const mixed = cells.some(({ cell }) => cell.includes("."));
  if (mixed || (delimiter !== ";" && commas.every(({ cell }) => THOUSANDS.test(cell)))) {
    throw new Error(
      `line ${commas[0].line}: the comma in ${quoted(commas[0].cell)} could mark decimals or ` +
        "thousands. Write every number with a decimal point and no separators",
    );
  }
}

/** The rows that hold points, and which of their columns are x, y and z. */
function findPoints(all: Row[]): { header?: Row; axes: number[]; rows: Row[] } {
  const header = all.slice(0, PREAMBLE_LINES).find(namedAxes);
  const below = all.filter(
    (row) =>
      row.line > (header?.line ?? 0) && !row.comment && row.cells.join() !== header?.cells.join(),
  );
  const first = below.find(isData);
  if (!first) throw new Error(NO_POINTS);
  const axes = (header && namedAxes(header)) ?? unnamedAxes(first, all[all.indexOf(first) - 1]);
  // A row with any number where a coordinate belongs is a point, so a typo is never skipped.
  const start = below.findIndex(({ cells }) => axes.some((at) => isNumber(cells[at] ?? "")));
  if (start < 0) throw new Error(`line ${header?.line}: there are no numbers under x and y`);
  const end = below.findLastIndex(({ cells }) => !cells.some((cell) => FOOTER.test(cell)));
  return { header, axes, rows: below.slice(start, end + 1) };
}

function checkRow({ line, cells }: Row, axes: number[], width: number): void {
  if (cells.slice(width).some(isNumber)) {
    throw new Error(`line ${line} has ${cells.length} columns, but the table has ${width}`);
  }
  axes.forEach((column, axis) => {
    if (column < 0 || isNumber(cells[column] ?? "")) return;
    const fault = cells[column] ? `${quoted(cells[column])}, not a number like -1234.5` : "missing";
    throw new Error(`line ${line}: ${"xyz"[axis]} is ${fault}`);
  });
}

export function readTable(text: string): PointTable {
  if (text.includes("\0")) throw new Error("it is not UTF-8 text. Save the table as CSV (UTF-8)");
  const lines = text.replace(/\r\n?/g, "\n");
  if (lines.split("\n", MAX_LINES).length === MAX_LINES)
    throw new Error(
      `it has ${MAX_LINES} lines or more, and at most ${MAX_POINTS} points are allowed`,
    );
  const delimiter = DELIMITERS.find((each) =>
    split(lines, each, PREAMBLE_LINES).some((row) => !row.comment && isData(row)),
  );
  if (!delimiter) throw new Error(NO_POINTS);

  const { header, axes, rows } = findPoints(split(lines, delimiter));
  if (rows.length > MAX_POINTS) throw new Error(`it has more than ${MAX_POINTS} points`);
  for (const row of rows) checkRow(row, axes, (header ?? rows[0]).cells.length);
  if (rows.length < 2) throw new Error("it has one point, and a path needs at least 2");
  const columns = axes.filter((column) => column >= 0);
  checkCommas(rows, columns, delimiter);

  const points = rows.map(({ cells }) => {
    const [x, y, z] = axes.map((at) => (at < 0 ? 0 : Number(cells[at].replace(",", ".")) + 0));
    return { x, y, z };
  });
  const names = columns.map((at) => (header ? quoted(header.cells[at]) : at + 1));
  return { points, columns: names.join(", ") };
}
