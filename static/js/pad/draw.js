// Draws the scorekeeper's page: the round in hand, who plays it, and the sheet. The server doesn't, so that
// it all follows while offline.
import { all, asName, fill, make, one, signed, write } from "../dom.js";
import { sum } from "./rounds.js";

/** @typedef {import("./rounds.js").Draft} Draft */
/** @typedef {import("./state.js").PadState} PadState */
/** @typedef {import("./keyboard.js").KeyInput} KeyInput */

const LARGE_TABLE = 8;

/**
 * @param {string} selector
 * @param {string} text
 */
export function say(selector, text) {
  write(one(selector), text);
}

/**
 * @param {PadState} state
 * @param {Draft} draft
 * @param {PadBox | null} box the one that the keypad fills
 * @param {KeyInput} keyboard
 */
export function drawRound({ current: pad, sheet }, draft, box, keyboard) {
  const { number, cards, dealer, order, note } = draft.deal;
  const title = draft.isCorrection
    ? gettext("Correcting round %(number)s")
    : gettext("Round %(number)s of %(rounds)s");
  say("#round", fill(title, { number, rounds: pad.deals.length }));
  say(
    "#deal",
    fill(ngettext("%(name)s deals %(cards)s card", "%(name)s deals %(cards)s cards", cards), {
      name: asName(pad.names[dealer]),
      cards,
    }),
  );
  const count = draft.figures.out.length;
  const sitters = fill(ngettext("%(count)s player sits out", "%(count)s players sit out", count), { count });
  say("#note", [note, count ? sitters : "", deckNote(pad, draft.deal)].filter(Boolean).join(" · "));
  const earlier = sheet.slice(0, number - 1).map((round) => round.scores);
  /** @param {number} seat */
  const totalCell = (seat) => {
    const isNew = earlier.every((scores) => scores[seat].bid === null);
    return make("td", "total", String(isNew ? pad.head_starts[seat] : earlier[number - 2][seat].total));
  };
  const rows = order.map((seat) => {
    const name = heading("row", asName(pad.names[seat]));
    if (seat === dealer) name.append(" ", make("span", "tag", gettext("Dealer")));
    const boxes = draft.boxes
      .filter((each) => each.seat === seat)
      .map((each) => boxCell(pad, draft, each, box));
    const [bid, tricks] = [draft.figures.bids[seat], draft.figures.tricks[seat]];
    const total = totalCell(seat);
    if (bid !== null && tricks !== null)
      total.append(" ", make("small", "", signed(pad.points[bid][tricks])));
    return make("tr", seat === box?.seat ? "current" : "", name, ...boxes, total);
  });
  one("#grid").hidden = false;
  one("#pad").classList.toggle("large-table", pad.names.length >= LARGE_TABLE);
  one("#players").replaceChildren(
    ...rows,
    ...draft.figures.out.map((seat) => make("tr", "out", ...sittingOut(pad, seat), totalCell(seat))),
  );
  if (box && keyboard.holdsOne) one(`#${box.kind}-${box.seat}`).lastChild?.replaceWith("1_");
  drawKeypad(pad, draft, box, keyboard);
}

/**
 * @param {PadData} pad
 * @param {PadDeal} deal
 */
function deckNote(pad, { number, cards, order }) {
  const [wanted] = pad.sizes[number - 1];
  const words = gettext("Not %(wanted)s: the deck is too small for %(players)s players");
  return cards < wanted ? fill(words, { wanted, players: order.length }) : "";
}

/**
 * @param {PadData} pad
 * @param {number} seat
 */
function sittingOut(pad, seat) {
  const name = asName(pad.names[seat]);
  const dealIn = button(`deal-in-${seat}`, "button", gettext("Deal in"));
  dealIn.dataset.dealIn = String(seat);
  dealIn.setAttribute("aria-label", fill(gettext("Deal in %(name)s"), { name: pad.names[seat] }));
  return [
    heading("row", name, " ", make("span", "tag", gettext("Sitting out"))),
    Object.assign(make("td", "", dealIn), { colSpan: 2 }),
  ];
}

