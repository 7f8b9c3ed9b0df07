// What a player who chooses first has promised, and the ball in hand. The browser keeps it, so a tap needs no server.

/** @typedef {{ball: number, receiver: number}} Promised */

export class Promises {
  /** @type {Promised[]} In the order in which they were made. */
  all = [];
  /** How long the player has thought. */
  seconds = 0;
  /** The ball that the next receiver gets, or -1 if none is left. */
  held = 0;

  /**
   * @param {import("./court.js").Setting} setting
   * @param {string} key The attempt's.
   * @param {boolean} resuming
   */
  constructor(setting, key, resuming) {
    this.setting = setting;
    this.place = `promises ${key}`;
    if (!resuming) return;
    /** @type {{promises?: string[][], seconds?: number}} */
    const kept = withStorage((storage) => JSON.parse(storage.getItem(this.place) ?? "")) ?? {};
    this.seconds = kept.seconds ?? 0;
    for (const names of kept.promises ?? []) {
      const [ball, receiver] = [setting.balls, setting.receivers].map((all, k) => all.findIndex(({ name }) => name === names[k]));
      if (ball >= 0 && receiver >= 0 && this.hold(ball)) this.give(receiver);
    }
  }

  get free() {
    const promised = new Set(this.all.map(({ ball }) => ball));
    return [...this.setting.balls.keys()].filter((ball) => !promised.has(ball));
  }

  /** As the server takes them. */
  get named() {
    const { balls, receivers } = this.setting;
    return { promises: this.all.map(({ ball, receiver }) => [balls[ball].name, receivers[receiver].name]), seconds: this.seconds };
  }

  /** @param {number} ball */
  hold(ball) {
    const isFree = this.free.includes(ball);
    if (isFree) this.held = ball;
    return isFree;
  }

  /**
   * The next ball that is alike then comes to hand, or else the first that is left.
   * @param {number} receiver
   */
  give(receiver) {
    const { held, setting } = this;
    if (held < 0) return false;
    this.all.push({ ball: held, receiver });
    const { free } = this;
    this.held = free.find((ball) => setting.balls[ball].look === setting.balls[held].look) ?? free.at(0) ?? -1;
    return true;
  }

  /**
   * The last such ball that the receiver was promised comes back to hand.
   * @param {number} receiver
   * @param {number} look
   */
  takeBack(receiver, look) {
    const last = this.all.findLastIndex((one) => one.receiver === receiver && this.setting.balls[one.ball].look === look);
    this.held = this.all.splice(last, 1)[0].ball;
  }

  clear() {
    [this.all, this.held] = [[], 0];
  }

  /** @param {number[]} start Everybody's satisfaction without any ball. */
  satisfaction(start) {
    const { balls, adds } = this.setting;
    const after = [...start];
    for (const { ball, receiver } of this.all) after[receiver] = Math.min(after[receiver] + adds[balls[ball].look][receiver], 1);
    return after;
  }

  keep() {
    withStorage((storage) => storage.setItem(this.place, JSON.stringify(this.named)));
  }

  forget() {
    withStorage((storage) => storage.removeItem(this.place));
  }
}

/**
 * A browser may refuse to store anything. The game then goes on without.
 * @param {(storage: Storage) => any} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
