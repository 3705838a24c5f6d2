// What the guide says, and the button that the learner presses when they have read it.
import { make, one, write } from "../dom.js";
import { announce } from "../table/alerts.js";
import { pace } from "../table/motion.js";

const next = one("#guide-next");
const inSummary = make("p", "");
inSummary.id = "lesson-in-summary";
one("#my-result").after(inSummary);

/** @param {string} text */
export function say(text) {
  write(one("#lesson span"), text);
  write(inSummary, text);
  announce([text]);
}

/**
 * Shows the button until it is pressed.
 * @param {string} label
 */
export async function pressed(label) {
  next.textContent = label;
  offer(next);
  const readableAt = performance.now() + pace("beat"); // A double tap must not skip a sentence.
  await new Promise((resolve) => (next.onclick = () => performance.now() >= readableAt && resolve(null)));
  next.blur();
  next.hidden = true;
  one("#stage").classList.remove("going-on");
}

export function offerWayOn() {
  offer(one("#guide-done"));
}

/** For a learner who taps a card when it is the button that waits. */
export function pointAtButton() {
  next.animate({ transform: ["none", "scale(1.08)", "none"] }, pace("beat"));
}

/** @param {HTMLElement} control */
function offer(control) {
  control.hidden = false;
  one("#stage").classList.add("going-on");
  control.focus();
}
