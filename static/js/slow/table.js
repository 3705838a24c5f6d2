// A visit to a slow game: the table's own parts, drawing one round after another while moves wait for me.
import { fill, one, sleep, write } from "../dom.js";
import { getJson, post } from "../http.js";
import { pace } from "../play/cards.js";
import { Prompt, announce } from "../play/table/announcements.js";
import { Choices } from "../play/table/choices.js";
import { Felt } from "../play/table/felt.js";
import { pointAt, pressed } from "../play/table/going_on.js";
import { summarise } from "../play/table/recap.js";
import { playNoise, playSoundOfChange } from "../play/table/sound.js";
import { news } from "../play/table/words.js";
import { showBadge } from "./badge.js";
import { drawTricks, sinceInWords, unseenTricks, whenTaken } from "./since.js";

/**
 * @typedef {import("./since.js").SlowRound} SlowRound
 * @typedef {{turns: object[], rounds?: SlowRound[]}} Visit It has no rounds once the game is over.
 * @typedef {{visit?: Visit, status?: number, message?: string}} Answer
 */

const ANSWER_WITHIN = 20_000;
const note = one("#lesson");
const address = note.dataset.url ?? "";
const button = one("#go-on");

/** @type {Visit} */
let visit = JSON.parse(one("#visit").textContent ?? "");
const movesAtFirst = visit.turns.length;
/** @type {Scene | null} */
let scene = null;
/** @type {(move: string | number | null) => void} Null is no move, but a reason to look again. */
let onChoice = () => {};

const felt = new Felt();
const prompt = new Prompt();
const choices = new Choices({
  choose: (move) => onChoice(move),
  explain: (why) => (button.hidden ? prompt.remark(why) : pointAt(button)),
});

async function run() {
  // Makes room now for the longest of them.
  for (const round of visit.rounds ?? []) if (round.is_turn) writeNote(sinceInWords(round));
  for (let round = nextAfter(0); round; round = nextAfter(round.round)) {
    const { is_finished: isFinished, state } = await playRound(round);
    if (isFinished) await summarise(state);
    else await pressed(button, visit.turns.length ? gettext("Next move") : gettext("See the scores"));
  }
  await leave();
}

/** @param {number} number */
function nextAfter(number) {
  const waiting = visit.rounds?.filter((round) => round.is_turn) ?? [];
  return waiting.find(({ round }) => round > number) ?? waiting[0];
}

/**
 * Takes my moves in a round for as long as it is my turn there.
 * @param {SlowRound} first
 * @returns {Promise<SlowRound>} as I leave it
 */
async function playRound(first) {
  let round = first;
  await show(round, unseenTricks(round), sinceInWords(round) || roundsWaiting());
  while (round.is_turn) {
    const before = round;
    /** @type {string | number | null} */
    const move = await new Promise((resolve) => (onChoice = resolve));
    const problem = move === null ? await look().then(() => "") : await send(before, move);
    const fresh = visit.rounds?.find((each) => each.round === before.round);
    if (!fresh) return leave();
    round = fresh;
    let words = round.is_turn
      ? sinceInWords(round)
      : `${gettext("Your move is saved.")} ${roundsWaiting()}`.trim();
    if (round.is_turn && round.state.step === before.state.step) words = problem || words || roundsWaiting();
    else if (problem !== null) words = gettext("That move has been made already, perhaps on another device.");
    await show(round, round.tricks.slice(before.tricks.length), words);
  }
  return round;
}

/**
 * Posts a move, and learns how the game then stands.
 * @param {SlowRound} round
 * @param {string | number} move
 * @returns {Promise<string | null>} what went wrong, unless it was saved
 */
async function send({ round, state }, move) {
  draw({ ...state, legal: [], turn: null });
  write(one("#headline"), gettext("Sending…"));
  const fields = { round: String(round), step: String(state.step), move: String(move) };
  const answer = await read(post(address, fields, ANSWER_WITHIN));
  if (answer.visit) {
    visit = answer.visit;
    return null;
  }
  await look();
  return answer.message ?? gettext("Your move didn’t arrive. Make it again.");
}

/** Asks how the game stands, until it is answered. */
async function look() {
  for (;;) {
    const answer = await read(getJson(address, ANSWER_WITHIN));
    if (answer.visit) {
      visit = answer.visit;
      return;
    }
    say(answer.message ?? gettext("The site can’t be reached just now. Your place is kept."));
    const isShutOut = answer.status === 403 || answer.status === 404;
    await pressed(button, isShutOut ? gettext("Continue") : gettext("Try again"));
    if (isShutOut) await leave();
  }
}

/**
 * @param {Promise<Response>} request
 * @returns {Promise<Answer>}
 */
async function read(request) {
  const reply = await request.catch(() => null);
  const body = await reply?.json().catch(() => null);
  return body?.turns ? { visit: body } : { ...body, status: reply?.status };
}

/**
 * Shows these tricks being taken, and then the round as it stands.
 * @param {SlowRound} round
 * @param {SlowRound["tricks"]} tricks
 * @param {string} words
 */
async function show(round, tricks, words) {
  showBadge(visit.turns.length - movesAtFirst);
  say(words);
  one("#tricks ol").replaceChildren(...drawTricks(round));
  one("#no-tricks").hidden = round.tricks.length > 0;
  for (const trick of tricks) {
    draw(whenTaken(round, trick));
    await sleep(pace("trick"));
    if (!round.is_turn && trick === tricks[tricks.length - 1]) return; // It stays until I go on.
    playNoise("sweep");
    await felt.gather(trick.winner);
  }
  draw(round.state);
}

/** @param {Scene} next */
function draw(next) {
  const before = scene;
  scene = next;
  felt.draw(scene);
  const played = felt.placeOf(scene.you ?? 0).slot.getBoundingClientRect();
  choices.draw(scene, { deck: one("#trump-card").getBoundingClientRect(), played });
  one("#stage").dataset.step = String(scene.step);
  playSoundOfChange(before, scene);
  // Whose turn it is in a round is a secret, so the prompt has words only for mine and for a trick.
  if (scene.turn === null && scene.takenBy === undefined) return;
  prompt.draw(scene);
  announce(news(before, scene));
}

function roundsWaiting() {
  const rounds = visit.turns.length;
  const text = ngettext(
    "%(rounds)s round is waiting for your move.",
    "%(rounds)s rounds are waiting for your move.",
    rounds,
  );
  return rounds ? fill(text, { rounds }) : "";
}

/** @param {string} text */
function say(text) {
  writeNote(text);
  if (text) announce([text]);
}

/**
 * The note never shrinks, or the felt would jump between moves.
 * @param {string} text
 */
function writeNote(text) {
  write(one("#lesson span"), text);
  note.style.minHeight = `${note.getBoundingClientRect().height}px`;
}

/** @returns {Promise<never>} */
function leave() {
  location.replace(location.pathname);
  return new Promise(() => {});
}

// A tab may lie forgotten for a week.
document.addEventListener("visibilitychange", () => document.hidden || onChoice(null));

void run();
