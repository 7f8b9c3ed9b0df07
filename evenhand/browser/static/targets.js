// A real button for each ball and receiver. The buttons lie on the court if all have room, and are otherwise in a list.
import { around, boxAt, holds, middleOf, overlap } from "../../../recorder/page/static/boxes.js";
import { add, cover, find } from "../../../recorder/page/static/dom.js";
import { ballIn, symbolIn } from "../../../recorder/page/static/icons.js";
import { HAS_CUES, aboutBall, heapsOf } from "./say.js";

/** @typedef {import("../../../recorder/page/static/boxes.js").Box} Box */
/** @typedef {{frame: Box, lying: Box[], ballRings: Box[], receiverRings: Box[]}} Places */
/**
 * @typedef {object} Target
 * @property {"fetch" | "give"} kind The move that it stands for.
 * @property {number} index
 * @property {HTMLButtonElement} button
 * @property {HTMLElement} description
 * @property {HTMLElement} [number] A receiver's satisfaction.
 * @property {HTMLElement} ring
 * @property {Box} box Where the ball or receiver is in the picture.
 */

const FINGER = 44; // pixels
const FARTHEST_NUDGE = 15; // pixels that a button may be moved from its ball's middle

export class Targets {
  /**
   * @param {import("../../../recorder/page/static/stage.js").Stage} stage
   * @param {import("./court.js").Setting} setting
   * @param {boolean} alwaysListed
   */
  constructor(stage, setting, alwaysListed) {
    const { balls, receivers, looks, receiverRings } = setting;
    this.stage = stage;
    this.places = setting;
    this.alwaysListed = alwaysListed;
    this.groups = { fetch: find("#balls"), give: find("#receivers") };
    // In a list, balls that are alike lie close together under one label. A tap beside them takes the first that is free.
    this.balls = heapsOf(setting).flatMap((heap) => {
      const [look, row] = [looks[balls[heap[0]].look], add(this.groups.fetch, "div", heap.length > 1 ? "heap" : "row")];
      row.style.setProperty("--count", String(heap.length));
      row.onclick = ({ target }) => {
        if (!(/** @type {Element} */ (target).closest("button"))) row.querySelector("button:enabled")?.dispatchEvent(new Event("click"));
      };
      if (HAS_CUES && heap.length > 1) add(row, "span", "label", look.label);
      return heap.map((index) => {
        const target = this.#target(row, "fetch", index, balls[index].name);
        ballIn(target.button, look, HAS_CUES);
        if (HAS_CUES && heap.length === 1 && look.label !== look.letter) add(target.button, "span", "", look.label);
        target.description.textContent = aboutBall(setting, index);
        return target;
      });
    });
    const fromTheLeft = [...receivers.keys()].sort((a, b) => receiverRings[a][0] - receiverRings[b][0]);
    this.receivers = fromTheLeft.map((index) => {
      const target = this.#target(add(this.groups.give, "div", "row"), "give", index, receivers[index].name);
      symbolIn(target.button, receivers[index]);
      add(target.button, "span", "name", receivers[index].name);
      return HAS_CUES ? { ...target, number: add(target.button, "span", "number", "0.00") } : target;
    });
    for (const group of Object.values(this.groups)) group.onscroll = () => markIfMoreIsBelow(group);
    /** @type {Target[]} */
    this.all = [...this.balls, ...this.receivers];
  }

  /**
   * A list takes room from the court, so the court is fitted again after each group is listed.
   * @param {() => Box[]} fit It returns the cards that lie over the scene.
   */
  arrange(fit) {
    for (const group of Object.values(this.groups)) group.classList.toggle("listed", this.alwaysListed);
    for (let crowded = this.#place(fit()); crowded; crowded = this.#place(fit())) crowded.classList.add("listed");
    Object.values(this.groups).forEach(markIfMoreIsBelow);
    for (const { ring, kind, index } of this.all) {
      cover(ring, this.stage.onPage(this.places[kind === "fetch" ? "ballRings" : "receiverRings"][index]));
    }
  }

  /**
   * The target of a tap on the scene: the receiver whose tag it hit, or else the nearest thing that a finger would touch.
   * @param {number[]} point
   * @param {(Box | undefined)[]} tags
   */
  at([x, y], tags) {
    const finger = boxAt([x, y], [FINGER / 2, FINGER / 2]);
    /** @param {Target} target */
    const distance = ({ box }) => Math.hypot(middleOf(box)[0] - x, middleOf(box)[1] - y);
    const near = this.all.filter(({ button, box }) => !button.disabled && overlap(box, finger));
    const tagged = this.receivers.find(({ index }) => holds(tags[index] ?? [], [x, y, x, y]));
    return tagged ?? near.sort((one, other) => distance(one) - distance(other)).at(0);
  }

  /**
   * @param {Element} row
   * @param {"fetch" | "give"} kind
   * @param {number} index
   * @param {string} name
   * @returns {Target}
   */
  #target(row, kind, index, name) {
    const button = Object.assign(add(row, "button", "button"), { ariaLabel: name });
    const description = Object.assign(add(row, "span"), { id: `${kind}-${index}`, hidden: true });
    button.setAttribute("aria-describedby", description.id);
    return { kind, index, button, description, ring: add(this.stage.ground, "div", "ring"), box: [] };
  }

  /**
   * Lay the buttons that are not listed over the court. It returns a group that has no room there, if any.
   * @param {Box[]} cards
   */
  #place(cards) {
    const { stage, groups } = this;
    for (const ball of this.balls) ball.box = stage.onPage(this.places.lying[ball.index]);
    for (const one of this.receivers) one.box = around(stage.box("hat", one.index), stage.box("body", one.index));
    const taken = [...cards];
    for (const targets of [this.receivers, this.balls]) {
      const group = groups[targets[0].kind];
      if (group.classList.contains("listed")) continue;
      const whole = targets.map(({ box }) => around(box, boxAt(middleOf(box), [FINGER, FINGER])));
      /** @param {Box[]} boxes */
      const fits = (boxes) =>
        boxes.every((box, k) => holds([0, 0, ...stage.size], box) && ![...taken, ...boxes.slice(0, k)].some((other) => overlap(box, other)));
      const boxes = fits(whole) ? whole : nudgedApart(targets.map(({ box }) => middleOf(box)));
      if (!fits(boxes)) return group;
      targets.forEach(({ button }, k) => cover(button, boxes[k]));
      taken.push(...boxes);
    }
    return undefined;
  }
}

/** @param {Element} list */
function markIfMoreIsBelow(list) {
  list.classList.remove("more");
  list.classList.toggle("more", list.scrollHeight - list.scrollTop - list.clientHeight > 8);
}

/**
 * A square of a finger's size for each point, pushed a little away from its neighbours where they overlap.
 * @param {number[][]} points
 */
function nudgedApart(points) {
  const places = points.map((point) => [...point]);
  for (let round = 0; round < FARTHEST_NUDGE; round++) {
    const pushes = places.map(([x, y]) => {
      const near = places.filter((other) => Math.max(Math.abs(x - other[0]), Math.abs(y - other[1])) < FINGER + 1);
      const ways = near.map((other) => [x - other[0], y - other[1]]);
      const straight = ways.map(([dx, dy]) => (Math.abs(dx) > Math.abs(dy) ? [Math.sign(dx), 0] : [0, Math.sign(dy)]));
      return [0, 1].map((k) => Math.sign(straight.reduce((sum, way) => sum + way[k], 0)));
    });
    places.forEach((place, index) => [0, 1].forEach((k) => (place[k] += pushes[index][k])));
  }
  return places.map((place) => boxAt(place, [FINGER, FINGER]));
}
