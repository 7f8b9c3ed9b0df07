// The tag at each receiver: its name and gauge, its note, and what each kind of ball is worth to it.
import { around, holds, overlap, spotsRound } from "./boxes.js";
import { add, moveTo, write } from "./dom.js";
import { ballIn, symbolIn } from "./icons.js";

/** @typedef {import("./boxes.js").Box} Box */

// The styles, from the fullest to the smallest. Each has the style of the facts and that of the story (see stage.css),
// and the sides on which the tag may stand if there is no room above.
const TAG_STYLES = [
  ["full", "all", "WE"],
  ["full", "tight", "WE"],
  ["slim", "all", ""],
  ["narrow", "all", ""],
  ["slim", "tight", ""],
  ["slim", "dense", "WE"],
  ["narrow", "dense", ""],
  ["slim", "chosen", "WE"],
  ["narrow", "chosen", ""],
  ["named", "chosen", "WE"],
  ["named", "chosen", "WES"],
  ["bare", "chosen", "WES"],
  ["bare", "least", "WES"],
  ["tiny", "least", "WES"],
];
const POINTER = 6; // pixels

export class Tags {
  /** @type {(Box | undefined)[]} A tag that has no room is left out. */
  boxes = [];
  /** @type {number[][]} */
  sizes = [];
  /** The look that was last chosen. If a tag has room for only one worth, it shows this look's. */
  latest = 0;

  /**
   * @param {HTMLElement} layer
   * @param {import("./stage.js").Stage} stage
   * @param {boolean} cues Without cues, a tag has only the receiver's story, with no numbers.
   */
  constructor(layer, stage, cues) {
    const looks = stage.scene.looks.filter(({ worths }) => worths.length);
    this.layer = layer;
    this.stage = stage;
    this.tags = stage.scene.receivers.map((receiver, index) => {
      const element = add(layer, "div", "tag");
      const [facts, story] = [add(element, "div", "facts"), add(element, "div", "story-card")];
      facts.hidden = !cues;
      story.hidden = !receiver.note && !looks.length;
      element.hidden = facts.hidden && story.hidden;
      symbolIn(facts, receiver);
      add(facts, "span", "name", receiver.name).dir = "auto";
      add(story, "div", "note", receiver.note).dir = "auto";
      const row = Object.assign(add(story, "div", cues ? "worths numbered" : "worths"), { hidden: !looks.length });
      const worths = looks.map((look) => {
        const column = add(row, "div", "worth");
        if (cues) add(column, "span", "adds", look.worths[index].gain.slice(1));
        column.classList.toggle("latest", look === looks[0]);
        add(column, "span", "arrow").style.setProperty("--share", String(look.worths[index].share));
        ballIn(column, look, cues);
        return column;
      });
      return { element, worths, number: add(facts, "span", "number", "0.00"), gauge: add(facts, "span", "gauge") };
    });
  }

  /** The height of the tallest tag in the fullest style, in pixels. */
  get tallest() {
    this.#dress(TAG_STYLES[0]);
    return Math.max(...this.sizes.map(([, height]) => height)) + POINTER;
  }

  /**
   * Choose the fullest style in which everybody gets a tag. All tags have one style, so that gauges can be compared.
   * @param {Box[]} cards
   */
  arrange(cards) {
    for (const style of TAG_STYLES) {
      this.#dress(style);
      this.place(cards, style[2]);
      if (this.tags.every(({ element }, index) => element.hidden || this.boxes[index])) break;
    }
  }

  /**
   * A tag stands above its receiver if it can. It must cover nobody else, or it would seem to be theirs.
   * @param {Box[]} cards
   */
  place(cards, sides = "WES") {
    const { stage } = this;
    const figures = this.tags.map((_, index) => around(stage.box("hat", index), stage.box("body", index)));
    const taken = [...figures, ...cards];
    const pan = (stage.pan?.[0] ?? 0) * stage.scale;
    const room = [pan, 0, stage.size[0] - pan, stage.size[1]];
    this.boxes = this.tags.map(({ element }, index) => {
      const spots = ["N", sides].flatMap((some) => spotsRound(figures[index], this.sizes[index], some, POINTER));
      const spot = element.hidden
        ? undefined
        : spots.find(({ box }) => holds(room, box) && !taken.some((other) => overlap(box, other)));
      moveTo(element, spot?.box);
      if (spot) {
        taken.push(spot.box);
        element.dataset.side = spot.side;
        element.style.setProperty("--slide", String(spot.slide));
      }
      return spot?.box;
    });
  }

  /**
   * @param {number[]} satisfaction
   * @param {number} [look] The look of the chosen ball.
   */
  show(satisfaction, look) {
    this.latest = look ?? this.latest;
    this.tags.forEach(({ number, gauge, worths }, index) => {
      write(number, satisfaction[index].toFixed(2));
      gauge.style.setProperty("--share", satisfaction[index].toFixed(2));
      worths.forEach((column, k) => {
        column.classList.toggle("lit", k === look);
        column.classList.toggle("latest", k === this.latest);
      });
    });
  }

  /** @param {string[]} style */
  #dress([style, story]) {
    Object.assign(this.layer.dataset, { style, story });
    this.sizes = this.tags.map(({ element }) => [element.offsetWidth, element.offsetHeight]);
  }
}
