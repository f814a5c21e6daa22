// A button that copies a field or a block of code. Without a script, it can still be selected by hand.

for (const button of document.querySelectorAll("[data-copies]")) {
  const field = document.getElementById(button.dataset.copies);
  const label = button.querySelector("span");
  button.hidden = false;
  button.addEventListener("click", async () => {
    if (field.select) field.select();
    else getSelection().selectAllChildren(field);
    try {
      await navigator.clipboard.writeText(field.value ?? field.textContent);
      label.textContent = "Copied";
    } catch {
      label.textContent = "Selected: copy it now"; // Plain http has no clipboard.
    }
  });
}
