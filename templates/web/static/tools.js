// The tool drawer. It never navigates, so a half-typed answer stays as it is.
import { observeOverflow } from "./app.js";

const CONNECTION_ERROR = "srmgen did not respond. Check that it is still running, and try again.";
const drawer = document.getElementById("tool-drawer");
const calculator = drawer.querySelector("form");
const { expression, previous } = calculator.elements;
const output = calculator.querySelector("output");
const copyButton = calculator.querySelector("[data-copy]");
let answerInput; // receives a calculator result
let openingButton;

async function loadPanel(panel, url) {
  const response = await fetch(url).catch(() => null);
  const content = document.createElement("template");
  content.innerHTML = response?.ok ? await response.text() : `<p class="tool-reference">${CONNECTION_ERROR}</p>`;
  // An existing menu is kept, so that it keeps the focus.
  if (panel.querySelector("select")) content.content.querySelector("select")?.remove();
  panel.querySelector(".tool-reference")?.remove();
  panel.append(content.content);
  observeOverflow(panel);
}

function selectTool(name) {
  for (const button of document.querySelectorAll("[data-tool]")) button.ariaExpanded = button.dataset.tool === name;
  for (const panel of drawer.querySelectorAll("[data-panel]")) panel.hidden = panel.dataset.panel !== name;
}

async function openTool(name) {
  selectTool(name);
  if (!drawer.open) drawer.show();
  const panel = drawer.querySelector(`[data-panel=${name}]`);
  if (panel.dataset.url && !panel.querySelector("select")) await loadPanel(panel, panel.dataset.url);
  panel.querySelector("select, [name=expression]")?.focus({ preventScroll: true });
}

function closeDrawer(focusTarget = openingButton) {
  drawer.close();
  selectTool(null);
  focusTarget?.focus();
}

function insertText(input, text) {
  input.setRangeText(text, input.selectionStart, input.selectionEnd, "end");
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-tool]");
  if (!button) return;
  if (button === openingButton && button.ariaExpanded === "true") return closeDrawer();
  if (!drawer.contains(button)) {
    openingButton = button;
    answerInput = (button.closest("section") ?? document).querySelector(".answer [name=response]");
    copyButton.hidden ||= !answerInput;
  }
  openTool(button.dataset.tool);
});
document.addEventListener("focusin", ({ target }) => {
  if (target.matches(".answer [name=response]")) answerInput = target;
});
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && drawer.open) closeDrawer();
});
drawer.querySelector("[data-close]").addEventListener("click", () => closeDrawer());
drawer.addEventListener("change", ({ target }) => {
  if (!target.matches("select")) return;
  const panel = target.closest("[data-panel]");
  const url = new URL(panel.dataset.url, location);
  url.searchParams.set("name", target.value);
  loadPanel(panel, url);
});

calculator.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!expression.value.trim()) return;
  const submittedValue = expression.value;
  const body = new URLSearchParams(new FormData(calculator));
  const response = await fetch(calculator.action, { method: "POST", body }).catch(() => null);
  const result = response?.ok ? await response.json() : { error: CONNECTION_ERROR };
  output.value = result.error ?? result.text;
  output.classList.toggle("muted", "error" in result);
  copyButton.hidden = "error" in result || !answerInput;
  if ("error" in result) return;
  previous.value = result.previous;
  copyButton.value = result.response;
  if (expression.value === submittedValue) expression.select();
});
copyButton.addEventListener("click", () => {
  // A fraction or a negative number must stay one operand of an adjacent / or ^.
  const { value, selectionStart, selectionEnd } = answerInput;
  const isOperand = /[/^]\s*$/.test(value.slice(0, selectionStart)) || /^\s*\^/.test(value.slice(selectionEnd));
  insertText(answerInput, isOperand ? `(${copyButton.value})` : copyButton.value);
  closeDrawer(answerInput);
});

// On a touch screen the keypad replaces the system keyboard, which would cover the drawer.
if (matchMedia("(pointer: coarse)").matches) expression.inputMode = "none";
const keypad = calculator.querySelector(".keypad");
keypad.addEventListener("mousedown", (event) => event.preventDefault());
keypad.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  const { selectionStart, selectionEnd } = expression;
  if ("clear" in target.dataset) expression.select();
  else if (!target.dataset.key && selectionStart === selectionEnd) expression.selectionStart = Math.max(0, selectionEnd - 1);
  insertText(expression, target.dataset.key ?? "");
  expression.focus();
});
