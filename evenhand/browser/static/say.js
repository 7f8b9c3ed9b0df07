// The game's words, which a study may have translated, and what a screen reader hears of balls and receivers.
import { TICKS_A_SECOND } from "../../../recorder/page/static/clips.js";
import { add, find } from "../../../recorder/page/static/dom.js";

/** @typedef {import("./court.js").Setting} Setting */

/** @type {Record<string, string>} */
const WORDS = JSON.parse(find("#game").dataset.words ?? "");
/** Without cues, no number is shown or read out. */
export const HAS_CUES = find("#game").dataset.cues === "full";

/**
 * @param {string} key
 * @param {Record<string, string | number>} values
 */
export function say(key, values = {}) {
  return WORDS[key].replace(/\{(\w+)\}/g, (whole, name) => String(values[name] ?? whole));
}

/**
 * About as much as a hat, an arrow or a ball's size tells the eye.
 * @param {number} share From 0 to 1.
 */
function inWords(share) {
  const amounts = say("amounts").split(/[,،、，]/);
  return amounts[Math.ceil(share * (amounts.length - 1) - 1e-9)].trim();
}

/** @param {{gain: string, share: number}} worth */
function aboutWorth({ gain, share }) {
  return say("would_gain", { value: HAS_CUES ? gain : inWords(share) });
}

/**
 * @param {Setting} setting
 * @param {number} index
 */
export function aboutBall({ balls, looks, receivers }, index) {
  const { name, look, arrives } = balls[index];
  const { label, size, worths } = looks[look];
  return [
    HAS_CUES ? label : say("size", { value: inWords(size ** 2) }),
    ...worths.map((worth, k) => `${receivers[k].name} ${aboutWorth(worth)}`),
    ...(arrives ? [say("arrives", { seconds: Math.round(arrives / TICKS_A_SECOND) })] : []),
  ].filter((fact) => fact !== name).join(", ");
}

/**
 * @param {Setting} setting
 * @param {number} index
 * @param {number} satisfaction
 * @param {number} held The ball in hand, or -1.
 */
export function aboutReceiver({ receivers, looks, balls }, index, satisfaction, held) {
  const { group, note } = receivers[index];
  const worth = looks[balls[held]?.look]?.worths[index];
  const value = HAS_CUES ? satisfaction.toFixed(2) : inWords(satisfaction);
  return [group, note, say("satisfaction", { value }), worth && aboutWorth(worth)].filter(Boolean).join(", ");
}

/**
 * The whole court in the briefing, where it can be heard before the clock starts.
 * @param {Setting} setting
 * @param {number[]} satisfaction
 */
export function describeTheCourt(setting, satisfaction) {
  const list = find("#described");
  setting.receivers.forEach(({ name }, k) => add(list, "li", "", `${name}: ${aboutReceiver(setting, k, satisfaction[k], -1)}`));
  for (const heap of heapsOf(setting)) {
    const [first, last] = [heap[0], heap[heap.length - 1]].map((ball) => setting.balls[ball].name);
    add(list, "li", "", `${heap.length > 1 ? `${first} … ${last} (× ${heap.length})` : first}: ${aboutBall(setting, heap[0])}`);
  }
}

/**
 * The numbers of the balls, with those together that are alike and arrive together.
 * @param {Pick<Setting, "balls">} setting
 */
export function heapsOf({ balls }) {
  /** @type {Map<string, number[]>} */
  const heaps = new Map();
  balls.forEach(({ look, arrives }, index) => heaps.set(`${look} ${arrives}`, [...(heaps.get(`${look} ${arrives}`) ?? []), index]));
  return [...heaps.values()];
}
