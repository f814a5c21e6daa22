// Keeps a half-written review for as long as the browser's tab is open, or until it has been recorded.

function keep(field) {
  const key = `reviewhub-draft:${field.dataset.draft}`;
  const draft = JSON.parse(sessionStorage.getItem(key));
  const wasRecorded = draft?.isSent && document.querySelector("#notices .success");
  let head = field.form.querySelector("[name=head]").value;

  function save({ isSent = false } = {}) {
    if (field.value) sessionStorage.setItem(key, JSON.stringify({ text: field.value, head, isSent }));
    else sessionStorage.removeItem(key);
  }

  if (draft && !wasRecorded && !field.value) {
    field.value = draft.text;
    document.getElementById("draft-is-older").hidden = draft.head === head;
    head = draft.head;
  }
  save();
  field.addEventListener("input", () => save());
  field.form.addEventListener("submit", () => save({ isSent: true }));
}

document.querySelectorAll("[data-draft]").forEach(keep);
