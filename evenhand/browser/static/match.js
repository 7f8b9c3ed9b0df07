// The page's side of a run: its clock, and the moves that the player has chosen. The server plays them.
import { Clip, TICKS_A_SECOND } from "../../../recorder/page/static/clips.js";
import { ask } from "./line.js";

/** @typedef {{kind: string, index: number, tick: number, ball?: number}} Move `index` is that of its ball or receiver. `ball` is in hand when it begins. */
/**
 * @typedef {object} Outlook What the server says that the last move leads to.
 * @property {number} count
 * @property {number} end The tick at which the provider is free again.
 * @property {string | null} ended
 * @property {number} tick The run's last, if it has ended.
 * @property {number} held
 * @property {import("../../../recorder/page/static/clips.js").Course} course
 * @property {import("../../../recorder/page/static/clips.js").Filmed | null} clip
 */
/** @typedef {Outlook & {key: string, started: boolean, clip: import("../../../recorder/page/static/clips.js").Filmed}} State Its clip is one frame, with the pose of every part. */

// A chosen move can be changed until this many ticks before it starts. Then it is sent, so that its clip comes in time.
// No move is shorter than this. So the connection's speed never decides whether a move can still be changed.
const LEAD = 24;
const BOOKMARK = 5 * TICKS_A_SECOND; // ticks between reports of the time, while the provider stands
const BREATH = 300; // milliseconds before the next report, if the server's clock is behind

export class Match {
  /** @type {Move[]} The chosen moves that can still be changed. */
  queue = [];
  /** @type {Move | undefined} The move that can no longer be changed, and has no answer yet. */
  settled = undefined;
  /** @type {{move: Move, end: number}[]} The moves that the server has answered. */
  made = [];
  /** @type {Clip[]} The clips that the court has not taken yet. */
  clips = [];
  asking = false;
  offline = false;
  /** When the last message was sent. */
  askedAt = 0;

  /**
   * @param {import("./court.js").Setting} scene
   * @param {State} state
   * @param {(fresh?: State) => void} changed Called after each try to reach the server. After a restart, it gets the new run.
   */
  constructor(scene, state, changed) {
    this.scene = scene;
    this.key = state.key;
    this.started = state.started;
    /** @type {Outlook} */
    this.outlook = state;
    this.tick = state.end;
    this.changed = changed;
  }

  get isOver() {
    return Boolean(this.outlook.ended) && this.#whole() >= this.outlook.end;
  }

  /** Whether nothing more can be chosen. */
  get isClosed() {
    return Boolean(this.outlook.ended) || this.#open().some(({ kind }) => kind === "stop" || kind === "restart");
  }

  /** The moves that are not complete. */
  get ahead() {
    return [...this.made.filter(({ end }) => end > this.tick).map(({ move }) => move), ...this.#open()];
  }

  /** Which ball will be in hand after the moves chosen so far, and which will have been given. */
  get prospect() {
    let { held } = this.outlook;
    const given = new Set(this.outlook.course.deliveries.map(({ ball }) => ball));
    for (const { kind, index } of this.#open()) {
      if (kind === "give") given.add(held);
      held = kind === "fetch" ? index : -1;
    }
    return { held, given };
  }

  /**
   * Move the clock on. It waits for the server where it must, so a slow connection costs no time of the run.
   * @param {number} ticks
   */
  advance(ticks) {
    const { end, ended } = this.outlook;
    const [next] = this.#open();
    const farthest = ended ? end : next ? Math.max(end, next.tick) : this.offline ? end : this.scene.limit;
    if (this.started) this.tick = Math.max(Math.min(this.tick + ticks, farthest), this.tick);
    this.#go();
  }

  /**
   * Add a move, or change the last one if it is of the same kind. It returns false if the move is not possible now.
   * @param {string} kind
   */
  choose(kind, index = -1) {
    if (this.isClosed) return false;
    const before = this.queue;
    if (kind === "restart") this.queue = [];
    if (kind === "stop") this.queue = this.queue.slice(0, this.queue.findLastIndex((move) => move.kind === "give") + 1);
    const dropped = this.queue.at(-1)?.kind === (kind === "put-down" ? "fetch" : kind);
    if (dropped) this.queue = this.queue.slice(0, -1);
    const { held, given } = this.prospect;
    const needless = kind === "fetch" ? index === held : kind === "put-down" && held < 0;
    if (needless) return dropped;
    if (kind === "fetch" ? given.has(index) : kind === "give" && held < 0) {
      this.queue = before;
      return false;
    }
    this.queue.push({ kind, index, tick: this.#whole(), ball: held });
    this.#go();
    return true;
  }

  /**
   * Cancel a delivery, and the walk to its ball, as far as they can still be changed.
   * @param {Move} give
   */
  withdraw(give) {
    const at = this.queue.indexOf(give);
    if (at >= 0) this.queue = this.queue.filter((move, k) => k !== at && !(k === at - 1 && move.kind === "fetch"));
  }

  /** Tell the server how far the clock is, so that a reload carries on from here. It also starts the clock. */
  bookmark() {
    const isNews = !this.started || this.#whole() > this.outlook.end;
    if (!isNews || this.asking || this.outlook.ended || this.#open().length) return;
    this.#send({ kind: this.tick < this.scene.limit ? "wait" : "time-up", index: -1, tick: this.#whole() });
  }

  #whole() {
    return Math.floor(this.tick + 1e-6);
  }

  #open() {
    return this.settled ? [this.settled, ...this.queue] : this.queue;
  }

  #go() {
    const { end, ended } = this.outlook;
    if (ended) return;
    if (this.tick >= end - LEAD || this.queue[0]?.kind === "restart") this.settled ??= this.queue.shift();
    if (this.settled && !this.asking) this.#send(this.settled);
    else if (this.tick >= Math.min(end + BOOKMARK, this.scene.limit) && performance.now() > this.askedAt + BREATH) this.bookmark();
  }

  /** @param {Move} move */
  async #send(move) {
    const { kind, index, tick } = move;
    const name = (kind === "fetch" ? this.scene.balls : this.scene.receivers)[index]?.name ?? "";
    /** @param {boolean} failing */
    const report = (failing) => {
      this.offline = failing;
      this.changed();
    };
    this.asking = true;
    this.askedAt = performance.now();
    /** @type {Outlook} */
    const outlook = await ask("moves", report, { key: this.key, number: this.outlook.count, kind, name, tick });
    if (kind === "restart") return this.changed(await ask("state", report));
    this.changed(); // the time that has passed was spent waiting
    this.asking = false;
    this.started = true;
    this.outlook = outlook;
    if (move === this.settled) this.settled = undefined;
    if (outlook.ended) [this.queue, this.settled] = [[], undefined];
    if (outlook.clip) this.clips.push(new Clip(outlook.clip));
    this.made.push({ move, end: outlook.end });
    this.changed();
  }
}
