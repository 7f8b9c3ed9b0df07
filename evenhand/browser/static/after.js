// The pages after a run. A page that waits for scores changes by itself, and a half-written answer survives a reload.
import { reloadOnBack } from "./fresh.js";

const POLL = 3000; // milliseconds

/** @param {Document} shown */
function waitingFor(shown) {
  return shown.querySelector("main")?.dataset.waiting;
}

// It asks before it reloads. With no connection, a plain reload would leave the player on the browser's error page.
async function lookAgain() {
  const response = document.hidden ? null : await fetch("./").catch(() => null);
  const text = response?.ok && (await response.text().catch(() => ""));
  if (text && waitingFor(new DOMParser().parseFromString(text, "text/html")) !== waitingFor(document)) location.reload();
  else setTimeout(lookAgain, POLL);
}

if (waitingFor(document)) setTimeout(lookAgain, POLL);

reloadOnBack();

const answer = document.querySelector("textarea");
if (answer) {
  const key = `answer ${location.pathname} ${answer.dataset.key}`;
  const keep = () => sessionStorage.setItem(key, answer.value);
  answer.value ||= sessionStorage.getItem(key) ?? ""; // on a slow connection, typing can begin before this script arrives
  answer.oninput = keep;
  keep();
}
