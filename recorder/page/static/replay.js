// The replay's page: its runs side by side, and the controls that they share.
import { TICKS_A_SECOND, minutes } from "./clips.js";
import { add, find, write } from "./dom.js";
import { symbolIn } from "./icons.js";
import { NoWebGL, Painter } from "./painter.js";
import { Panel } from "./panel.js";

/** @typedef {{scenes: import("./stage.js").Scene[], runs: import("./panel.js").Run[], autoplay: boolean, speed: number, font: string}} Contents */

const CLOSING_TICKS = 90; // after the end, so that the last gain can be read
const COURT_SHAPE = 1.45; // its width over its height

/** @param {string} base64 */
function bytesOf(base64) {
  return Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
}

/** @returns {Promise<Contents>} */
function unpack() {
  const packed = new Blob([bytesOf(find("#contents").textContent)]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/**
 * Choose the number of columns that makes the courts largest.
 * @param {Panel[]} panels
 */
function arrangePanels(panels) {
  const runs = find("#runs");
  const sizes = panels.map((_, k) =>
    Math.min(runs.clientWidth / (k + 1) / COURT_SHAPE, runs.clientHeight / Math.ceil(panels.length / (k + 1))),
  );
  runs.style.setProperty("--columns", String(sizes.indexOf(Math.max(...sizes)) + 1));
  for (const panel of panels) panel.arrange();
}

/**
 * A row of marks on the timeline for each run, in the colours of those who were given something.
 * @param {Panel[]} panels
 * @param {number} length
 */
function markDeliveries(panels, length) {
  for (const { run, stage } of panels) {
    const row = add(find("#marks"), "div");
    for (const { tick, receiver } of run.course.deliveries) {
      const mark = add(row, "span");
      symbolIn(mark, stage.scene.receivers[receiver]);
      mark.style.left = `${(100 * tick) / length}%`;
    }
  }
}

/**
 * @param {Panel[]} panels
 * @param {boolean} autoplay
 */
function wireControls(panels, autoplay) {
  const [timeline, speed] = /** @type {HTMLInputElement[]} */ ([find("#timeline"), find("#speed")]);
  const end = Math.max(...panels.map(({ clip }) => clip.end));
  const length = end + CLOSING_TICKS;
  const stops = [0, length, ...panels.flatMap(({ run }) => run.course.deliveries.map((delivery) => delivery.tick))];
  let [tick, frame, before] = [0, 0, 0];

  /** @param {number} wanted */
  function seek(wanted) {
    tick = Math.min(Math.max(wanted, 0), length);
    for (const panel of panels) panel.show(tick);
    const time = `${minutes(Math.min(tick, end) / TICKS_A_SECOND)} / ${minutes(end / TICKS_A_SECOND)}`;
    Object.assign(timeline, { value: tick / TICKS_A_SECOND, ariaValueText: time });
    write(find("#time"), time);
  }

  function step() {
    const now = performance.now();
    seek(tick + (Math.min(now - before, 500) / 1000) * TICKS_A_SECOND * Number(speed.value));
    before = now;
    if (tick < length) frame = requestAnimationFrame(step);
    else setPlaying(false);
  }

  /** @param {boolean} playing */
  function setPlaying(playing) {
    cancelAnimationFrame(frame);
    if (playing && tick === length) tick = 0;
    before = performance.now();
    frame = playing ? requestAnimationFrame(step) : 0;
    find("#play").ariaLabel = playing ? "Pause" : "Play";
  }

  const fromAddress = () => seek(TICKS_A_SECOND * (Number(new URLSearchParams(location.hash.slice(1)).get("t")) || 0));
  timeline.max = String(length / TICKS_A_SECOND);
  timeline.oninput = () => seek(Number(timeline.value) * TICKS_A_SECOND);
  find("#play").onclick = find("#runs").onclick = () => setPlaying(!frame);
  // While it plays, "back" must get past the delivery that has just been shown.
  find("#back").onclick = () => seek(Math.max(0, ...stops.filter((stop) => stop < tick - (frame ? TICKS_A_SECOND : 0))));
  find("#next").onclick = () => seek(Math.min(length, ...stops.filter((stop) => stop > tick)));
  document.onkeydown = (event) => {
    if (event.target !== document.body && event.target !== timeline) return;
    const seconds = { ArrowLeft: -1, ArrowRight: 1, " ": 0 }[event.key];
    if (seconds === undefined) return;
    event.preventDefault();
    if (seconds) seek(tick + seconds * TICKS_A_SECOND);
    else setPlaying(!frame);
  };
  const { painter } = panels[0].stage;
  let wasPlaying = false;
  painter.watchers.push(() => {
    write(Object.assign(find("#trouble"), { hidden: !painter.isLost }), find("#trouble").dataset.lost ?? "");
    if (painter.isLost) wasPlaying = Boolean(frame);
    setPlaying(wasPlaying && !painter.isLost);
  });
  window.onhashchange = fromAddress;
  markDeliveries(panels, length);
  fromAddress();
  setPlaying(autoplay && !location.hash && !matchMedia("(prefers-reduced-motion)").matches);
}

async function openReplay() {
  const { scenes, runs, autoplay, speed, font } = await unpack();
  document.fonts.add(await new FontFace("Evenhand", bytesOf(font), { weight: "400 700" }).load());
  const shared = runs.length > 1 ? new Painter() : undefined;
  const panels = runs.map((run) => new Panel(find("#runs"), run, scenes[run.scene], shared));
  for (const option of document.querySelectorAll("option")) option.selected = Number(option.value) <= speed; // the last one wins
  find("#trouble").hidden = true;
  find("#controls").hidden = false;
  // The observer is also called at once, which draws the first picture.
  await new Promise((arranged) => new ResizeObserver(() => arranged(arrangePanels(panels))).observe(find("#runs")));
  wireControls(panels, autoplay);
  find("main").ariaBusy = "false";
}

openReplay().catch((error) => {
  write(find("#trouble"), find("#trouble").dataset[error instanceof NoWebGL ? "noWebgl" : "failed"] ?? "");
  find("main").ariaBusy = "false";
  if (!(error instanceof NoWebGL)) throw error;
});