/** Just clear of the keypad and no further, so that the keys stay under the finger. */
export function revealCurrentBox() {
  // On a zoomed screen the keypad scrolls with the page, and would be carried off. It names the player.
  if (getComputedStyle(one("#keypad")).position !== "sticky") return;
  for (const box of all(".box[aria-current=true]")) {
    box.style.scrollMarginBottom = `${one("#keypad").offsetHeight + 3}px`;
    box.scrollIntoView({ block: "nearest" });
  }
}

/** @param {PadState} state */
export function drawEnd(state) {
  say("#round", "");
  say("#deal", gettext("Score pad"));
  say("#note", "");
  say("#prompt", gettext("Every round is scored"));
  say("#hint", "");
  one("#grid").hidden = true;
  one("#as-written").hidden = true;
  one("#keys").replaceChildren();
  one("#choices").replaceChildren(
    ...(state.hasUnsent ? [] : [button("finish", "button primary large", gettext("See the result"))]),
  );
}

/**
 * @param {PadData} pad
 * @param {Draft} draft
 * @param {PadBox} box
 * @param {PadBox | null} current
 */
function boxCell(pad, draft, { kind, seat }, current) {
  const label = kind === "bids" ? gettext("Bid of %(name)s:") : gettext("Tricks won by %(name)s:");
  const words = make("span", "visually-hidden", `${fill(label, { name: asName(pad.names[seat]) })} `);
  const box = button(`${kind}-${seat}`, "button box", words, String(draft.figures[kind][seat] ?? ""));
  box.setAttribute("aria-current", String(kind === current?.kind && seat === current.seat));
  return make("td", "", box);
}

/**
 * @param {PadData} pad
 * @param {Draft} draft
 * @param {PadBox | null} box
 * @param {KeyInput} keyboard
 */
function drawKeypad(pad, draft, box, keyboard) {
  const [prompt, hint] =
    objection(draft, keyboard.stop) ?? (box ? question(pad, draft, box) : verdict(draft));
  say("#prompt", prompt);
  say("#hint", keyboard.holdsOne ? gettext("Type the second digit, or Space for just 1.") : hint);
  const isAtFault = Boolean(keyboard.stop) || draft.breaksLimit || !(box || draft.canBeScored);
  one("#keypad").classList.toggle("at-fault", isAtFault);
  one("#as-written").hidden = !draft.breaksLimit;
  one("#keys").classList.toggle("many", draft.deal.cards > 7);
  one("#keys").replaceChildren(
    ...(box ? Array.from({ length: draft.deal.cards + 1 }, (_, figure) => key(draft, box, figure)) : []),
  );
  const save = draft.isCorrection ? gettext("Save correction") : gettext("Score this round");
  // It is there from the first trick, so that the keys don't move under a finger when it can be used.
  const rest = button("rest-none", "button", gettext("The rest won none"));
  rest.toggleAttribute("disabled", !draft.restWonNone);
  one("#choices").replaceChildren(
    ...(pad.names.length >= LARGE_TABLE && draft.nextBox?.kind === "tricks" ? [rest] : []),
    ...(!box && draft.canBeScored ? [button("score", "button primary large", save)] : []),
    ...(draft.isCorrection ? [button("cancel", "button", gettext("Cancel"))] : []),
  );
}

/**
 * @param {Draft} draft
 * @param {PadBox} box
 * @param {number} figure
 */
function key(draft, box, figure) {
  const element = button(`key-${figure}`, "button key", String(figure));
  element.dataset.figure = String(figure);
  element.setAttribute("aria-disabled", String(draft.isBarred(box, figure)));
  element.classList.toggle("as-bid", box.kind === "tricks" && figure === draft.figures.bids[box.seat]);
  return element;
}

/**
 * @param {PadData} pad
 * @param {Draft} draft
 * @param {PadBox} box
 */
function question(pad, { deal, figures, barredBid }, { kind, seat }) {
  const facts = {
    name: asName(pad.names[seat]),
    cards: deal.cards,
    sum: sum(figures[kind]),
    barred: barredBid ?? "",
  };
  let lines = [gettext("What does %(name)s bid?"), gettext("Bid so far: %(sum)s. Tricks to win: %(cards)s.")];
  if (kind === "tricks") {
    lines = [gettext("How many did %(name)s win?"), gettext("Tricks so far: %(sum)s of %(cards)s")];
  } else if (seat === deal.dealer && barredBid !== null) {
    lines[1] = gettext("Not %(barred)s: the bids may not add up to %(cards)s.");
  }
  return lines.map((line) => fill(line, facts));
}

