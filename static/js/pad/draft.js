// One round as it is being tapped in. What is allowed is looked up in what the server sent.
import { dealOf } from "./rounds.js";

/** @param {(number | null)[]} figures */
export function sum(figures) {
  return figures.reduce((/** @type {number} */ total, figure) => total + (figure ?? 0), 0);
}

export class Draft {
  #pad;

  /**
   * @param {PadData} pad
   * @param {number} number
   * @param {PadFigures} [begun] taken up again, unless the round has changed since
   */
  constructor(pad, number, begun) {
    const line = pad.lines[number - 1];
    this.#pad = pad;
    /** @type {PadFigures} */
    this.figures =
      begun && JSON.stringify(begun.was) === JSON.stringify(line)
        ? begun
        : {
            bids: [...line.bids],
            tricks: line.bids.map((_bid, seat) =>
              line.out.includes(seat) ? null : (line.tricks?.[seat] ?? null),
            ),
            out: line.out,
            was: line,
          };
    this.deal = dealOf(pad, number, this.figures.out);
  }

  get isCorrection() {
    return this.figures.was.tricks !== null;
  }

  /** @returns {PadBox[]} in the order that they are asked for */
  get boxes() {
    return /** @type {const} */ (["bids", "tricks"]).flatMap((kind) =>
      this.deal.order.map((seat) => ({ kind, seat })),
    );
  }

  get barredBid() {
    const others = this.deal.order.slice(0, -1).map((seat) => this.figures.bids[seat]);
    return others.includes(null) ? null : (this.deal.barred[sum(others)] ?? null);
  }

  /** Whether the dealer has made the barred bid. A change to another bid can bring that about. */
  get bidsAddUp() {
    return this.barredBid !== null && this.barredBid === this.figures.bids[this.deal.dealer];
  }

  /** Bids that add up are stored only once the keeper has said that the round was played so. */
  get breaksLimit() {
    const { bids, out, was, asWritten } = this.figures;
    return this.bidsAddUp && !asWritten && (bids.join() !== was.bids.join() || out.join() !== was.out.join());
  }

  get lastFilledBox() {
    return this.boxes.filter(({ kind, seat }) => this.figures[kind][seat] !== null).pop() ?? null;
  }

  /** @returns {PadBox | null} */
  get nextBox() {
    if (this.breaksLimit) return { kind: "bids", seat: this.deal.dealer };
    return this.boxes.find(({ kind, seat }) => this.figures[kind][seat] === null) ?? null;
  }

  /** Whether every trick has its winner while some boxes are still empty. */
  get restWonNone() {
    return this.nextBox?.kind === "tricks" && sum(this.figures.tricks) === this.deal.cards;
  }

  get canBeScored() {
    return !this.nextBox && sum(this.figures.tricks) === this.deal.cards;
  }

  /**
   * @param {PadBox} box
   * @param {number} figure
   */
  isBarred({ kind, seat }, figure) {
    return kind === "bids" && seat === this.deal.dealer && figure === this.barredBid;
  }

  /**
   * @param {PadBox} box
   * @param {number | null} figure
   */
  write({ kind, seat }, figure) {
    if (kind === "bids") this.figures.asWritten = false;
    this.figures[kind][seat] = figure;
  }

  /**
   * Deals a seat in or out. The hand may shrink, and then a figure that is too big for it is asked for again.
   * @param {number} seat
   * @param {boolean} plays
   */
  setPlaying(seat, plays) {
    const others = this.figures.out.filter((each) => each !== seat);
    const out = plays ? others : [...others, seat].sort((a, b) => a - b);
    this.deal = dealOf(this.#pad, this.deal.number, out);
    /** @type {(figure: number | null, at: number) => number | null} */
    const ifPossible = (figure, at) => (out.includes(at) || (figure ?? 0) > this.deal.cards ? null : figure);
    const { bids, tricks, was } = this.figures;
    this.figures = { bids: bids.map(ifPossible), tricks: tricks.map(ifPossible), out, was };
  }
}
