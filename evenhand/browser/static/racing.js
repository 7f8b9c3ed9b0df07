// A run against the clock. It turns taps into moves, and keeps the picture up to date as time passes.
import { TICKS_A_SECOND, satisfactionAt } from "../../../recorder/page/static/clips.js";
import { find, write } from "../../../recorder/page/static/dom.js";
import { Hud } from "./hud.js";
import { Match } from "./match.js";
import { say } from "./say.js";
import { speaker } from "./speaker.js";

// In milliseconds:
const IDLE = 100; // between updates while nothing moves, and between changes of the text
const LONGEST_STEP = 1000; // a longer gap between updates means that the device was asleep
const LINGER = 1500; // how long the end of the run stays in view

export class Racing {
  before = performance.now();
  wasRunning = false;
  overSince = Infinity;
  saidAt = 0;
  cancel = () => {};

  /**
   * @param {import("./court.js").Court} court
   * @param {import("./match.js").State} state
   * @param {(id: string) => void} interrupt It opens that dialog.
   */
  constructor(court, state, interrupt) {
    this.court = court;
    this.hud = new Hud(court.targets, (move) => {
      this.match.withdraw(move);
      speaker.play("put-down");
      this.update();
    });
    this.match = this.#take(state);
    find("#put-down").onclick = () => this.choose("put-down");
    find("#done").onclick = () => {
      this.update();
      this.#offerToFinish();
      if (!this.match.isClosed) interrupt("finishing");
    };
    find("#finish").onclick = () => this.choose("stop");
    find("#finish-without").onclick = () => {
      this.match.queue = [];
      this.choose("stop");
    };
  }

  get hasMoved() {
    return this.match.started || this.match.ahead.length > 0;
  }

  get isOver() {
    return this.match.isOver;
  }

  /** Bring the clock and the picture up to now. Only a moving picture is drawn at every frame. */
  update(inAFrame = false) {
    const { match, court } = this;
    const now = performance.now();
    match.advance(this.wasRunning && now - this.before < LONGEST_STEP ? ((now - this.before) / 1000) * TICKS_A_SECOND : 0);
    this.before = now;
    this.wasRunning = !document.hidden && !document.querySelector("dialog[open]");
    if (match.isOver) this.overSince = Math.min(this.overSince, now);
    const { course } = match.outlook;
    const satisfaction = satisfactionAt(course, match.isOver ? match.outlook.tick : match.tick);
    court.clips.push(...match.clips.splice(0));
    const moving = court.pose(match.tick);
    const sinceTheEnd = (Math.max(now - this.overSince, 0) / 1000) * TICKS_A_SECOND; // the last gain's label goes away
    court.show(satisfaction, course.deliveries, match.tick + sinceTheEnd, match.prospect.held);
    if (!inAFrame || !moving || now > this.saidAt + IDLE) {
      this.hud.show(match, satisfaction);
      this.saidAt = now;
    }
    find("#game").dataset.tick = String(Math.floor(match.tick + 1e-6));
    this.cancel();
    if (now > this.overSince + LINGER) {
      location.replace("./");
    } else if (this.wasRunning && moving) {
      const frame = requestAnimationFrame(() => this.update(true));
      this.cancel = () => cancelAnimationFrame(frame);
    } else if (this.wasRunning) {
      const timer = setTimeout(() => this.update(), IDLE);
      this.cancel = () => clearTimeout(timer);
    }
  }

  /**
   * Choose a move, and return whether it was accepted.
   * @param {string} kind
   * @param {number} [index]
   */
  choose(kind, index) {
    this.update();
    const isTaken = this.match.choose(kind, index);
    if (isTaken) speaker.play(kind === "put-down" ? kind : "select");
    else if (kind === "give") this.hud.remind();
    this.update();
    return isTaken;
  }

  /** The first move starts the clock. If no ball is on the ground yet, no move is possible, so the clock starts now. */
  start() {
    if (this.match.scene.balls.every(({ arrives }) => arrives)) this.match.bookmark();
    this.update();
  }

  /** Let a reload carry on from this moment. */
  keep() {
    if (this.match.started) this.match.bookmark();
  }

  #offerToFinish() {
    const { scene, queue, prospect } = this.match;
    const count = queue.filter(({ kind }) => kind === "give").length;
    write(find("#queued"), count ? say("queued", { count }) : "");
    write(find("#undelivered"), say("undelivered", { count: scene.balls.length - prospect.given.size }));
    write(find("#finish"), say(count ? "finish_after" : "finish"));
    find("#finish-without").hidden = !count;
  }

  /**
   * @param {import("./match.js").State} state
   * @returns {Match}
   */
  #take(state) {
    this.court.begin(state.clip);
    return new Match(this.court.setting, state, (fresh) => {
      if (!fresh) return this.update();
      this.match = this.#take(fresh);
      this.start();
    });
  }
}
