// Designs coming in and going out: files, the clipboard and the address bar.
import type { Editor } from "../model/editor.js";
import { fromFragment, toFragment } from "../model/link.js";
import { openBaked, openTable, type Opened } from "../model/open.js";

const MAX_FILE_BYTES = 128 << 20;
const MAX_TABLE_LETTERS = 16 << 20;
const ADDRESS_DELAY = 150;

async function open(editor: Editor, name: string, read: () => Promise<Opened>): Promise<void> {
  try {
    const { design, summary } = await read();
    editor.replace(design);
    editor.tell(`Opened ${name}. ${summary}`);
  } catch (error) {
    editor.fail(`Could not open ${name}`, error);
  }
}

function table(editor: Editor, text: string): Opened {
  if (text.length > MAX_TABLE_LETTERS) throw new Error("a table can be at most 16 MB");
  return openTable(editor.design, text);
}

export const openText = (editor: Editor, text: string): Promise<void> =>
  open(editor, "the pasted table", async () => table(editor, text));

export const openFile = (editor: Editor, file: File): Promise<void> =>
  open(editor, file.name, async () => {
    if (file.size > MAX_FILE_BYTES) throw new Error("it is larger than 128 MB");
    if (/\.(xlsx?|ods|numbers)$/i.test(file.name)) throw new Error("save the sheet as CSV first");
    if (/\.(csv|tsv|txt|dat|xyz)$/i.test(file.name) || file.type.startsWith("text/")) {
      return table(editor, await file.text());
    }
    return openBaked(editor.design, new Uint8Array(await file.arrayBuffer()));
  });

export function download({ scene }: Editor): void {
  const href = URL.createObjectURL(new Blob([scene.path.save()]));
  Object.assign(document.createElement("a"), {
    href,
    download: `${scene.design.view}.arcway`,
  }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function copy(editor: Editor, what: string, text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    editor.tell(`Copied ${what}.`);
  } catch (error) {
    editor.fail(`Could not copy ${what}`, error);
  }
}

export async function copyLink(editor: Editor): Promise<void> {
  await copy(editor, "the link", new URL(await toFragment(editor.design), location.href).href);
}

/** Opens the design in the address, and from then on keeps the two the same. */
export async function followAddress(editor: Editor): Promise<void> {
  let written = editor.design;
  let timer: number | undefined;
  const write = async () => {
    const { design } = editor;
    const fragment = await toFragment(design);
    if (design === editor.design) history.replaceState(null, "", fragment);
  };
  const read = async ({ hash }: URL | Location) => {
    if (!hash) return;
    clearTimeout(timer);
    try {
      editor.replace(await fromFragment(hash));
    } catch (error) {
      editor.fail("Could not open the link", error);
      await write();
    }
  };
  editor.listen(() => {
    if (written === editor.design) return;
    written = editor.design;
    clearTimeout(timer);
    timer = window.setTimeout(write, ADDRESS_DELAY);
  });
  addEventListener("hashchange", (event) => read(new URL(event.newURL)));
  await read(location);
  editor.forget();
}

const isTyping = ({ target }: Event) =>
  target instanceof Element && target.matches("textarea, .number");

export function listenToPage(editor: Editor): void {
  const take = (event: Event, data: DataTransfer | null) => {
    const [text, file] = [data?.getData("text/plain"), data?.files[0]];
    if (isTyping(event) && !(file && event.type === "drop")) return;
    event.preventDefault();
    // Cells copied from a spreadsheet come with a picture of themselves.
    if (file && !(text && file.type.startsWith("image/"))) void openFile(editor, file);
    else if (text) void openText(editor, text);
  };
  addEventListener("paste", (event) => take(event, event.clipboardData));
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    take(event, event.dataTransfer);
  });
  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
    if (event.target instanceof HTMLTextAreaElement) return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) editor.redo();
    else editor.undo();
  });
}
