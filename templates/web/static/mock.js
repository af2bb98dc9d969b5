// The mock's ticking clock and autosave. The server keeps the time; this only displays it.
import { postForm } from "./app.js";

const AUTOSAVE_DELAY_MS = 250;
const SYNC_INTERVAL_MS = 20_000;
const RETRY_DELAY_MS = 3000;
const WARNING_SECONDS = 300;

const form = document.getElementById("mock-form");
const clock = document.querySelector(".clock");
const connectionError = document.getElementById("connection-error");
let deadline = Date.now() + 1000 * clock.dataset.remainingSeconds;
let hasUnsavedChanges = false;
let isLeaving = false;
let pendingRequest = null;
let timeoutId;

function scheduleSync(delayMs) {
  clearTimeout(timeoutId);
  timeoutId = setTimeout(syncWithServer, delayMs);
}

/** Save any changes and read the server's clock. Requests never overlap, so they cannot be reordered. */
function syncWithServer() {
  if (!isLeaving) pendingRequest ??= sendChanges().finally(() => (pendingRequest = null));
}

async function sendChanges() {
  const isSaving = hasUnsavedChanges;
  hasUnsavedChanges = false;
  try {
    const url = isSaving ? form.dataset.autosaveUrl : clock.dataset.url;
    const response = await postForm(url, form);
    if (!response.ok) throw new Error(`The server returned status ${response.status}.`);
    const { isRunning, remainingSeconds } = await response.json();
    connectionError.hidden = true;
    if (!isRunning) return isLeaving || location.reload();
    deadline = Date.now() + 1000 * remainingSeconds;
    scheduleSync(hasUnsavedChanges ? 0 : Math.min(SYNC_INTERVAL_MS, deadline - Date.now()));
  } catch {
    hasUnsavedChanges ||= isSaving;
    connectionError.hidden = false;
    scheduleSync(RETRY_DELAY_MS);
  }
}

function updateClock() {
  const seconds = Math.max(0, Math.round((deadline - Date.now()) / 1000));
  const time = new Date(1000 * seconds).toISOString().slice(14, 19);
  const hours = Math.floor(seconds / 3600);
  clock.lastElementChild.textContent = hours ? `${hours}:${time}` : time.replace(/^0/, "");
  clock.classList.toggle("warning", seconds <= WARNING_SECONDS);
}

function updateGrid() {
  const fields = new FormData(form);
  const cell = form.querySelector(".question-grid [aria-current]");
  cell.classList.toggle("answered", fields.getAll("response").join("").trim() !== "");
  cell.classList.toggle("flagged", fields.has("flag"));
  document.getElementById("answered-count").textContent = form.querySelectorAll(".answered").length;
}

function markEdited(name) {
  form.elements[`initial_${name}`]?.remove(); // the server then stores the field even if it is changed back
  hasUnsavedChanges = true;
}

form.addEventListener("input", ({ target }) => {
  markEdited(target.name);
  // An option is either selected or struck out: the latest choice wins.
  const otherName = { response: "struck", struck: "response" }[target.name];
  const other = target.checked && target.closest(".option")?.querySelector(`[name=${otherName}]:checked`);
  if (other) {
    other.checked = false;
    markEdited(otherName);
  }
  updateGrid();
  scheduleSync(target.matches("[type=text], [name=note], textarea") ? AUTOSAVE_DELAY_MS : 0);
});

form.addEventListener("submit", async (event) => {
  isLeaving = true;
  if (!pendingRequest) return;
  event.preventDefault();
  await pendingRequest;
  setTimeout(() => form.requestSubmit(event.submitter));
});

document.addEventListener("visibilitychange", syncWithServer);
addEventListener("pagehide", () => hasUnsavedChanges && !isLeaving && sendChanges());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
setInterval(updateClock, 250);
scheduleSync(Math.min(SYNC_INTERVAL_MS, deadline - Date.now()));
