// Keeps an unchecked response across a hint, a flag, a visit to the lesson or a reload.
const STORAGE_KEY = "srmgen-draft";

const form = document.querySelector("[data-draft-key]");
const draft = JSON.parse(sessionStorage.getItem(STORAGE_KEY));

if (form && draft?.key === form.dataset.draftKey) {
  for (const input of form.querySelectorAll("[name=response]")) {
    if (input.matches("[type=radio], [type=checkbox]")) input.checked = draft.values.includes(input.value);
    else input.value = draft.values[0];
    input.dispatchEvent(new Event("input"));
  }
}

form?.addEventListener("input", () => {
  const values = new FormData(form).getAll("response");
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ key: form.dataset.draftKey, values }));
});
