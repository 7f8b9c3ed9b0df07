// Below the court of a player who chooses first: each receiver's row, with its tally of promised balls.
import { add, write } from "../../../recorder/page/static/dom.js";
import { ballIn } from "../../../recorder/page/static/icons.js";
import { HAS_CUES, aboutReceiver, say } from "./say.js";

export class Tray {
  /**
   * @param {import("./court.js").Court} court
   * @param {(receiver: number, look: number) => void} takeBack
   * @param {(receiver: number) => void} giveTheRest
   */
  constructor({ setting, targets }, takeBack, giveTheRest) {
    this.setting = setting;
    this.targets = targets;
    this.takeBack = takeBack;
    this.rows = targets.receivers.map((target) => {
      const row = /** @type {HTMLElement} */ (target.button.parentElement);
      const [tally, rest] = [add(row, "div", "tally"), add(row, "button", "button rest", say("rest"))];
      rest.setAttribute("aria-label", `${say("rest")}: ${setting.receivers[target.index].name}`);
      rest.hidden = setting.balls.length < 2;
      rest.onclick = () => {
        giveTheRest(target.index);
        target.button.focus();
      };
      tally.onclick = (event) => event.target === tally && target.button.click(); // the whole row stands for the receiver
      const gauge = HAS_CUES ? add(target.button, "span", "gauge") : undefined;
      /** @type {Map<number, HTMLElement>} By look. */
      const chips = new Map();
      return { target, tally, rest, gauge, chips, plus: add(target.button, "span", "plus") };
    });
  }

  /**
   * @param {import("./promises.js").Promises} promises
   * @param {number[]} satisfaction
   */
  show({ all, free, held }, satisfaction) {
    const { setting } = this;
    const isFree = new Set(free);
    for (const { index, button, ring } of this.targets.balls) {
      button.disabled = !isFree.has(index);
      button.setAttribute("aria-pressed", String(index === held));
      for (const one of [button, ring]) one.classList.toggle("chosen", index === held);
    }
    for (const row of this.rows) {
      const { index, button, number, description } = row.target;
      const adds = setting.adds[setting.balls[held]?.look]?.[index];
      write(row.plus, HAS_CUES && held >= 0 ? `+${Number(adds.toPrecision(2))}` : "+");
      write(description, aboutReceiver(setting, index, satisfaction[index], held));
      if (number) write(number, satisfaction[index].toFixed(2));
      row.gauge?.style.setProperty("--share", String(satisfaction[index]));
      button.setAttribute("aria-disabled", String(held < 0));
      row.rest.disabled = free.length < 2;
      this.#tally(row, all.filter(({ receiver }) => receiver === index).map(({ ball }) => setting.balls[ball]));
    }
  }

  /**
   * A button for each look, with its count. Buttons that stay keep their place, and the keyboard's focus.
   * @param {Tray["rows"][number]} row
   * @param {import("../../../recorder/page/static/stage.js").Ball[]} balls
   */
  #tally({ target, tally, chips }, balls) {
    const { looks, receivers } = this.setting;
    for (const look of new Set([...chips.keys(), ...balls.map((ball) => ball.look)])) {
      const alike = balls.filter((ball) => ball.look === look);
      let chip = chips.get(look);
      if (!chip) {
        chips.set(look, (chip = add(tally, "button", "button")));
        ballIn(chip, looks[look], HAS_CUES);
        add(chip, "span", "count");
        chip.onclick = () => this.takeBack(target.index, look);
      }
      if (alike.length) {
        const words = say("take_back", { ball: alike[alike.length - 1].name, receiver: receivers[target.index].name });
        chip.setAttribute("aria-label", alike.length > 1 ? `${words} (× ${alike.length})` : words);
        write(/** @type {Element} */ (chip.lastElementChild), alike.length > 1 ? `×${alike.length}` : "");
      } else {
        if (chip === document.activeElement) target.button.focus();
        chip.remove();
        chips.delete(look);
      }
    }
  }
}
