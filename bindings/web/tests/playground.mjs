// Drives the page as a user does. Any console message or outside request fails the test.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";

/** @typedef {import("../src/playground/model/design.js").Design} Design */
/** @typedef {{x: number, y: number}} Pixel */

/** @param {unknown} design */
export const fragmentOf = (design) =>
  `#v1=${gzipSync(JSON.stringify(design)).toString("base64url")}`;

export class Playground {
  /** @type {string[]} */
  complaints = [];

  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    this.stage = page.getByRole("application");
  }

  /**
   * @param {Awaited<ReturnType<typeof import("./site.mjs").launch>>} site
   * @param {import("playwright-core").BrowserContextOptions} [options]
   */
  static async open({ browser, url }, fragment = "", options = {}) {
    const page = await browser.newPage({
      viewport: { width: 1100, height: 760 },
      reducedMotion: "reduce",
      permissions: ["clipboard-read", "clipboard-write"],
      ...options,
    });
    const app = new Playground(page);
    page.on("console", (message) => app.complaints.push(message.text()));
    page.on("pageerror", (error) => app.complaints.push(String(error.stack)));
    page.on("request", (request) => {
      if (!request.url().startsWith(url)) app.complaints.push(request.url());
    });
    await page.goto(url + fragment);
    await app.stage.waitFor();
    await app.painted();
    return app;
  }

  async close() {
    await this.painted();
    await this.page.close();
    assert.deepEqual(this.complaints, []);
  }

  painted() {
    return this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  }

  /** @param {string} name @param {"button" | "radio" | "switch"} role */
  press(name, role = "button") {
    return this.page.getByRole(role, { name, exact: true }).click();
  }

  /** @param {string} name */
  choose(name) {
    return this.press(name, "radio");
  }

  /** @param {string} name */
  box(name) {
    return this.page.getByRole("spinbutton", { name, exact: true });
  }

  /** @param {string} name */
  async value(name) {
    return Number(await this.box(name).inputValue());
  }

  /** @param {string} name @param {number | string} value */
  async type(name, value) {
    await this.box(name).fill(String(value));
    await this.box(name).press("Enter");
  }

  /** @param {string} name */
  async figure(name) {
    return Number(
      (await this.page.locator(`[data-figure="${name}"]`).innerText()).replaceAll(",", ""),
    );
  }

  selection() {
    return this.page.getByLabel("Selection").innerText();
  }

  /** Waits for a notice, and dismisses it. */
  async notice() {
    const text = await this.page.locator(".notice p").innerText();
    await this.page.getByLabel("Dismiss").dispatchEvent("click");
    return text;
  }

  async link() {
    await this.press("Copy link");
    await this.notice();
    return new URL(await this.clipboard()).hash;
  }

  /** @returns {Promise<Design>} */
  async design() {
    return JSON.parse(
      gunzipSync(Buffer.from((await this.link()).slice(4), "base64url")).toString(),
    );
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** @param {string} text */
  async paste(text) {
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.stage.press("Control+v");
    return this.notice();
  }

  /** @param {string} name @param {string | Uint8Array} content */
  async drop(name, content) {
    const dataTransfer = await this.page.evaluateHandle(
      (file) => {
        const data = new DataTransfer();
        const bytes = Uint8Array.from(atob(file.base64), (letter) => letter.charCodeAt(0));
        data.items.add(new File([bytes], file.name));
        return data;
      },
      { name, base64: Buffer.from(content).toString("base64") },
    );
    await this.stage.dispatchEvent("drop", { dataTransfer });
    return this.notice();
  }

  async download() {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.press("Download")]);
    return readFileSync(await file.path());
  }

  /** Where the pointer offers to grab something, from left to right. */
  async grips() {
    await this.painted();
    return this.stage.evaluate((canvas) => {
      const { left, top, right, bottom } = canvas.getBoundingClientRect();
      /** @type {Pixel[]} */
      const found = [];
      for (let x = left; x < right; x += 8) {
        for (let y = top; y < bottom; y += 8) {
          canvas.dispatchEvent(new PointerEvent("pointermove", { clientX: x, clientY: y }));
          const isNew = found.every((other) => Math.hypot(other.x - x, other.y - y) > 25);
          if (canvas.style.cursor === "grab" && isNew) found.push({ x, y });
        }
      }
      return found;
    });
  }

  /** @param {Pixel} from @param {number} right @param {number} down */
  async drag({ x, y }, right, down) {
    const { mouse } = this.page;
    await mouse.move(x, y);
    await mouse.down();
    await mouse.move(x + right, y + down, { steps: 4 });
    await mouse.up();
  }

  /** A fingerprint of what the stage shows. */
  async picture() {
    await this.painted();
    return this.page.evaluate(() => document.querySelector("canvas")?.toDataURL());
  }
}
