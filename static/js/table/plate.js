// One person at the table: their face, the cards that they hold, their pile of tricks and their label.
import { all, asName, fill, make, one, write, writeToFit } from "../dom.js";
import { drawFace } from "../face.js";
import { isHeld, isRoundOver, need, tally, tricksPlayed } from "./words.js";

const ONE_LINE = 19; // The letters of a tally, its tick and a score that a roomy label holds.

export function makePlate() {
  const label = make("div", "label", make("span", "name"), make("span", "tally"), make("span", "score"));
  const pictures = ["portrait", "fan", "pile"].map((part) => make("span", part));
  return make("div", "plate", ...pictures, label, make("span", "facts"), make("span", "round-result"));
}

/**
 * @param {HTMLElement} plate
 * @param {Scene} scene
 * @param {number} index
 * @param {boolean} isAway
 */
export function drawPlate(plate, scene, index, isAway) {
  const seat = scene.seats[index];
  if (!seat) return;
  // A face may hold a live picture, so one that hasn't changed stays in the page.
  const earlier = plate.querySelector(".avatar");
  const face = drawFace(seat.face, earlier instanceof HTMLElement ? earlier : null);
  if (face !== earlier) one(".portrait", plate).replaceChildren(face);

  writeToFit(one(".name", plate), index === scene.you ? need(seat) : asName(seat.name));
  writeToFit(one(".tally", plate), tally(scene, seat));
  const { score } = seat;
  write(one(".score", plate), fill(ngettext("%(score)s pt", "%(score)s pts", score), { score }));
  one(".facts", plate).replaceChildren(...badges(scene, seat, index, isAway));
  stack(one(".fan", plate), index === scene.you ? 0 : cardsHeld(scene, index));
  drawPile(one(".pile", plate), seat);

  const isUnderWay = tricksPlayed(scene) > 0 && seat.bid !== null;
  const isExact = isUnderWay && seat.tricks === seat.bid;
  write(
    one(".round-result", plate),
    !isRoundOver(scene) ? "" : isExact ? gettext("Made it!") : gettext("Missed"),
  );
  const words = all(".tally, .score", plate).map((part) => part.textContent);
  plate.classList.toggle("wordy", words.join(isExact ? " ✓" : "").length > ONE_LINE);
  plate.classList.toggle("exact", isExact);
  plate.classList.toggle("over", isUnderWay && seat.tricks > (seat.bid ?? 0));
  plate.classList.toggle("to-move", scene.movers.includes(index) && !scene.paused && !isHeld(scene));
  plate.classList.toggle("taking", scene.takenBy === index);
  plate.classList.toggle("absent", isAway || seat.minded);
}

/**
 * @param {Scene} scene
 * @param {SeatState} seat
 * @param {number} index
 * @param {boolean} isAway
 */
function badges(scene, seat, index, isAway) {
  const found = [];
  if (scene.dealer === index) {
    const dealer = make("span", "badge dealer", make("span", "", gettext("Dealer")));
    dealer.dataset.initial = pgettext("the dealer’s button", "D");
    dealer.title = gettext("Dealer");
    found.push(dealer);
  }
  if (seat.minded) found.push(make("span", "badge absence", gettext("Bot playing")));
  else if (isAway) found.push(make("span", "badge absence", gettext("Away")));
  else if (seat.coached || (scene.coached && index === (scene.you ?? 0)))
    found.push(make("span", "badge coached", gettext("Coach on")));
  return found;
}

/**
 * @param {Scene} scene
 * @param {number} index
 */
function cardsHeld(scene, index) {
  const inTrick = scene.takenBy === undefined ? scene.trick : [];
  const isOneOut = [...inTrick, ...scene.foreheads].some((play) => play.seat === index);
  return scene.cards - tricksPlayed(scene) - Number(isOneOut);
}

/**
 * The bid is a stack of empty places, which the tricks fill and may overflow.
 * @param {HTMLElement} pile
 * @param {SeatState} seat
 */
function drawPile(pile, { bid, tricks }) {
  stack(pile, Math.max(bid ?? 0, tricks));
  [...pile.children].forEach((place, index) => {
    place.classList.toggle("won", index < tricks);
    place.classList.toggle("newest", index === tricks - 1);
    place.classList.toggle("extra", index >= (bid ?? 0));
  });
}

/**
 * Gives an element this many little cards, each of which knows its place among them.
 * @param {HTMLElement} holder
 * @param {number} count
 */
function stack(holder, count) {
  while (holder.children.length > Math.max(0, count)) holder.lastElementChild?.remove();
  while (holder.children.length < count) {
    const card = make("i", "");
    card.style.setProperty("--index", String(holder.children.length));
    holder.append(card);
  }
  holder.style.setProperty("--last", String(count - 1));
  holder.style.setProperty("--steps", String(Math.max(1, count - 1)));
}
