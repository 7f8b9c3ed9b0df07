// Little pictures of the game's things.
import { add } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";

/**
 * The mark of a receiver's group, which has a shape as well as a colour.
 * @param {Element} parent
 * @param {import("./stage.js").Receiver} receiver
 */
export function symbolIn(parent, { colour, symbol }) {
  Object.assign(add(parent, "span", "symbol").style, { background: colour, clipPath: symbol });
}

/**
 * @param {Element} parent
 * @param {import("./stage.js").Look | import("./stage.js").Sort} look
 * @param {boolean} lettered Without cues, a ball shows its pattern and never its letter.
 */
export function ballIn(parent, { size, pattern, letter }, lettered = true) {
  const ball = parent.appendChild(document.createElementNS(SVG, "svg"));
  ball.classList.add("ball");
  ball.setAttribute("viewBox", "-1 -1 2 2");
  ball.style.setProperty("--size", String(size));
  if (letter && lettered) {
    ball.classList.add("lettered");
    const text = Object.assign(ball.appendChild(document.createElementNS(SVG, "text")), { textContent: letter });
    text.setAttribute("transform", `scale(${letter.length > 1 ? 0.07 : 0.095})`); // browsers enlarge a tiny font
    return;
  }
  if (!pattern) return;
  const path = ball.appendChild(document.createElementNS(SVG, "path"));
  path.setAttribute("d", pattern.path);
  path.setAttribute("fill", pattern.ink);
}
