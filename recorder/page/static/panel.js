// One run of a replay: its scene, and the cards on it.
import { boxOf } from "./boxes.js";
import { Clip, TICKS_A_SECOND, minutes, satisfactionAt } from "./clips.js";
import { add, find, write } from "./dom.js";
import { Labels } from "./labels.js";
import { Stage } from "./stage.js";

/**
 * @typedef {object} Captions
 * @property {string} title
 * @property {string} level
 * @property {string} headline
 * @property {string[]} allocation As SVG, narrow and wide.
 * @property {[string, string][]} scores
 * @property {{start: number, end: number, text: string}[]} whys
 */
/**
 * @typedef {object} Run
 * @property {number} scene
 * @property {import("./clips.js").Filmed} clip
 * @property {import("./boxes.js").Box} frame
 * @property {number[] | null} pan
 * @property {import("./clips.js").Course} course
 * @property {Captions | null} captions A plain replay has none.
 */

export class Panel {
  tick = 0;

  /**
   * @param {Element} parent
   * @param {Run} run
   * @param {import("./stage.js").Scene} scene
   * @param {import("./painter.js").Painter} [shared]
   */
  constructor(parent, run, scene, shared) {
    this.run = run;
    this.clip = new Clip(run.clip);
    this.element = add(parent, "section", "run");
    const picture = Object.assign(add(this.element, "div", "stage"), { role: "img", ariaLabel: "The court" });
    this.stage = new Stage(picture, scene, run.pan, () => this.arrange(), shared);
    this.labels = new Labels(this.stage, Boolean(run.captions));
    if (run.captions) this.#addCards(run.captions);
  }

  arrange() {
    const { stage, element } = this;
    if (!element.clientWidth || !element.clientHeight) return;
    this.clip.apply(stage.poses, 0);
    stage.fit(this.run.frame, [0, 0, element.clientWidth, element.clientHeight]);
    stage.paintScenery();
    if (this.run.captions) this.#fitTheLastCard();
    this.labels.arrange([...element.querySelectorAll(".clock, .last")].map((card) => boxOf(card, element)));
    this.show(this.tick);
  }

  /** @param {number} tick It may be past this run's end. */
  show(tick) {
    const { stage, element, clip, run } = this;
    const now = Math.min((this.tick = tick), clip.end);
    const satisfaction = satisfactionAt(run.course, now);
    clip.apply(stage.poses, now);
    stage.paintFigures(satisfaction, now);
    this.labels.show(satisfaction, run.course.deliveries, tick);
    if (!run.captions) return;
    write(find(".time", element), minutes(now / TICKS_A_SECOND));
    find(".clock .gauge", element).style.setProperty("--share", (now / stage.scene.limit).toFixed(2));
    write(find(".why", element), run.captions.whys.find(({ start, end }) => start < tick && tick <= end)?.text ?? "");
    element.classList.toggle("over", tick >= clip.end);
  }

  /** It shrinks, and then leaves out the allocation, rather than cover a receiver's feet. */
  #fitTheLastCard() {
    const { stage, element } = this;
    const card = find(".last", element);
    const feet = Math.max(...stage.scene.receivers.map((_, index) => stage.box("body", index)[3]));
    for (const shows of ["all", "small", "words"]) {
      card.dataset.shows = shows;
      if (boxOf(card, element)[1] > feet + 24) break;
    }
  }

  /** @param {Captions} captions */
  #addCards({ title, level, headline, allocation, scores }) {
    const { element } = this;
    const { balls, receivers } = this.stage.scene;
    element.append(/** @type {HTMLTemplateElement} */ (find("#cards")).content.cloneNode(true));
    write(find("h2", element), title);
    write(find(".level", element), level);
    write(find(".last h3", element), headline);
    for (const svg of allocation) {
      find(".last div", element).append(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
    }
    for (const [key, value] of scores) {
      const score = add(find(".scores", element), "div");
      add(score, "dt", "", key);
      add(score, "dd", "", value);
    }
    for (const { tick, ball, receiver, gain } of this.run.course.deliveries) {
      const words = `${minutes(tick / TICKS_A_SECOND)}: ${receivers[receiver].name} got ${balls[ball].name}, ${gain}`;
      add(find("ol", element), "li", "", words);
    }
  }
}
