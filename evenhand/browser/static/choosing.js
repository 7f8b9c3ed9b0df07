// A run with no clock: the player promises the balls, and then watches the robot deliver them.
import { Clip, TICKS_A_SECOND, satisfactionAt } from "../../../recorder/page/static/clips.js";
import { find, write } from "../../../recorder/page/static/dom.js";
import { ask } from "./line.js";
import { Promises } from "./promises.js";
import { HAS_CUES, say } from "./say.js";
import { speaker } from "./speaker.js";
import { Tray } from "./tray.js";

/**
 * @typedef {object} Show The robot's work, as the server has filmed it.
 * @property {import("../../../recorder/page/static/clips.js").Filmed} clip
 * @property {import("../../../recorder/page/static/clips.js").Course} course
 * @property {number} frames
 * @property {number} seconds How long it should take on screen.
 */

// In seconds, from the moment that the log is saved:
const LONGEST_SHOW = 7.8;
const LAST_LOOK = 0.8;
const LONG_AGO = -1000; // the tick of a promise, so that no "+0.5" shows for it
const SMOOTH = 8; // ticks; between frames that are farther apart, a blend would squash a robot that turns

export class Choosing {
  isOver = false;
  offline = false;
  /** When the player's time was last counted, while it runs. */
  since = NaN;
  /** @type {Promise<unknown>} */
  begun = Promise.resolve();
  /** @type {(() => void) | undefined} It draws the delivery as it is now. */
  drawDelivery = undefined;

  /**
   * @param {import("./court.js").Court} court
   * @param {import("./match.js").State} state
   * @param {(id: string) => void} interrupt It opens that dialog.
   */
  constructor(court, state, interrupt) {
    this.court = court;
    this.state = state;
    this.promises = new Promises(court.setting, state.key, state.started);
    this.tray = new Tray(
      court,
      (receiver, look) => {
        this.promises.takeBack(receiver, look);
        this.#announce("");
        speaker.play("put-down");
        this.update();
      },
      (receiver) => {
        while (this.promises.free.length > 1) this.promises.give(receiver);
        this.choose("give", receiver);
      },
    );
    court.begin(state.clip);
    find("#deliver").onclick = () => {
      const count = this.promises.free.length;
      write(find("#undelivered"), say("undelivered", { count }));
      if (count) interrupt("finishing");
      else this.#deliver();
    };
    find("#finish").onclick = () => this.#deliver();
    find("#skip").onclick = () => location.replace("./");
  }

  get hasMoved() {
    return this.promises.all.length > 0;
  }

  /** The server hears that the player has begun, so that they can go on if the level is closed. */
  start() {
    const message = { key: this.state.key, number: this.state.count, kind: "wait", tick: 0 };
    this.state.started = true;
    this.begun = ask("moves", (failing) => this.#report(failing), message);
    this.update();
  }

  /**
   * It returns false, because the keyboard's focus should stay where it is: the next ball is already in hand.
   * @param {string} kind
   * @param {number} index
   */
  choose(kind, index = -1) {
    const { promises, court } = this;
    const ball = promises.held;
    if (this.isOver) return false;
    if (kind === "restart") promises.clear();
    if (kind === "fetch" && promises.hold(index)) speaker.play("select");
    if (kind === "give" && promises.give(index)) {
      const { balls, receivers } = court.setting;
      this.#announce(say("promised", { ball: balls[ball].name, receiver: receivers[index].name }));
      speaker.play("select");
      court.toss(ball, index);
    }
    this.update();
    return kind === "fetch";
  }

  keep() {
    const { promises } = this;
    if (this.isOver || !this.state.started) return;
    promises.seconds += (performance.now() - this.since) / 1000 || 0;
    this.since = document.hidden || document.querySelector("#paused[open], #lost[open]") ? NaN : performance.now();
    promises.keep();
  }

  update() {
    const { promises, court } = this;
    const prompt = this.offline ? "offline" : this.isOver ? "" : promises.held < 0 ? "all_promised" : "who_gets";
    write(find("#prompt"), prompt && say(prompt));
    find("#prompt").dataset.prompt = prompt;
    if (this.drawDelivery) return this.drawDelivery();
    this.keep();
    const start = satisfactionAt(this.state.course, 0);
    const satisfaction = HAS_CUES ? promises.satisfaction(start) : start;
    court.begin(this.state.clip, promises.all.map(({ ball }) => ball));
    court.show(satisfaction, promises.all.map((one) => ({ ...one, tick: LONG_AGO, gain: "" })), 0, promises.held);
    this.tray.show(promises, satisfaction);
    find("#deliver").classList.toggle("main", promises.held < 0);
    find("#restart")?.setAttribute("aria-disabled", String(!this.hasMoved));
  }

  /**
   * A screen reader also hears which ball has come to hand.
   * @param {string} news
   */
  #announce(news) {
    const next = this.court.setting.balls[this.promises.held];
    write(find("#news"), [news, next && `${next.name}: ${say("who_gets")}`].filter(Boolean).join(". "));
  }

  /** @param {boolean} failing */
  #report(failing) {
    this.offline = failing;
    this.update();
  }

  /** The log is saved first. The show is only a reward, so the page goes on in time even if it never comes. */
  async #deliver() {
    if (this.isOver) return;
    this.keep();
    this.isOver = find("#game").inert = true;
    await this.begun;
    await ask("deliver", (failing) => this.#report(failing), { key: this.state.key, ...this.promises.named });
    this.promises.forget();
    const deadline = performance.now() + 1000 * LONGEST_SHOW;
    setTimeout(() => location.replace("./"), 1000 * LONGEST_SHOW);
    Object.assign(find("#game"), { inert: false }).classList.add("delivering");
    find("#skip").focus();
    this.court.arrange();
    this.update();
    this.#perform(await ask("delivery", () => {}), deadline);
  }

  /**
   * @param {Show} show
   * @param {number} deadline
   */
  #perform({ clip, course, frames, seconds }, deadline) {
    const { court } = this;
    const [began, step] = [performance.now(), clip.end / Math.max(frames - 1, 1)];
    const length = Math.max(Math.min(seconds, (deadline - began) / 1000 - LAST_LOOK), 1e-3);
    const speed = clip.end / (length * TICKS_A_SECOND) || 1;
    const deliveries = course.deliveries.map((one) => ({ ...one, tick: one.tick / speed })); // a label stays its usual time
    let heard = 0;
    court.begin(this.state.clip);
    court.clips.push(new Clip(clip));
    this.drawDelivery = () => {
      const shown = ((performance.now() - began) / 1000) * TICKS_A_SECOND;
      const tick = Math.min(shown * speed, clip.end);
      court.pose(step > SMOOTH && tick < clip.end ? tick - (tick % step) : tick);
      court.show(satisfactionAt(course, tick), deliveries, shown, -1);
      const done = course.deliveries.filter((one) => one.tick <= tick).length;
      write(find("#clock .level"), say("delivered", { done, all: court.setting.balls.length }));
      if (done > heard) speaker.play("delivery");
      heard = done;
    };
    const draw = () => {
      this.drawDelivery?.();
      if (performance.now() < began + 1000 * length) requestAnimationFrame(draw);
      else this.drawDelivery?.();
    };
    draw();
    setTimeout(() => location.replace("./"), 1000 * (length + LAST_LOOK));
  }
}
