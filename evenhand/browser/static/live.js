// Keeps a page up to date: it asks for the page again, and copies each `data-live` part that has changed.
// If the page's title or its `data-waiting` has changed, it is another page, and is loaded anew.

const LONGEST_WAIT = 15_000; // milliseconds
const REST = 10; // it rests 10 times as long as a refresh took, so that open pages cannot keep a server busy
let lastAsked = 0;

/**
 * It shows `#offline` while there is no answer. A plain reload would then leave the browser's error page.
 * @param {HTMLFormElement} [form] It is sent, and the reply is the page.
 * @param {HTMLElement | null} [button]
 * @returns {Promise<Document | null>}
 */
export async function refresh(form, button) {
  const mine = ++lastAsked;
  let fresh = null;
  try {
    const reply = await fetch(form?.action ?? location.href, {
      ...(form && { method: "POST", body: new FormData(form, button) }),
      headers: { "X-Page": location.origin + location.pathname }, // only the browser knows a proxy's address
      signal: AbortSignal.timeout?.(LONGEST_WAIT),
    });
    if (reply.redirected && !form) location.replace(reply.url);
    else if (reply.ok) fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
  } catch {
    // The server may be restarting.
  }
  if (mine !== lastAsked) return fresh;
  document.querySelector("#offline")?.toggleAttribute("hidden", Boolean(fresh));
  if (fresh && identityOf(fresh) !== identityOf(document)) location.reload();
  else if (fresh) copyParts(fresh);
  return fresh;
}

/**
 * @param {number} every Milliseconds, at the least.
 * @param {() => boolean} [isBusy]
 */
export function keepRefreshing(every, isBusy) {
  async function again() {
    const start = performance.now();
    if (!document.hidden && !isBusy?.()) await refresh();
    setTimeout(again, Math.max(every, REST * Math.min(performance.now() - start, every / 2)));
  }
  setTimeout(again, every);
}

// Safari may bring a page back as it was left, although the player is somewhere else by now.
export function reloadOnBack() {
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}

/** @param {Document} shown */
function identityOf(shown) {
  return `${shown.title} ${shown.querySelector("[data-waiting]")?.getAttribute("data-waiting")}`;
}

/**
 * The focus stays, and no row of a table moves under the pointer.
 * @param {Document} fresh
 */
function copyParts(fresh) {
  const row = document.querySelector("tr[id]:hover") ?? document.activeElement?.closest("tr[id]");
  const top = row?.getBoundingClientRect().top ?? 0;
  const focused = document.activeElement?.id;
  for (const shown of document.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(shown.id);
    if (next) makeEqual(shown, next);
  }
  if (focused && document.activeElement?.id !== focused) document.getElementById(focused)?.focus({ preventScroll: true });
  const same = row && document.getElementById(row.id);
  if (same) scrollBy(0, same.getBoundingClientRect().top - top);
}

/**
 * Changes as little as it can, so that a click, a scrolled list or a screen reader's place is not lost.
 * @param {Element} old
 * @param {Element} next
 */
function makeEqual(old, next) {
  if (old.isEqualNode(next)) return;
  if (old.tagName !== next.tagName || old.id !== next.id) return old.replaceWith(next);
  for (const name of old.getAttributeNames()) if (!next.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of next.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const [olds, nexts] = [[...old.childNodes], [...next.childNodes]];
  nexts.forEach((child, index) => {
    const was = olds[index];
    if (!was) old.append(child);
    else if (was instanceof Element && child instanceof Element) makeEqual(was, child);
    else if (!was.isEqualNode(child)) was.replaceWith(child);
  });
  olds.slice(nexts.length).forEach((child) => child.remove());
}