/**
 * @param {Draft} draft
 * @param {PadStop} stop
 */
function objection({ deal: { cards }, breaksLimit }, stop) {
  if (stop) {
    const faults = {
      "too big": gettext("Figures in this round are from 0 to %(cards)s."),
      "too many": gettext("That was one figure too many."),
      "too few": gettext("A figure is missing."),
    };
    return [fill(faults[stop], { cards }), gettext("Typing has stopped. Press Backspace to go on.")];
  }
  if (!breaksLimit) return null;
  return [
    fill(gettext("The bids may not add up to %(cards)s."), { cards }),
    gettext("Change a bid, unless the round was played that way."),
  ];
}

/** @param {Draft} draft */
function verdict({ deal, figures, canBeScored, isCorrection }) {
  const hint = gettext("Tap a box to change it.");
  if (canBeScored) return isCorrection ? [hint, ""] : [gettext("The tricks add up."), hint];
  const fault = gettext("The tricks add up to %(sum)s, but must add up to %(cards)s.");
  return [fill(fault, { sum: sum(figures.tricks), cards: deal.cards }), hint];
}

/**
 * Draws the dialog that says who plays the round on show.
 * @param {PadData} pad
 * @param {Draft} draft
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

/**
 * @param {"col" | "row"} scope
 * @param {...(Node | string)} content
 */
function heading(scope, ...content) {
  const cell = make("th", "", ...content);
  cell.setAttribute("scope", scope);
  return cell;
}

/**
 * @param {string} id
 * @param {string} className
 * @param {...(Node | string)} content
 */
function button(id, className, ...content) {
  return Object.assign(make("button", className, ...content), { id });
}

/**
 * @param {PadState} state
 * @param {number | null} corrected the number of the round being corrected
 */
export function drawSheet({ pad, sheet }, corrected) {
  one("#so-far").hidden = !sheet.length;
  const names = pad.names.map((name) => heading("col", asName(name)));
  const rows = sheet.map(({ cards, scores }, index) => {
    const number = index + 1;
    const size = make("small", "", fill(ngettext("%(cards)s card", "%(cards)s cards", cards), { cards }));
    const correct = button(
      `correct-${number}`,
      "button",
      make("span", "visually-hidden", `${gettext("Correct round")} `),
      `${number} `,
      size,
    );
    correct.dataset.round = String(number);
    correct.setAttribute("aria-current", String(number === corrected));
    return make("tr", "", heading("row", correct), ...scores.map(scoreCell));
  });
  const totals = (sheet[sheet.length - 1]?.scores ?? []).map(({ total }) => make("td", "", String(total)));
  one("#sheet").classList.toggle("crowded", names.length > 4);
  one("#sheet").classList.toggle("packed", names.length > 7);
  one("#sheet").replaceChildren(
    make("thead", "", make("tr", "", heading("col", gettext("Round")), ...names)),
    make("tbody", "", ...rows),
    make("tfoot", "", make("tr", "", heading("row", gettext("Total")), ...totals)),
  );
}

/** @param {{bid: number | null, tricks: number, points: number, total: number}} score */
function scoreCell({ bid, ...result }) {
  if (bid === null) return satOutCell();
  const score = { bid, ...result };
  const made = score.bid === score.tricks;
  const outcome = make("span", "outcome", `${made ? "✓" : "✗"} ${score.tricks}/${score.bid}`);
  const cell = make(
    "span",
    "cell",
    outcome,
    make("span", "points", signed(score.points)),
    make("b", "", String(score.total)),
  );
  cell.setAttribute("aria-hidden", "true");
  const words = fill(gettext("Bid %(bid)s, won %(tricks)s, scored %(points)s, total %(total)s"), score);
  return make("td", made ? "made" : "missed", make("span", "visually-hidden", words), cell);
}

function satOutCell() {
  const dash = make("span", "", "–");
  dash.setAttribute("aria-hidden", "true");
  return make("td", "sat-out", make("span", "visually-hidden", gettext("Sat out")), dash);
}
