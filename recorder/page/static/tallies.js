// What each receiver has got so far: a card of balls at their feet.
import { boxAt, middleOf, overlap } from "./boxes.js";
import { add, moveTo } from "./dom.js";
import { ballIn } from "./icons.js";

const MOST_DRAWN = 3; // of one sort. More are counted
const ROOM_FOR_NAMES = 6; // in letters' heights

export class Tallies {
  /** @type {import("./boxes.js").Box[]} */
  boxes = [];
  letters = 0;

  /**
   * @param {HTMLElement} layer
   * @param {import("./stage.js").Stage} stage
   */
  constructor(layer, stage) {
    this.stage = stage;
    this.cards = stage.scene.receivers.map(() => ({ element: add(layer, "div", "got"), shown: "", size: [0, 0] }));
  }

  /** @param {number} letters Their height in pixels. */
  arrange(letters) {
    this.letters = letters;
    for (const card of this.cards) card.shown = "?";
  }

  /**
   * @param {import("./clips.js").Delivery[]} deliveries
   * @param {import("./boxes.js").Box[]} tags
   */
  show(deliveries, tags) {
    const { stage } = this;
    const bodies = this.cards.map((_, index) => stage.box("body", index));
    this.boxes = this.cards.flatMap((card, index) => {
      const sorts = deliveries.filter(({ receiver }) => receiver === index).map(({ ball }) => stage.scene.balls[ball].sort);
      const [[x, y], wide] = [middleOf(bodies[index]), bodies[index][2] - bodies[index][0]];
      if (card.shown !== String(sorts.sort((one, other) => one - other))) {
        const others = bodies.filter((_, k) => k !== index).map(middleOf);
        this.#fill(card.element, sorts, 0.9 * Math.min(...others.map(([across, down]) => Math.hypot(across - x, down - y))));
        Object.assign(card, { shown: String(sorts), size: [card.element.offsetWidth, card.element.offsetHeight] });
      }
      // The provider stands on the side towards the middle, so a wide card reaches out to the other side.
      const [[width, height], off] = [card.size, x - stage.size[0] / 2];
      const outwards = this.cards.length > 3 || Math.abs(off) < wide / 2 ? 0 : Math.sign(off);
      const [aside, low] = [x + (outwards * Math.max(width - 0.7 * wide, 0)) / 2, y + 0.35 * wide + height / 2];
      const spots = [[aside, low], [x, low], [x, y + wide / 2 - height / 2]].map((middle) => boxAt(middle, card.size));
      const box = spots.find((spot) => !tags.some((tag) => overlap(spot, tag))) ?? spots[2];
      moveTo(card.element, sorts.length ? box : undefined);
      return sorts.length ? [box] : [];
    });
  }

  /**
   * @param {HTMLElement} element
   * @param {number[]} sorts
   * @param {number} room In pixels. Names are left out if it is small.
   */
  #fill(element, sorts, room) {
    const named = room > ROOM_FOR_NAMES * this.letters;
    element.replaceChildren();
    element.style.maxWidth = `${Math.max(room, (this.cards.length > 5 ? 3.2 : 5) * this.letters)}px`;
    for (const number of new Set(sorts)) {
      const [sort, heap] = [this.stage.scene.sorts[number], add(element, "span")];
      const count = sorts.filter((other) => other === number).length;
      const drawn = count > MOST_DRAWN || named || count * 1.5 * this.letters > room ? 1 : count;
      for (let k = 0; k < drawn; k++) ballIn(heap, sort);
      if (named && !sort.letter) add(heap, "span", "", count > 1 ? `${count} × ${sort.name}` : sort.name);
      else if (count > drawn) add(heap, "span", "", `×${count}`);
    }
    // A card whose heaps wrap would keep all its room.
    const heaps = [...element.children].map((heap) => heap.getBoundingClientRect());
    element.style.maxWidth = `${Math.max(...heaps.map(({ right }) => right)) - Math.min(...heaps.map(({ left }) => left)) + 6}px`;
  }
}
