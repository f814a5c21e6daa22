// Binds the keys that the help dialog lists. They move real focus, and none of them approves anything.

const OFF = "reviewhub-keys-off";
const SEQUENCE_MILLISECONDS = 1500;

const dialog = document.getElementById("shortcuts");
const toggle = document.getElementById("shortcuts-on");
const bindings = new Map([...dialog.querySelectorAll("[data-keys]")].map(({ dataset }) => [dataset.keys, dataset.action]));

function step(selector, direction) {
  // Of the items in a folded part, only its summary can be reached.
  const isShown = (item) => !(item.matches("summary") ? item.parentElement : item).parentElement.closest("details:not([open])");
  const items = [...document.querySelectorAll(selector)].filter(isShown);
  const here = document.activeElement;
  const side = direction > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const beyond = items.filter((item) => !item.contains(here) && here.compareDocumentPosition(item) & side);
  const next = beyond.at(direction > 0 ? 0 : -1);
  if (!next) return;
  (next.matches("[data-row]") ? next.querySelector("a") : next).focus({ preventScroll: true });
  next.scrollIntoView({ block: next.matches("[data-row]") ? "nearest" : "start" });
}

const inFocusedRow = (selector) => document.activeElement.closest("[data-row]")?.querySelector(selector);

const actions = {
  "next-row": () => step("[data-row]", 1),
  "previous-row": () => step("[data-row]", -1),
  "next-finding": () => step("[data-finding]", 1),
  "previous-finding": () => step("[data-finding]", -1),
  "next-file": () => step("[data-file]", 1),
  "previous-file": () => step("[data-file]", -1),
  open: () => inFocusedRow("a")?.click(),
  select: () => inFocusedRow("[type=checkbox]")?.click(),
  search: () => document.getElementById("search")?.select(),
  up: () => (document.querySelector("[data-up][aria-current]") ?? document.querySelector("[data-up]")).click(),
  inbox: () => document.querySelector("[data-inbox]")?.click(),
  help: () => dialog.showModal(),
};

let previous = { key: "", at: 0 };

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox])");
  if (isTyping && event.key === "Escape" && !event.isComposing) {
    event.preventDefault(); // A search box would be emptied.
    event.target.blur();
  }
  // Some layouts need AltGr for the brackets, and it reports as Ctrl and Alt.
  const isChord = event.metaKey || (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
  if (!toggle.checked || isTyping || isChord || dialog.open) return;
  const isInSequence = event.timeStamp - previous.at < SEQUENCE_MILLISECONDS;
  const action = (isInSequence && bindings.get(`${previous.key} ${event.key}`)) || bindings.get(event.key);
  previous = { key: event.key, at: event.timeStamp };
  if (action) {
    event.preventDefault();
    actions[action]();
  }
});

toggle.checked = !localStorage.getItem(OFF);
toggle.addEventListener("change", () => (toggle.checked ? localStorage.removeItem(OFF) : localStorage.setItem(OFF, "true")));

const opener = document.querySelector("[data-opens-shortcuts]");
opener.hidden = false;
opener.addEventListener("click", actions.help);
