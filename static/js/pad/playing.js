// The dialog that says who plays the round on show.
import { all, asName, fill, make, one, write } from "../dom.js";

/**
 * @param {PadData} pad
 * @param {import("./draft.js").Draft} draft
 */
export function drawPlaying(pad, draft) {
  const { number, cards, dealer, order } = draft.deal;
  const list = one("#playing-list");
  const listed = JSON.stringify(pad.names);
  // The boxes are kept, so that a keyboard or a screen reader keeps its place among them.
  if (list.dataset.listed !== listed) list.replaceChildren(...pad.names.map(tickBox));
  list.dataset.listed = listed;
  /** @type {HTMLInputElement[]} */ (all("input", list)).forEach((box, seat) => {
    box.checked = order.includes(seat);
    box.disabled = box.checked && order.length <= pad.fewest;
  });
  const help = draft.isCorrection
    ? gettext("Untick anyone who sat out round %(number)s.")
    : gettext("Untick anyone who sits out. They score nothing until you deal them in again.");
  write(one("#playing-help"), fill(help, { number }));
  const deal = ngettext("%(name)s deals %(cards)s card", "%(name)s deals %(cards)s cards", cards);
  write(one("#playing-deal"), fill(deal, { name: asName(pad.names[dealer]), cards }));
  one("#playing-fewest").hidden = order.length > pad.fewest;
}

/**
 * @param {string} name
 * @param {number} seat
 */
function tickBox(name, seat) {
  const box = Object.assign(document.createElement("input"), { type: "checkbox", value: String(seat) });
  return make("label", "check", box, make("span", "", asName(name)));
}
