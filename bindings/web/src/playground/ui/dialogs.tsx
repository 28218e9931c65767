import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { cSource } from "../model/c-source.js";
import type { Editor } from "../model/editor.js";
import { IconButton } from "./controls.js";
import { copy, openFile, openText } from "./transfer.js";

interface Props {
  editor: Editor;
  onClose(): void;
}

function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <div class="heading">
        <h2>{title}</h2>
        <IconButton icon="cross" label="Close" onClick={() => dialog.current?.close()} />
      </div>
      <form method="dialog">{children}</form>
    </dialog>
  );
}

export function CodeDialog({ editor, onClose }: Props) {
  const source = cSource(editor.scene);
  return (
    <Dialog title="This design in C" onClose={onClose}>
      <pre tabIndex={0}>{source}</pre>
      <div class="buttons">
        <p class="note">A whole program. It bakes the same path, bit for bit.</p>
        <button class="primary" autofocus onClick={() => copy(editor, "the C program", source)}>
          Copy
        </button>
      </div>
    </Dialog>
  );
}

export function OpenDialog({ editor, onClose }: Props) {
  const picker = useRef<HTMLInputElement>(null);
  const text = useRef<HTMLTextAreaElement>(null);
  const picked = () => {
    const file = picker.current?.files?.[0];
    if (file) void openFile(editor, file);
    picker.current?.form?.requestSubmit();
  };
  // The dialog stays open on failure, so that the text can be mended.
  const read = async () => {
    await openText(editor, text.current?.value ?? "");
    if (!editor.notice?.failed) text.current?.form?.requestSubmit();
  };
  return (
    <Dialog title="Open" onClose={onClose}>
      <div class="buttons">
        <p class="note">
          A baked path, or a CSV table of points. You can also drop or paste one anywhere on the
          page.
        </p>
        <input ref={picker} type="file" hidden onChange={picked} />
        <button type="button" onClick={() => picker.current?.click()}>
          Choose a file…
        </button>
      </div>
      <textarea
        ref={text}
        aria-label="Table of points"
        rows={9}
        spellcheck={false}
        placeholder={"x, y\n0, 0\n40, 25\n90, 10"}
      />
      <div class="buttons">
        <p class="note failed">{editor.notice?.failed && editor.notice.text}</p>
        <button type="button" class="primary" onClick={read}>
          Read the table
        </button>
      </div>
    </Dialog>
  );
}

const SHORTCUTS = {
  Drag: "Move a point, or pan",
  "Alt + drag": "Move one handle without its partner",
  "Double-click": "Add a point, or delete the one there",
  "Wheel, pinch, + and −": "Zoom",
  "N and P": "Select the next or previous point",
  "Arrow keys": "Move the selected point, further with Shift",
  "Enter and Delete": "Add a point after it, or delete it",
  F: "Fit to the view",
  Space: "Pause or play",
  "Ctrl or ⌘ + Z": "Undo, or with Shift, redo",
};

export function HelpDialog({ onClose }: Props) {
  return (
    <Dialog title="Controls" onClose={onClose}>
      <dl class="shortcuts">
        {Object.entries(SHORTCUTS).map(([keys, action]) => (
          <div key={keys}>
            <dt>{keys}</dt>
            <dd>{action}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
