// Draws what everyone may see: the round, the seats, the deck and the trick.
import { drawSuit, placeCard, suitName } from "../cards.js";
import { all, make, one, write } from "../dom.js";
import { Furniture } from "./furniture.js";
import { fly, pace, sleep } from "./motion.js";
import { drawPlate, makePlate } from "./plate.js";
import { bidsLine, firstLeader, roundFacts } from "./words.js";

export class Felt {
  #furniture = new Furniture();
  /** @type {import("./furniture.js").Place[]} Clockwise from my left. A watcher sees the first seat there. */
  #places = [];
  /** @type {number | null} */
  #you = null;

  /**
   * @param {Scene} scene
   * @param {number[]} [away]
   */
  draw(scene, away = []) {
    const isFirst = this.#seat(scene);
    const [round = "", cards] = roundFacts(scene);
    write(one("#round-number"), round);
    write(one("#round-cards"), ` · ${cards}`);
    write(one("#bids-total"), bidsLine(scene));
    drawTrump(scene);
    this.#furniture.setOut(scene, this.#places);
    scene.seats.forEach((_seat, index) => {
      const { plate, slot } = this.placeOf(index);
      drawPlate(plate, scene, index, away.includes(index));
      const played = drawSlot(slot, scene, index);
      if (!played || isFirst) return;
      const held = document.querySelector(`#hand [data-card="${played.dataset.face}"]`);
      fly(played, (held ?? one(".portrait", plate)).getBoundingClientRect(), { arriving: true });
    });
  }

  /** @param {number} seat */
  placeOf(seat) {
    const count = this.#places.length;
    const place = this.#places[(seat - (this.#you ?? -1) - 1 + count) % count];
    if (!place) throw new Error(`The table has no seat ${seat}`);
    return place;
  }

  /**
   * Sweeps the trick on to its winner's pile.
   * @param {number} winner
   */
  async gather(winner) {
    const { plate } = this.placeOf(winner);
    const pile = (plate.querySelector(".pile .newest") ?? plate).getBoundingClientRect();
    for (const card of all(".slot .card-holder")) fly(card, pile, { arriving: false });
    await sleep(pace("flight"));
    plate.classList.remove("taking");
  }

  /**
   * Shows for a moment, at their seat, what someone said. It takes the place of their last of that kind.
   * @param {number} seat
   * @param {string} text
   * @param {"bubble" | "speech"} kind a reaction, or a line of chat
   */
  say(seat, text, kind) {
    const { plate } = this.placeOf(seat);
    plate.querySelector(`.${kind}`)?.remove();
    const said = plate.appendChild(make("span", kind, make("bdi", "", text)));
    said.setAttribute("aria-hidden", "true"); // It is announced, with its speaker's name.
    setTimeout(() => said.remove(), pace("remark"));
  }

  /**
   * @param {Scene} scene
   * @returns {boolean} whether the seats had to be made
   */
  #seat({ seats, you }) {
    if (seats.length === this.#places.length && you === this.#you) return false;
    this.#you = you;
    this.#places = seats.map(() => ({ plate: makePlate(), slot: make("div", "slot", make("span", "mark")) }));
    one("#stage").dataset.seats = String(seats.length);
    one("#seats").replaceChildren(...this.#places.map(({ plate, slot }) => make("li", "seat", plate, slot)));
    if (you !== null) one("#own-plate").replaceChildren(this.placeOf(you).plate);
    return true;
  }
}

/** @param {Scene} scene */
function drawTrump({ trump, trump_card: card }) {
  if (card) placeCard(one("#trump-card"), card);
  else one("#trump-card").replaceChildren(drawSuit(trump));
  write(one("#trump-name"), trump ? suitName(trump) : gettext("none"));
}

/**
 * A seat's place on the felt holds its bid, and then its card.
 * @param {HTMLElement} slot
 * @param {Scene} scene
 * @param {number} index
 * @returns {HTMLElement | null} the card, if it is new
 */
function drawSlot(slot, scene, index) {
  const seat = scene.seats[index];
  const card = scene.trick.find((play) => play.seat === index)?.card;
  const worn = scene.foreheads.find((play) => play.seat === index)?.card;
  if (scene.phase === "bidding" && seat?.has_bid && !worn) slot.dataset.bid = String(seat.bid ?? "?");
  else delete slot.dataset.bid;
  slot.classList.toggle("forehead", Boolean(worn));
  slot.classList.toggle("winning", scene.winning === index);
  slot.classList.toggle("taken", scene.takenBy === index);
  slot.classList.toggle("awaited", scene.turn === index && scene.phase === "playing");
  const marks = worn ? [foreheadMark(scene, index)] : trickMarks(scene, index);
  one(".mark", slot).replaceChildren(...marks.map((mark) => make("span", "", mark)));
  return placeCard(slot, card ?? worn);
}

/**
 * @param {Scene} scene
 * @param {number} seat
 */
function foreheadMark(scene, seat) {
  return seat === firstLeader(scene) ? gettext("Leads") : gettext("Holds");
}

/**
 * @param {Scene} scene
 * @param {number} seat
 */
function trickMarks({ takenBy, trick, winning }, seat) {
  if (takenBy === seat) return [gettext("Wins")];
  const led = trick[0]?.seat === seat ? [gettext("Led")] : [];
  return winning === seat && trick.length > 1 ? [...led, gettext("Winning")] : led;
}
