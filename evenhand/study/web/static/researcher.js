// Refreshes the researcher's page, and excludes people without leaving it.
import { keepRefreshing, refresh } from "../../../browser/static/live.js";
import { part } from "./parts.js";

const REFRESH_MS = 5000;
const MESSAGE_MS = 12_000;
const SECOND_CLICK_MS = 1000;

const done = part(document, "#done", HTMLElement);
let busy = false;
let fading = 0;

/** @param {string} text */
function announce(text) {
  done.textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => (done.textContent = ""), MESSAGE_MS);
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.method !== "post") return;
  event.preventDefault();
  if (busy) return;
  busy = true;
  const page = await refresh(form);
  announce(page?.querySelector("#done")?.textContent ?? "That may not have been saved. Check the server.");
  setTimeout(() => (busy = false), SECOND_CLICK_MS);
});
announce(done.textContent ?? "");
keepRefreshing(REFRESH_MS, () => busy);
