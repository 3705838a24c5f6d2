// The buttons that come and go. The server says who may do what; this only shows it.
import { all, fill, one, plain, targetOf, write } from "../dom.js";
import { postQuietly } from "../forms.js";
import { pace } from "./motion.js";
import { panelFor } from "./panels.js";
import { isMyTurn, nameAt } from "./words.js";

let nudgeStep = -1;
let nudgeTimer = 0;

/**
 * Posts the table's forms without leaving the page, unless data-then says where to go.
 * @param {(why: string) => void} explain
 */
export function watchForms(explain) {
  document.addEventListener("submit", async (event) => {
    const form = targetOf(event, "form");
    if (event.defaultPrevented || !(form instanceof HTMLFormElement)) return;
    event.preventDefault();
    const refusal = await postQuietly(form);
    const dialog = form.closest("dialog");
    const note = dialog?.querySelector(".problem");
    if (note) note.textContent = refusal ?? "";
    if (refusal && note) return;
    dialog?.close();
    if (refusal) explain(refusal);
    else if (form.dataset.then) location.assign(form.dataset.then);
  });
}

/**
 * Shows each data-may control whose action is allowed, and each data-when part whose moment it is.
 * @param {Scene} scene
 */
export function drawControls(scene) {
  /** @type {string[]} */
  const actions = scene.may.actions;
  for (const control of all("[data-may]")) control.hidden = !actions.includes(control.dataset.may ?? "");
  for (const form of all("[data-mind]")) form.hidden = !scene.may.mind.includes(Number(form.dataset.mind));

  delayNudge(scene.step);

  const awaited = scene.may.mind.find((seat) => scene.movers.includes(seat));
  /** @type {Record<string, boolean>} */
  const moments = {
    call: Boolean(scene.call_url),
    coach: actions.includes("ask_coach") && isMyTurn(scene),
    "last-trick": Boolean(scene.last_trick),
    mind: awaited !== undefined,
    minded: panelFor(scene) === "minded",
    paused: panelFor(scene) === "paused",
  };
  for (const part of all("[data-when]")) part.hidden = !moments[part.dataset.when ?? ""];
  for (const link of all("a[data-when=call]")) link.setAttribute("href", scene.call_url ?? "#");
  for (const form of all("[data-mind]")) {
    const name = nameAt(scene, Number(form.dataset.mind));
    write(one("span", form), fill(gettext("Let a bot play for %(name)s"), { name }));
  }
  if (awaited !== undefined) {
    one("#mind [name=position]").setAttribute("value", String(awaited));
    one("#mind button").title = fill(gettext("A bot plays for %(name)s until they are back"), {
      name: plain(nameAt(scene, awaited)),
    });
  }
}

/**
 * Keeps Nudge out of sight for the first few seconds of each turn, or it would flicker all game.
 * @param {number} step
 */
function delayNudge(step) {
  const nudge = document.querySelector("#nudge");
  if (!nudge || step === nudgeStep) return;
  nudgeStep = step;
  nudge.classList.add("early");
  clearTimeout(nudgeTimer);
  nudgeTimer = window.setTimeout(() => nudge.classList.remove("early"), pace("nudge"));
}
