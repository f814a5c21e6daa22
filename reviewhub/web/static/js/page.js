// Comforts on top of pages that work without them.

const all = (selector) => [...document.querySelectorAll(selector)];
const connectionLost = document.getElementById("connection-lost");
const phone = matchMedia("(max-width: 719px)");

function showSelection() {
  const count = all("[data-row] :checked").length;
  for (const label of all("[data-selected-count]")) label.textContent = `${count} selected`;
  for (const button of all("[data-selects-all]")) button.hidden = false;
}

// While a sync fills the queue it redraws itself, but never under the pointer or a selection.
function redrawFillingQueue() {
  const results = document.querySelector("#results[data-filling]");
  if (!results || results.querySelector("[data-row]:hover, #pulls:focus-within, [data-row] :checked")) return;
  htmx.ajax("GET", location.href, { target: results, select: "#results", selectOOB: "#views", swap: "outerHTML" });
}

function foldOnPhones() {
  for (const part of all("[data-folds-on-phones]")) part.open = !phone.matches;
}

function revealLinkedPart() {
  const part = location.hash && document.getElementById(location.hash.slice(1))?.closest("details");
  if (part) part.open = true;
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submits]")) target.form.requestSubmit();
  showSelection();
});

document.addEventListener("click", (event) => {
  const { target } = event;
  for (const menu of all(".menu[open]")) menu.open = menu.contains(target);
  if (target.closest("[data-selects-all]")) {
    for (const box of all("details[open] [data-row] [type=checkbox]")) box.checked = true;
    showSelection();
  }
  if (target.closest("[data-reloads]")) {
    event.preventDefault();
    location.reload();
  }
});

document.addEventListener("keydown", ({ key, target }) => {
  if (key !== "Escape") return;
  target.closest(".menu[open]")?.querySelector("summary").focus();
  for (const menu of all(".menu[open]")) menu.open = false;
});

document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".dismiss[open]")) target.querySelector("[name=reason]").focus();
}, true);

document.addEventListener("htmx:afterRequest", ({ detail }) => (connectionLost.hidden = Boolean(detail.successful)));
document.addEventListener("htmx:afterSettle", ({ detail }) => detail.target.id === "queue-status" && redrawFillingQueue());

addEventListener("hashchange", revealLinkedPart);
revealLinkedPart();
showSelection();
phone.addEventListener("change", foldOnPhones);
foldOnPhones();
