// The text and sounds of a run against the clock: the time, the prompt, the buttons, the queued pairs, and news for screen readers.
import { TICKS_A_SECOND, minutes } from "../../../recorder/page/static/clips.js";
import { add, find, write } from "../../../recorder/page/static/dom.js";
import { ballIn, symbolIn } from "../../../recorder/page/static/icons.js";
import { HAS_CUES, aboutReceiver, say } from "./say.js";
import { speaker } from "./speaker.js";

/** @typedef {import("./match.js").Move} Move */
/** @typedef {import("./match.js").Match} Match */

const WARNING_SECONDS = 5;
const REMINDER = 2000; // milliseconds

export class Hud {
  /** @type {Map<Move, HTMLButtonElement>} A button for each delivery that is chosen and not complete. */
  pairs = new Map();
  remindedAt = -Infinity;
  heard = { delivered: Infinity, left: 0, lying: Infinity };

  /**
   * @param {import("./targets.js").Targets} targets
   * @param {(give: Move) => void} withdraw
   */
  constructor(targets, withdraw) {
    this.targets = targets;
    this.withdraw = withdraw;
  }

  /** The player chose a receiver, but has no ball to give. */
  remind() {
    this.remindedAt = performance.now();
    speaker.play("refuse");
  }

  /**
   * @param {Match} match
   * @param {number[]} satisfaction
   */
  show(match, satisfaction) {
    const { scene, tick, ahead } = match;
    const { held, given } = match.prospect;
    const deliveries = match.outlook.course.deliveries.filter((delivery) => delivery.tick <= tick);
    const left = Math.ceil((scene.limit - (match.isOver ? match.outlook.tick : tick)) / TICKS_A_SECOND);
    const free = scene.balls.map((ball, index) => ball.arrives <= tick && !given.has(index));
    write(find("#clock .time"), minutes(left));
    write(find("#clock .level"), say("delivered", { done: deliveries.length, all: scene.balls.length }));
    find("#clock .gauge").style.setProperty("--share", ((left * TICKS_A_SECOND) / scene.limit).toFixed(2));
    find("#clock").classList.toggle("urgent", left <= WARNING_SECONDS);
    const prompt = this.#prompt(match, held, free.includes(true), given.size < scene.balls.length);
    write(find("#prompt"), prompt && say(prompt));
    find("#prompt").dataset.prompt = prompt;
    find("#put-down").ariaDisabled = String(held < 0 || match.isClosed);
    find("#done").ariaDisabled = String(match.isClosed);
    find("#restart")?.setAttribute("aria-disabled", String(match.isClosed || !(match.started || ahead.length)));
    for (const { kind, index, button, ring, description, number } of this.targets.all) {
      const isBall = kind === "fetch";
      const chosen = ahead.some((move) => move.kind === kind && move.index === index);
      ring.classList.toggle("chosen", chosen);
      button.classList.toggle("chosen", chosen || (isBall && index === held));
      if (number) write(number, satisfaction[index].toFixed(2));
      button.disabled = isBall && !free[index];
      if (!isBall) write(description, aboutReceiver(scene, index, satisfaction[index], held));
    }
    this.#showPairs(match);
    this.#announce(match, deliveries, left);
  }

  /**
   * Which of the words to show at the top of the page.
   * @param {Match} match
   * @param {number} held
   * @param {boolean} anyFree
   * @param {boolean} anyLeft
   */
  #prompt(match, held, anyFree, anyLeft) {
    if (match.offline) return "offline";
    if (match.isOver) return String(match.outlook.ended).replace("-", "_");
    if (match.isClosed) return "";
    if (held >= 0) return "choose_receiver";
    if (!anyFree) return anyLeft ? "more_to_come" : "";
    if (performance.now() < this.remindedAt + REMINDER) return "ball_first";
    return match.ahead.length ? "choose_next" : "choose_ball";
  }

  /** @param {Match} match */
  #showPairs({ scene, ahead, queue }) {
    const gives = ahead.filter(({ kind }) => kind === "give");
    for (const give of gives.filter((move) => !this.pairs.has(move))) {
      const [ball, receiver] = [scene.balls[give.ball ?? 0], scene.receivers[give.index]];
      const button = Object.assign(add(find("#queue"), "button", "button"), { onclick: () => this.withdraw(give) });
      button.setAttribute("aria-label", say("cancel", { ball: ball.name, receiver: receiver.name }));
      ballIn(button, scene.looks[ball.look], HAS_CUES);
      add(button, "span", "", "→");
      symbolIn(button, receiver);
      add(button, "span", "", receiver.name);
      this.pairs.set(give, button);
    }
    for (const [give, button] of this.pairs) {
      button.disabled = !queue.includes(give);
      if (!gives.includes(give) && this.pairs.delete(give)) button.remove();
    }
  }

  /**
   * @param {Match} match
   * @param {import("../../../recorder/page/static/clips.js").Delivery[]} deliveries
   * @param {number} left
   */
  #announce({ scene, tick, isOver }, deliveries, left) {
    const before = this.heard;
    const arrived = scene.balls.filter((ball) => ball.arrives <= tick).length;
    this.heard = { delivered: deliveries.length, left, lying: arrived };
    if (deliveries.length > before.delivered) {
      const { ball, receiver } = deliveries[deliveries.length - 1];
      write(find("#news"), say("got", { ball: scene.balls[ball].name, receiver: scene.receivers[receiver].name }));
      speaker.play("delivery");
    } else if (arrived > before.lying) {
      write(find("#news"), say("arrived", { count: arrived - deliveries.length }));
    } else if (left < before.left && left <= WARNING_SECONDS) {
      if (left === WARNING_SECONDS) write(find("#news"), say("seconds_left", { seconds: left }));
      speaker.play(isOver || !left ? "time-up" : "warning");
    }
  }
}
