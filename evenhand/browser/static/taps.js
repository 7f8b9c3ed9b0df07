// A double tap counts as one tap. Otherwise its second half would land on whatever a dialog has just uncovered.

const DOUBLE_TAP = 500; // milliseconds
const SAME_SPOT = 16; // pixels

/**
 * @param {Element} guarded A click inside it is dropped if it comes just after another click on the same spot.
 * @param {boolean} repeats Whether quick taps on one and the same thing all count.
 */
export function dropSecondTaps(guarded, repeats) {
  /** @param {MouseEvent} tap */
  const thingOf = (tap) => /** @type {Element} */ (tap.target).closest("button, .stage");
  /** @type {MouseEvent | undefined} */
  let last;
  /** @param {MouseEvent} tap */
  const look = (tap) => {
    if (!tap.detail) return; // it came from a key or a script
    const isSoon = last && tap.timeStamp < last.timeStamp + DOUBLE_TAP;
    const isNear = last && Math.hypot(tap.x - last.x, tap.y - last.y) < SAME_SPOT;
    const isRepeat = repeats && last && thingOf(last) === thingOf(tap);
    if (isSoon && isNear && !isRepeat && tap.composedPath().includes(guarded)) tap.stopPropagation();
    else last = tap;
  };
  document.addEventListener("click", look, { capture: true });
}
