// The game's picture: the scene, its labels and its buttons, laid out for the page as it is now.
import { boxOf, middleOf } from "../../../recorder/page/static/boxes.js";
import { Clip } from "../../../recorder/page/static/clips.js";
import { add, find } from "../../../recorder/page/static/dom.js";
import { ballIn } from "../../../recorder/page/static/icons.js";
import { Labels } from "../../../recorder/page/static/labels.js";
import { Stage } from "../../../recorder/page/static/stage.js";
import { HAS_CUES } from "./say.js";
import { Targets } from "./targets.js";

/** @typedef {import("../../../recorder/page/static/clips.js").Filmed} Filmed */
/**
 * @typedef {object} Props
 * @property {Filmed[]} arrivals
 * @property {string[][]} ballTracks For each ball, the tracks that belong to it.
 * @property {number[][]} adds For each look, what it adds for each receiver.
 * @typedef {import("../../../recorder/page/static/stage.js").Scene & import("./targets.js").Places & Props} Setting
 */

const SOON = 8; // ticks; the page never waits so long between two updates
const CLOSEST = 72; // pixels to a metre, in a page up to 720 pixels high; a closer view would not show the island
const SLOW_STEP = 30; // ticks between two pictures of a slow clip
const TOSS = 350; // milliseconds
const REACH = 1.5; // metres that a figure may go beyond the frame

export class Court {
  posed = "";
  /** @type {Clip[]} Those that have not been played to their end. */
  clips = [];
  /** @type {import("./targets.js").Target | undefined} The target that is under the pointer, or has the keyboard's focus. */
  pointed = undefined;

  /**
   * @param {Setting} setting
   * @param {boolean} choosing Whether the player chooses first.
   * @param {() => void} redraw
   */
  constructor(setting, choosing, redraw) {
    this.setting = setting;
    this.stage = new Stage(find("#stage"), setting, [0, 0], redraw);
    this.labels = new Labels(this.stage, HAS_CUES);
    this.targets = new Targets(this.stage, setting, choosing);
  }

  /**
   * @param {Filmed} still The pose of every part when the page starts or resumes the run.
   * @param {number[]} gone The balls that have been promised, and so have left the ground.
   */
  begin(still, gone = []) {
    const { poses } = this.stage;
    new Clip(still).apply(poses, still.end);
    for (const name of gone.flatMap((ball) => this.setting.ballTracks[ball])) poses[name].fill(0, -1);
    this.clips = this.setting.arrivals.filter(({ end }) => end > still.end).map((filmed) => new Clip(filmed));
    this.posed = `from ${still.end} without ${gone}`;
  }

  arrange() {
    const { stage, setting, labels } = this;
    const metre = stage.poses.camera[14] / stage.poses.camera[15];
    /** @param {string} selector */
    const boxes = (selector) => [...document.querySelectorAll(selector)].map((one) => boxOf(one, stage.element));
    const cards = () => boxes("#clock, #actions > *, .listed, .choosing #prompt");
    this.targets.arrange(() => {
      const [[left, top, right, bottom]] = boxes("#room");
      const closest = (CLOSEST * Math.max(stage.element.clientHeight / 720, 1)) / metre;
      stage.fit(setting.frame, [left, top, right, bottom], closest);
      const [above, below] = labels.margins();
      stage.fit(setting.frame, [left, top + Math.min(above, (bottom - top) / 3), right, bottom - below], closest);
      return cards();
    });
    const reach = setting.frame.map((edge, k) => edge + (k < 2 ? -REACH : REACH) * metre);
    stage.paintScenery(reach);
    labels.arrange(cards());
  }

  /**
   * Set the poses of this tick, and return whether anything is moving.
   * @param {number} tick
   */
  pose(tick) {
    const playing = this.clips.filter(({ start }) => start <= tick);
    const shown = playing.map(({ slow, end }) => Math.min(slow ? tick - (tick % SLOW_STEP) : tick, end));
    playing.forEach((clip, k) => clip.apply(this.stage.poses, shown[k]));
    if (playing.length) this.posed = String(shown);
    this.clips = this.clips.filter(({ end }) => end > tick);
    return this.clips.some(({ start, slow }) => !slow && start <= tick + SOON);
  }

  /**
   * @param {number[]} satisfaction
   * @param {import("../../../recorder/page/static/clips.js").Delivery[]} deliveries
   * @param {number} tick
   * @param {number} held
   */
  show(satisfaction, deliveries, tick, held) {
    this.stage.paintFigures(satisfaction, this.posed);
    const ball = this.pointed?.kind === "fetch" && !this.pointed.button.disabled ? this.pointed.index : held;
    this.labels.show(satisfaction, deliveries, tick, ball);
    for (const target of this.targets.all) target.ring.classList.toggle("pointed", target === this.pointed && !target.button.disabled);
  }

  /**
   * Let a ball's picture fly to the receiver who was promised it.
   * @param {number} ball
   * @param {number} receiver
   */
  toss(ball, receiver) {
    const { stage, setting } = this;
    if (matchMedia("(prefers-reduced-motion)").matches) return;
    const flying = add(stage.world, "div", "tossed");
    ballIn(flying, setting.looks[setting.balls[ball].look], HAS_CUES);
    const ends = [stage.onPage(setting.lying[ball]), stage.box("body", receiver)].map(middleOf);
    const translate = ends.map(([x, y]) => `${x}px ${y}px`);
    flying.animate({ translate }, { duration: TOSS, easing: "ease-out" }).onfinish = () => flying.remove();
  }
}
