// The teacher's links and switches work without a reload, and replays open over the page.

import { keepRefreshing, refresh } from "../../browser/static/live.js";

const cinema = /** @type {HTMLDialogElement} */ (document.querySelector("#cinema"));

// A projector shows the address bar, so take the secret out of it. A cookie holds the secret by now.
if (navigator.cookieEnabled) history.replaceState(null, "", `../page/${location.search}`);
refresh(); // the server then learns this page's address, for the QR code
keepRefreshing(2000);

document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  for (const menu of document.querySelectorAll("details[open]")) menu.toggleAttribute("open", menu.contains(target));
  const link = target.closest("a:not([download])");
  const address = link?.getAttribute("href");
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (address.startsWith("replay")) watch(address);
  else show(address);
  if (link?.closest("#tabs")) document.querySelector("main")?.scrollTo(0, 0);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== " " || !(event.target instanceof HTMLAnchorElement) || event.target.id !== "names") return;
  event.preventDefault();
  event.target.click();
});

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.method === "dialog") return;
  event.preventDefault();
  const question = event.submitter?.dataset.ask;
  if (question && !confirm(question)) return;
  refresh(form, event.submitter);
});

cinema.addEventListener("close", () => cinema.querySelector("iframe")?.remove());

/** @param {string | URL} address */
function show(address) {
  history.replaceState(null, "", address);
  refresh();
}

/** @param {string} address */
function watch(address) {
  cinema.append(Object.assign(document.createElement("iframe"), { src: address, title: "Replay", allow: "fullscreen" }));
  cinema.showModal();
  const here = new URL(location.href);
  here.searchParams.delete("first");
  show(here);
}
