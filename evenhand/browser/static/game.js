// The game's page: its briefing, buttons and dialogs. A run is played against the clock, or by choosing first.
import { satisfactionAt } from "../../../recorder/page/static/clips.js";
import { find, write } from "../../../recorder/page/static/dom.js";
import { NoWebGL } from "../../../recorder/page/static/painter.js";
import { Choosing } from "./choosing.js";
import { Court } from "./court.js";
import { reloadOnBack } from "./live.js";
import { ask } from "./line.js";
import { Racing } from "./racing.js";
import { describeTheCourt, say } from "./say.js";
import { dropSecondTaps } from "./taps.js";

const page = find("#game");
const choosesFirst = page.classList.contains("choosing");
/** @type {Racing | Choosing} */
let playing;

/** @param {string} id */
function dialogOf(id) {
  return /** @type {HTMLDialogElement} */ (find(`#${id}`));
}

/**
 * Open a dialog, unless one is open. The game waits while it is.
 * @param {string} id
 */
function interrupt(id) {
  if (!document.querySelector("dialog[open]") && !playing.isOver) dialogOf(id).showModal();
  playing.update();
  playing.keep();
}

/** @param {Court} court */
function wireTheCourt(court) {
  const { element } = court.stage;
  /** @param {import("./targets.js").Target} [target] */
  const pointAt = (target) => {
    if (target === court.pointed) return;
    court.pointed = target;
    element.style.cursor = target ? "pointer" : "";
    playing.update();
  };
  /** @param {MouseEvent} event */
  const targetAt = ({ clientX, clientY }) => {
    const { x, y } = element.getBoundingClientRect();
    return court.targets.at([clientX - x, clientY - y], court.labels.tags.boxes);
  };
  for (const target of court.targets.all) {
    const { button } = target;
    button.onclick = () => {
      const byKey = button.matches(":focus-visible");
      const movesOn = playing.choose(target.kind, target.index);
      // After a ball, the next Tab goes straight to the receivers, and the other way round. A second Enter does nothing.
      if (byKey && movesOn) court.targets.groups[target.kind === "fetch" ? "give" : "fetch"].focus();
    };
    button.onpointerenter = (event) => pointAt(event.pointerType === "mouse" ? target : undefined);
    button.onfocus = () => button.matches(":focus-visible") && pointAt(target);
    button.onpointerleave = button.onblur = () => pointAt();
  }
  element.onclick = (event) => targetAt(event)?.button.click();
  element.onpointermove = (event) => pointAt(event.pointerType === "mouse" ? targetAt(event) : undefined);
}

function wireTheDialogs() {
  dropSecondTaps(page, choosesFirst);
  find("#restart")?.addEventListener("click", () => playing.hasMoved && interrupt("restarting"));
  find("#restart-now")?.addEventListener("click", () => playing.choose("restart"));
  find("#pause").onclick = () => interrupt("paused");
  find("#story").onclick = () => interrupt("briefing");
  find("#start").onclick = () => {
    enter();
    find("#balls button:enabled")?.focus();
    playing.start();
  };
  for (const dialog of document.querySelectorAll("dialog")) dialog.addEventListener("close", () => playing.update());
  document.onkeydown = (event) => {
    if (event.key !== "Escape" || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    interrupt("paused");
  };
  document.onvisibilitychange = () => (document.hidden && !choosesFirst && playing.hasMoved ? interrupt("paused") : playing.update());
  addEventListener("pagehide", () => choosesFirst && playing.keep());
}

/**
 * A browser may take the picture away, as a locked phone does. The game then waits, until the player says to go on.
 * @param {Court} court
 */
function mindThePicture(court) {
  const lost = dialogOf("lost");
  if (court.stage.isLost === lost.open || playing.isOver) return;
  if (court.stage.isLost) lost.showModal();
  else lost.close();
  interrupt("paused");
}

/** From now on, the briefing is only read again. */
function enter() {
  const briefing = dialogOf("briefing");
  briefing.close();
  page.inert = false;
  Object.assign(find("#start"), { textContent: say("resume"), onclick: () => briefing.close() });
}

async function openGame() {
  /** @param {boolean} failing */
  const report = (failing) => write(find("#trouble"), failing ? say("offline") : "");
  const fonts = Promise.allSettled(["600", "700"].map((weight) => document.fonts.load(`${weight} 1em Evenhand`)));
  const [setting, state] = await Promise.all([ask("scene", report), ask("state", report), fonts]);
  const redraw = () => {
    mindThePicture(court);
    court.arrange();
    playing.update();
  };
  /** @type {Court} */
  const court = new Court(setting, choosesFirst, redraw);
  playing = new (choosesFirst ? Choosing : Racing)(court, state, interrupt);
  describeTheCourt(setting, satisfactionAt(state.course, 0));
  // The observer is also called at once, which draws the first picture.
  await new Promise((drawn) => new ResizeObserver(() => drawn(redraw())).observe(page));
  wireTheCourt(court);
  wireTheDialogs();
  dialogOf("lost").addEventListener("close", () => mindThePicture(court)); // Escape does not bring the picture back
  Object.assign(find("#start"), { disabled: false, textContent: say("start") });
  if (!state.started) return;
  enter();
  if (choosesFirst) playing.update();
  else interrupt("paused");
}

reloadOnBack();
openGame().catch((error) => {
  write(find("#trouble"), say(error instanceof NoWebGL ? "no_webgl" : "failed"));
  find("#start").hidden = true;
  if (!(error instanceof NoWebGL)) throw error;
});
