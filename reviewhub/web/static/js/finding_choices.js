// Filters the findings in the review form, and keeps the ticks from page to page until the review is sent.

const list = () => document.getElementById("finding-choices");
const key = `reviewhub-ticks:${list().dataset.ticksOf}`;
const ticks = JSON.parse(sessionStorage.getItem(key)) ?? {};
const form = list().closest("form");

function showCount() {
  const count = list().querySelector("[data-tick-count]");
  count.textContent = list().querySelectorAll(":checked").length;
  count.hidden = count.textContent === "0";
}

function restore() {
  for (const box of list().querySelectorAll("[name=findings]")) box.checked = ticks[box.value] ?? box.checked;
  list().querySelector("[type=search]")?.removeAttribute("hidden");
  showCount();
}

function filter(query) {
  const words = query.toLowerCase().split(/\s+/);
  for (const row of list().querySelectorAll(".choice")) {
    const text = row.textContent.toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
}

form.addEventListener("input", ({ target }) => {
  if (target.type === "search") filter(target.value);
  if (target.name !== "findings") return;
  ticks[target.value] = target.checked;
  sessionStorage.setItem(key, JSON.stringify(ticks));
  showCount();
});

// Enter sends nothing, so it must not count as sending.
form.addEventListener("keydown", (event) => event.key === "Enter" && event.target.matches("input") && event.preventDefault());
form.addEventListener("submit", ({ submitter }) => submitter.value === "reply" || sessionStorage.removeItem(key));
document.addEventListener("htmx:afterSettle", restore);
restore();
