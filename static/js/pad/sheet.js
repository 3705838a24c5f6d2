// The keeper's score sheet. It is drawn here, not by the server, so that totals follow while offline.
import { asName, fill, make, one, signed } from "../dom.js";

/**
 * @param {"col" | "row"} scope
 * @param {...(Node | string)} content
 */
export function heading(scope, ...content) {
  const cell = make("th", "", ...content);
  cell.setAttribute("scope", scope);
  return cell;
}

/**
 * @param {string} id
 * @param {string} className
 * @param {...(Node | string)} content
 */
export function button(id, className, ...content) {
  return Object.assign(make("button", className, ...content), { id });
}

/**
 * @param {import("./ledger.js").Ledger} ledger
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
