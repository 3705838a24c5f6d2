/** One round's figures, by position. The tricks come all together, and score the round. */
interface PadLine {
  bids: (number | null)[];
  tricks: number[] | null;
  /** The seats that sit it out, in order. They have no bid, and no tricks. */
  out: number[];
}

interface PadDeal {
  number: number;
  cards: number;
  dealer: number;
  /** Those who play, from the dealer's left. */
  order: number[];
  note: string;
  /** The dealer's barred bid, by the sum of the other bids. */
  barred: (number | null)[];
}

interface PadData {
  version: number;
  status: string;
  names: string[];
  /** Their ids, which outlast a change of position. */
  seats: number[];
  /** By seat: points that come with the first round that it plays. */
  head_starts: number[];
  /** The fewest who can play a round. */
  fewest: number;
  deals: PadDeal[];
  /** By round: whose deal it is, unless they sit out. */
  due: number[];
  /** The cards for each, by round and then by how many play, from one. */
  sizes: number[][];
  /** The dealer's barred bid, by the cards and then by the sum of the other bids. */
  barred: (number | null)[][];
  /** By bid, then by tricks. */
  points: number[][];
  lines: PadLine[];
  /** It came from the service worker, because the site didn't answer. */
  isCopy?: boolean;
}

interface PadEntry {
  id: number;
  round: number;
  line: PadLine;
  was: PadLine;
  /** The bids stand even if they add up. */
  as_written?: boolean;
  /** The ids of the seats as it was made. */
  seats?: number[];
}

/** What has been tapped in for a round, over the line that it `was`. */
interface PadFigures {
  bids: (number | null)[];
  tricks: (number | null)[];
  out: number[];
  was: PadLine;
  asWritten?: boolean;
}

interface PadBox {
  kind: "bids" | "tricks";
  seat: number;
}

/** Why typing has stopped, if it has. */
type PadStop = "" | "too big" | "too many" | "too few";
