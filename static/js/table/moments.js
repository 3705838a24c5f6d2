// The game's moments: the sound of each, and the winner's ovation.
import { asName, fill, make, one, write } from "../dom.js";
import { drawFace } from "../face.js";
import { listed } from "../language.js";
import { announce } from "./alerts.js";
import { pace, sleep } from "./motion.js";
import { playSound } from "./sound.js";
import { isRoundOver } from "./words.js";

const CONFETTI = 36;

/**
 * @param {Scene | null} before
 * @param {Scene} now
 */
export function soundMoment(before, now) {
  if (before?.round !== now.round) return;
  const mine = now.you === null ? null : now.seats[now.you];
  const bidsIn = (/** @type {Scene} */ scene) => scene.seats.filter((seat) => seat.has_bid).length;
  if (now.takenBy !== undefined && before.takenBy === undefined) {
    if (mine && isRoundOver(now)) playSound(mine.tricks === mine.bid ? "made" : "missed");
    else if (mine && now.takenBy === now.you) playSound(mine.tricks > (mine.bid ?? 0) ? "missed" : "trick");
    else playSound("card");
  } else if (now.trick.length > before.trick.length) {
    playSound("card");
  } else if (bidsIn(now) > bidsIn(before)) {
    playSound("bid");
  }
}

/**
 * Shows who won, for a little longer than a trick stays.
 * @param {Scene} scene the game's last
 */
export async function applaud({ seats, you }) {
  const best = Math.max(...seats.map((seat) => seat.score));
  const winners = seats.filter((seat) => seat.score === best);
  const names = listed(winners.map((seat) => asName(seat.name)));
  const theirs = fill(ngettext("%(names)s wins!", "%(names)s share the win!", winners.length), { names });
  const title =
    winners.length === 1 && you !== null && winners[0] === seats[you] ? gettext("You win!") : theirs;
  write(one("#ovation-title"), title);
  one("#ovation-faces").replaceChildren(...winners.map((seat) => drawFace(seat.face)));
  one("#confetti").replaceChildren(...Array.from({ length: CONFETTI }, scrapOfPaper));
  one("#ovation").hidden = false;
  announce([title]);
  playSound("won");
  await sleep(1.5 * pace("trick"));
}

function scrapOfPaper() {
  const scrap = make("i", "");
  scrap.style.left = `${100 * Math.random()}%`;
  scrap.style.animationDelay = `${Math.random()}s`;
  scrap.style.animationDuration = `${1.6 + Math.random()}s`;
  return scrap;
}
