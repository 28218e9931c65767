import { init } from "arcway";
import { render } from "preact";
import { FIRST_DESIGN } from "./model/design.js";
import { Editor } from "./model/editor.js";
import { App } from "./ui/app.js";
import { followAddress, listenToPage } from "./ui/transfer.js";
import { Stage } from "./view/stage.js";

const loading = document.querySelector("#loading") as HTMLElement;
try {
  await init();
  const editor = new Editor(FIRST_DESIGN);
  await followAddress(editor);
  listenToPage(editor);
  loading.remove();
  render(<App stage={new Stage(editor)} />, document.body);
} catch (error) {
  loading.textContent = `The playground could not start. ${error}`;
}
