// The queue's own comforts.

const sort = document.querySelector("[name=sort]");
const applySort = document.getElementById("apply-sort");
let isBrowsingSorts = false;

// While a sync fills the queue it redraws itself, but never under the pointer or a selection.
function redrawWhileFilling() {
  const results = document.querySelector("#results[data-filling]");
  if (!results) return;
  if (!results.querySelector("[data-row]:hover, #rows:focus-within, [data-row] :checked")) {
    htmx.ajax("GET", location.href, { target: results, select: "#results", selectOOB: "#views", swap: "outerHTML" });
  } else if (!results.querySelector("#queue-status[data-filling]")) {
    delete results.dataset.filling; // From here on, changes are offered.
  }
}

document.addEventListener("htmx:afterSettle", ({ detail }) => detail.target.id === "queue-status" && redrawWhileFilling());

// A closed list reports a change at every arrow key, and those are not yet a choice.
sort.addEventListener("keydown", (event) => {
  isBrowsingSorts = !["Enter", " "].includes(event.key);
  if (event.key === "Enter" && !applySort.hidden) {
    event.preventDefault();
    applySort.click();
  }
});
for (const type of ["keyup", "pointerdown"]) sort.addEventListener(type, () => (isBrowsingSorts = false));
sort.addEventListener("change", () => (isBrowsingSorts ? (applySort.hidden = false) : sort.form.requestSubmit()));
