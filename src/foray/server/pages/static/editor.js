// The editor's page. The text is saved on the server as it is typed, so no browser keeps a team's code.
import { ask, watch } from "./practice.js";

const SAVE_AFTER_MS = 1500;
const element = (id) => document.getElementById(id);
const form = element("workbench");

ace.config.set("useStrictCSP", true);
const editor = ace.edit("editor", {
  value: element("start").value,
  mode: "ace/mode/python",
  theme: "ace/theme/tomorrow_night",
  showPrintMargin: false,
  enableKeyboardAccessibility: true,
  textInputAriaLabel: "Your bot's code",
});
let saved = editor.getValue();
let timer;
let lastSent = Promise.resolve();

/** Requests go one after another, so that an older text cannot overwrite a newer one. It gives null on failure. */
function send(action) {
  clearTimeout(timer);
  lastSent = lastSent.then(async () => {
    const [body, source] = [new FormData(form), editor.getValue()];
    body.set("action", action);
    body.set("source", source);
    try {
      const answer = await ask(form.dataset.address, { method: "POST", body });
      saved = source;
      history.replaceState(null, "", location.pathname);
      if (source === editor.getValue()) element("saved").textContent = "Your draft is saved.";
      element("trouble").hidden = true;
      return answer;
    } catch (failure) {
      Object.assign(element("trouble"), { textContent: failure.message, hidden: false });
      return null;
    }
  });
  return lastSent;
}

function onPress(id, act) {
  const button = element(id);
  button.onclick = async () => {
    button.disabled = true;
    await act().finally(() => (button.disabled = false));
  };
}

onPress("run", async () => {
  const progress = await send("run");
  if (!progress) return;
  await watch(progress);
  element("stage").scrollIntoView({ block: "nearest", behavior: "smooth" });
});
onPress("hand-in", async () => {
  const version = await send("submit");
  if (version) location.assign(version.url);
});

editor.on("change", () => {
  element("saved").textContent = "Not saved yet.";
  clearTimeout(timer);
  timer = setTimeout(send, SAVE_AFTER_MS, "save");
});
editor.commands.addCommands([
  { name: "run", bindKey: { win: "Ctrl-Enter", mac: "Command-Enter" }, exec: () => element("run").click() },
  { name: "save", bindKey: { win: "Ctrl-S", mac: "Command-S" }, exec: () => void send("save") },
]);
addEventListener("beforeunload", (event) => {
  if (editor.getValue() !== saved) event.preventDefault();
});
