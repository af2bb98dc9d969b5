// Enhancements that every page shares. Each form also works without them, and the server holds every rule.
const INTERPRET_DELAY_MS = 120;

/** Post `form` to `url` in the background, and return the response. */
export function postForm(url, form) {
  return fetch(url, { method: "POST", body: new URLSearchParams(new FormData(form)), keepalive: true });
}

function setUpInterpretation(answer, input) {
  const output = answer.querySelector(".interpretation");
  let timeoutId;
  async function updateInterpretation() {
    const requestedValue = input.value;
    const response = await postForm(answer.dataset.interpretUrl, input.form).catch(() => null);
    const html = response?.ok ? await response.text() : "";
    if (input.value === requestedValue) output.innerHTML = html.trim();
  }
  input.addEventListener("input", () => {
    clearTimeout(timeoutId);
    timeoutId = setTimeout(updateInterpretation, INTERPRET_DELAY_MS);
  });
}

function setUpKeyRow(keyRow, input) {
  input.inputMode = "decimal";
  // Keeping the focus in the input keeps the phone's keyboard open.
  keyRow.addEventListener("mousedown", (event) => event.preventDefault());
  keyRow.addEventListener("click", ({ target }) => {
    if (target.dataset.insert) {
      input.setRangeText(target.dataset.insert, input.selectionStart, input.selectionEnd, "end");
      input.dispatchEvent(new Event("input", { bubbles: true }));
    } else if ("toggleKeyboard" in target.dataset) {
      input.inputMode = input.inputMode === "decimal" ? "text" : "decimal";
      target.ariaPressed = input.inputMode === "text";
      input.blur();
    }
    input.focus();
  });
}

for (const answer of document.querySelectorAll(".answer")) {
  const input = answer.querySelector("[name=response]");
  const keyRow = answer.querySelector(".key-row");
  if (answer.dataset.interpretUrl) setUpInterpretation(answer, input);
  if (keyRow) setUpKeyRow(keyRow, input);
  // On a touch screen, the keyboard would cover the question.
  if ("autofocus" in answer.dataset && matchMedia("(pointer: fine)").matches) {
    addEventListener("pageshow", () => setTimeout(() => {
      input.focus({ preventScroll: true });
      input.select();
    }));
  }
}

// "None of these" and the other checkboxes exclude each other.
document.addEventListener("input", ({ target }) => {
  if (!target.matches("[type=checkbox][name=response]:checked")) return;
  for (const checkbox of target.form.querySelectorAll("[name=response]")) {
    if ((checkbox.value === "none") !== (target.value === "none")) checkbox.checked = false;
  }
}, { capture: true });

// An element with data-shortcut="x" is clicked by X outside a text field, and by Alt+X anywhere.
document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.repeat && event.key === "Enter" && !target.matches("textarea")) return event.preventDefault();
  if (event.ctrlKey || event.metaKey) {
    if (event.key === "Enter") [...(target.form?.elements ?? [])].find(({ type }) => type === "submit")?.click();
    return;
  }
  const isTyping = target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  if (target.closest("dialog") || (isTyping && !event.altKey)) return;
  if (event.key === "Enter" && target.matches("a, button, summary, input")) return;
  if (event.altKey && !event.code.startsWith("Key")) return;
  const key = event.altKey ? event.code.replace("Key", "") : event.key;
  const selector = `[data-shortcut="${CSS.escape(key.toLowerCase())}"]`;
  const [element, duplicate] = [...document.querySelectorAll(selector)];
  if (!element || duplicate) return;
  event.preventDefault();
  if (element.matches("input")) element.focus();
  element.click();
});

document.addEventListener("submit", (event) => {
  if (!event.defaultPrevented) event.target.ariaBusy = "true";
});
addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});

// On a narrow screen, a tap enlarges a figure inside its own box.
document.addEventListener("click", ({ target }) => {
  if (target.matches("img.figure:not(label *)")) target.classList.toggle("enlarged");
});

// A box that scrolls must be reachable by keyboard.
const overflowObserver = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth + 1 || target.matches("dialog .wide")) target.tabIndex = 0;
    else target.removeAttribute("tabindex");
  }
});

/** Make each box inside `root` focusable while it overflows. */
export function observeOverflow(root) {
  const boxes = root.querySelectorAll(".scroll, .option-text, .srmgen :is(.wide, .formula, pre, p:has(math), ul:has(math), ol:has(math))");
  for (const box of boxes) overflowObserver.observe(box);
}
document.fonts.ready.then(() => observeOverflow(document));
