// The coach for one seat: the host's buttons, the news of a change, and the warning before a first question.
import { all, asName, fill, one, targetOf, write } from "../dom.js";

let wouldCostMyRating = false;

/** @param {Scene} scene */
export function drawCoachedSeats(scene) {
  const mine = scene.seats[scene.you ?? -1];
  wouldCostMyRating = Boolean(mine?.coached && !mine.was_coached);
  for (const form of all("[data-coached-seat]")) {
    const seat = scene.seats[Number(form.dataset.coachedSeat)];
    form.hidden = !seat?.face.person;
    if (!seat) continue;
    one("[name=coached]", form).toggleAttribute("disabled", seat.coached);
    const label = seat.coached
      ? gettext("Turn the coach off for %(name)s")
      : gettext("Allow the coach for %(name)s");
    write(one("button span", form), fill(label, { name: asName(seat.name) }));
  }
}

/**
 * Who has just been given the coach, lost it, or first asked it.
 * @param {Scene | null} before
 * @param {Scene} now
 * @returns {string} empty if nobody has
 */
export function coachingNews(before, now) {
  const asker = now.seats.find((seat, at) => before && seat.was_coached && !before.seats[at]?.was_coached);
  if (asker && asker !== now.seats[now.you ?? -1])
    return fill(gettext("%(name)s asked the coach, and isn’t rated."), { name: asName(asker.name) });
  const index = now.seats.findIndex((seat, at) => before && seat.coached !== before.seats[at]?.coached);
  const seat = now.seats[index];
  if (!seat) return "";
  if (index === now.you)
    return seat.coached ? gettext("You may ask the coach on your turn.") : gettext("Your coach is off.");
  const news = seat.coached ? gettext("%(name)s may ask the coach.") : gettext("%(name)s’s coach is off.");
  return fill(news, { name: asName(seat.name) });
}

// Captured, so that a no comes before the question is sent.
document.addEventListener(
  "click",
  (event) => {
    if (!wouldCostMyRating || !targetOf(event, "#ask-coach")) return;
    if (!confirm(gettext("Ask the coach? This game then won’t count for your rating.")))
      event.stopPropagation();
  },
  { capture: true },
);
