// Folds a file once it is marked as viewed, and opens it again when the mark is taken off.

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (!target.matches(".viewed")) return;
  const card = target.closest(".file-card");
  card.querySelector(".file").open = !target.querySelector("[aria-pressed=true]");
  // The end of a long file may have been on the screen.
  if (card.getBoundingClientRect().top < 0) card.scrollIntoView();
});
