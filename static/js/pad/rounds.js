// What follows from who is playing: each round's dealer, cards and order. It mirrors games/table/pad.py.

/**
 * A round as it is dealt when the seats in `out` don't play.
 * @param {PadData} pad
 * @param {number} number
 * @param {number[]} out
 * @returns {PadDeal}
 */
export function dealOf(pad, number, out) {
  const playing = pad.seats.map((_id, seat) => seat).filter((seat) => !out.includes(seat));
  const dealer = playing.find((seat) => seat >= pad.due[number - 1]) ?? playing[0];
  const order = [...playing.filter((seat) => seat > dealer), ...playing.filter((seat) => seat <= dealer)];
  const cards = pad.sizes[number - 1][playing.length - 1];
  return { number, cards, dealer, order, note: pad.deals[number - 1].note, barred: pad.barred[cards] };
}

/**
 * The pad as the server will have it once it has stored the entry.
 * @param {PadData} pad
 * @param {PadEntry} entry
 * @returns {PadData}
 */
export function withEntry(pad, entry) {
  const { round } = entry;
  const line = lineOf(pad, entry);
  const [lines, due] = [[...pad.lines], [...pad.due]];
  if (line.tricks) due[round - 1] = dealOf(pad, round, line.out).dealer;
  if (line.tricks && !lines[round - 1].tricks && round < lines.length) {
    lines[round] = { bids: pad.seats.map(() => null), tricks: null, out: line.out };
    due[round] = (due[round - 1] + 1) % pad.seats.length;
  }
  lines[round - 1] = line;
  return { ...pad, lines, due };
}

/**
 * An entry's figures by today's seats. Anyone who has joined since it was made sat that round out.
 * @param {PadData} pad
 * @param {PadEntry} entry
 * @returns {PadLine}
 */
export function lineOf(pad, { line: { bids, tricks, out = [] }, seats = pad.seats }) {
  const places = pad.seats.map((id) => seats.indexOf(id));
  return {
    bids: places.map((place) => bids[place] ?? null),
    tricks: tricks && places.map((place) => tricks[place] ?? 0),
    out: places.flatMap((place, seat) => (place < 0 || out.includes(place) ? [seat] : [])),
  };
}
