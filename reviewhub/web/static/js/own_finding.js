// Opens the form for a finding under its line, and keeps what is typed for as long as the tab is open.

const FIELDS = ["title", "what", "why", "how"];
const openers = new WeakMap(); // The button that opened each slot.

const draftKey = (form) => `reviewhub-finding:${form.dataset.draftOf}:${form.elements.line?.defaultValue}`;

function saveDraft(form) {
  const texts = Object.fromEntries([...FIELDS, "severity"].map((name) => [name, form.elements[name].value]));
  sessionStorage.setItem(draftKey(form), JSON.stringify(texts));
}

function prepare(form) {
  const isRefused = form.querySelector("[role=alert]");
  if (isRefused) return saveDraft(form);
  const draft = JSON.parse(sessionStorage.getItem(draftKey(form))) ?? {};
  for (const [name, text] of Object.entries(draft)) form.elements[name].value = text;
  if (draft.why || draft.how) form.querySelector(".optional").open = true;
  const { line, title } = form.elements;
  (line && !line.value ? line : title).focus();
}

function slotAfter(button) {
  const row = button.closest("tr");
  const anchor = row ?? button.closest("p");
  const open = anchor.nextElementSibling?.matches(".slot") && anchor.nextElementSibling;
  if (open && !open.querySelector(".inline-finding")) return void open.querySelector("[name=title]")?.focus();
  const slot = Object.assign(document.createElement(row ? "tr" : "div"), { className: "slot" });
  openers.set(slot, button);
  anchor.after(slot);
  return slot;
}

async function openForm(opener, button) {
  const slot = slotAfter(button);
  if (!slot) return;
  const target = slot.matches("tr") ? Object.assign(slot.insertCell(), { colSpan: 4 }) : slot;
  const query = new URLSearchParams(new FormData(opener, button));
  await htmx.ajax("GET", `${opener.action}?${query}`, { source: target, target }).catch(() => {});
  if (!target.firstElementChild) slot.remove();
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.matches("[data-opens-finding]")) {
    event.preventDefault();
    openForm(form, event.submitter);
  }
  if (form.matches(".own-finding")) sessionStorage.removeItem(draftKey(form));
});

document.addEventListener("input", ({ target }) => target.form?.matches(".own-finding") && saveDraft(target.form));

document.addEventListener("click", (event) => {
  if (!event.target.matches("[data-cancels]")) return;
  sessionStorage.removeItem(draftKey(event.target.closest("form")));
  const slot = event.target.closest(".slot");
  if (!slot) return;
  event.preventDefault();
  openers.get(slot).focus();
  slot.remove();
});

// A file is one tab stop, and the arrow keys go on from there through its lines.
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const direction = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (!direction || !target.matches(".file-body button[form]")) return;
  const buttons = [...target.closest(".file-body").querySelectorAll("button[form]")];
  const next = buttons[buttons.indexOf(target) + direction];
  if (!next) return;
  event.preventDefault();
  next.focus();
});

// A refusal is the form again. Any other answer, such as the sign-in page, must not take its place.
document.addEventListener("htmx:beforeSwap", ({ target, detail }) => {
  if (!target.closest(".slot")) return;
  detail.shouldSwap = Boolean(detail.xhr.getResponseHeader("HX-Reselect"));
  detail.isError = !detail.shouldSwap;
});

// The page's poll redraws the tab when a new head has been analysed.
document.addEventListener("htmx:oobBeforeSwap", (event) => {
  if (event.target.querySelector("form.own-finding")) event.preventDefault();
});

htmx.onLoad((part) => (part.matches("form.own-finding") ? [part] : part.querySelectorAll("form.own-finding")).forEach(prepare));
