// Comforts on top of pages that work without them.

const all = (selector) => [...document.querySelectorAll(selector)];
const connectionLost = document.getElementById("connection-lost");
const phone = matchMedia("(max-width: 719px)");

function showSelection() {
  const count = all("[data-row] :checked").length;
  for (const label of all("[data-selected-count]")) label.textContent = `${count} selected`;
  for (const button of all("[data-selects-all]")) button.hidden = false;
}

// The way up leads to a queue as it was left: with its search, sort and page.
function rememberQueue() {
  const isSearched = document.querySelector("#search:not([aria-invalid])");
  for (const link of all("[data-up]")) {
    const key = `reviewhub-queue:${link.pathname}`;
    if (isSearched && link.matches("[aria-current=page]")) sessionStorage.setItem(key, location.search);
    link.search = sessionStorage.getItem(key) ?? "";
  }
}

function foldOnPhones() {
  for (const part of all("[data-folds-on-phones]")) part.open = !phone.matches;
}

function revealLinkedPart() {
  const part = location.hash && document.getElementById(location.hash.slice(1))?.closest("details");
  if (part) part.open = true;
}

document.addEventListener("change", showSelection);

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
  // One that comes back open was refused, and the refusal keeps the focus.
  if (!target.matches("[data-focuses][open]") || document.activeElement.id === "refusal") return;
  if (target.contains(document.activeElement)) target.querySelector("input:not([type=hidden]), select, textarea").focus();
}, true);

document.addEventListener("htmx:afterRequest", ({ detail }) => (connectionLost.hidden = Boolean(detail.successful)));

addEventListener("pageshow", rememberQueue);
rememberQueue();
addEventListener("hashchange", revealLinkedPart);
revealLinkedPart();
showSelection();
phone.addEventListener("change", foldOnPhones);
foldOnPhones();
