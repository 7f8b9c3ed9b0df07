// The labels that go with things in the scene. A label that would hide a hat or another label is left out.
import { boxAt, holds, middleOf, overlap, spotsRound } from "./boxes.js";
import { TICKS_A_SECOND, minutes } from "./clips.js";
import { add, moveTo, write } from "./dom.js";
import { Tags } from "./tags.js";
import { Tallies } from "./tallies.js";

/** @typedef {import("./boxes.js").Box} Box */

const GAIN_TICKS = 90;
const MOST_VALUES = 100; // more labels would hide the balls

export class Labels {
  /** @type {Box[]} Whatever else the page has on top of the scene. */
  cards = [];
  /** @type {Map<string, number[]>} The size of each text that a ball's label has had. */
  sizes = new Map();

  /**
   * @param {import("./stage.js").Stage} stage
   * @param {boolean} cues
   */
  constructor(stage, cues) {
    const { balls, receivers } = stage.scene;
    this.stage = stage;
    this.layer = Object.assign(add(stage.world, "div", "labels"), { ariaHidden: "true" });
    this.tags = new Tags(this.layer, stage, cues);
    this.tallies = cues ? new Tallies(this.layer, stage) : undefined;
    this.values = cues ? balls.slice(0, MOST_VALUES).map(() => add(this.layer, "div", "value")) : [];
    this.gains = cues ? receivers.map(() => add(this.layer, "div", "gain")) : [];
  }

  get #tagBoxes() {
    return this.tags.boxes.filter((box) => box !== undefined);
  }

  /** The room that labels need above the hats and below the balls, in pixels. */
  margins() {
    const letters = this.#setSize();
    return [this.tags.tallest + 2, this.values.length ? letters : 0];
  }

  /** @param {Box[]} cards */
  arrange(cards) {
    this.cards = cards;
    const letters = this.#setSize();
    this.tallies?.arrange(letters);
    this.tags.arrange(cards);
  }

  /**
   * @param {number[]} satisfaction
   * @param {import("./clips.js").Delivery[]} deliveries
   * @param {number} tick
   * @param {number} chosen The ball whose worths to point out, or -1 for the one in the provider's hands.
   */
  show(satisfaction, deliveries, tick, chosen = -1) {
    const { stage } = this;
    if (!stage.pan) this.tags.place(this.cards);
    const held = stage.scene.balls.findIndex((_, index) => stage.poses[`ball ${index}`][4] > 1);
    this.tags.show(satisfaction, stage.scene.balls[chosen < 0 ? held : chosen]?.look);
    const made = deliveries.filter((delivery) => delivery.tick <= tick);
    this.tallies?.show(made, this.#tagBoxes);
    this.#showGains(made.filter((delivery) => tick < delivery.tick + GAIN_TICKS));
    if (this.values.length) this.#showValues(held, tick);
  }

  /**
   * A gain names its ball. It stands above the receiver's tag, or else beside their hat, where the provider never is.
   * @param {import("./clips.js").Delivery[]} recent
   */
  #showGains(recent) {
    const { stage } = this;
    const hats = stage.scene.receivers.map((_, index) => stage.box("hat", index));
    const tags = this.#tagBoxes;
    this.gains.forEach((element, index) => {
      const delivery = recent.findLast(({ receiver }) => receiver === index);
      if (!delivery) return write(element, "");
      const { name } = stage.scene.sorts[stage.scene.balls[delivery.ball].sort];
      write(element, `+${name}` === delivery.gain ? delivery.gain : `${name} ${delivery.gain}`);
      const [size, hat, tag] = [[element.offsetWidth, element.offsetHeight], hats[index], this.tags.boxes[index]];
      const above = spotsRound(tag && tag[1] < hat[1] ? tag : hat, size, "N", 2);
      const spots = [...above, ...spotsRound(hat, size, "WEN", 2)].map(({ box }) => box);
      const inside = spots.filter((box) => holds([0, 0, ...stage.size], box));
      /** @param {Box[]} others */
      const clearOf = (others) => inside.find((box) => !others.some((other) => overlap(box, other)));
      moveTo(element, clearOf([...hats, ...tags, ...this.cards]) ?? clearOf([...hats, ...this.cards]) ?? inside[0]);
    });
  }

  /**
   * A value may cover only its own ball. Equal balls of one kind share a label, beside any of them that has room.
   * @param {number} held
   * @param {number} tick
   */
  #showValues(held, tick) {
    const { stage } = this;
    const hats = stage.scene.receivers.map((_, index) => stage.box("hat", index));
    const taken = [...hats, ...this.cards, ...this.#tagBoxes, ...(this.tallies?.boxes ?? [])];
    const heaps = this.#heaps(held, tick);
    const lying = heaps.flatMap(({ boxes, sides }) => (sides.includes("S") ? boxes : []));
    this.values.forEach((element, index) => {
      if (!heaps[index] || heaps.length > MOST_VALUES) return moveTo(element);
      const { boxes, text, sides } = heaps[index];
      write(element, text);
      const size = this.sizes.get(text) ?? [element.offsetWidth, element.offsetHeight];
      this.sizes.set(text, size);
      const beside = boxes.flatMap((box) => spotsRound(box, size, sides, 2).map((spot) => spot.box));
      /** @param {Box} box @param {Box[]} others */
      const isFree = (box, others) => holds([0, 0, ...stage.size], box) && !others.some((other) => overlap(box, other));
      const others = [...taken, ...lying];
      const spot = beside.find((box) => isFree(box, others)) ?? [boxAt(middleOf(boxes[0]), size)].find((box) => isFree(box, taken));
      if (spot) taken.push(spot);
      moveTo(element, spot);
    });
  }

  /**
   * The groups of balls that share a label. The ball in hand comes last, so that it moves no other label.
   * @param {number} held
   * @param {number} tick
   */
  #heaps(held, tick) {
    const { poses, scene } = this.stage;
    /** @type {Map<string, {label: string, boxes: Box[]}>} */
    const heaps = new Map();
    scene.balls.forEach(({ look, arrives }, index) => {
      if (index === held || !poses[`ball ${index}`][4]) return;
      const wait = arrives > tick ? ` (${minutes(Math.ceil((arrives - tick) / TICKS_A_SECOND))})` : "";
      const key = scene.looks[look].pattern ? `${look}${wait}` : `ball ${index}`;
      const heap = heaps.get(key) ?? { label: scene.looks[look].label + wait, boxes: [] };
      heap.boxes.push(this.stage.box("ball", index));
      heaps.set(key, heap);
    });
    const lying = [...heaps.values()].map(({ label, boxes }) => ({
      text: boxes.length > 1 ? `${boxes.length} × ${label}` : label,
      boxes: boxes.sort((one, other) => other[3] - one[3]),
      sides: "SWEN",
    }));
    if (held < 0) return lying;
    return [...lying, { text: scene.looks[scene.balls[held].look].label, boxes: [this.stage.box("ball", held)], sides: "NEW" }];
  }

  #setSize() {
    const letters = Math.min(Math.max(this.stage.pixelsPerMetre / 3.6, 13), 24);
    this.layer.style.fontSize = `${letters}px`;
    this.sizes.clear();
    return letters;
  }
}
