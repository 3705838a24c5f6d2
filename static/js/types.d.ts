// The shapes of docs/protocol.md, and Django's translation functions, for `tsc --checkJs`.

interface Play {
  seat: number;
  card: string;
}

interface SeatState {
  name: string;
  bid: number | null;
  has_bid: boolean;
  tricks: number;
  score: number;
  bot: string | null;
  minded: boolean;
}

interface LastTrick {
  round: number;
  number: number;
  winner: number;
  plays: Play[];
}

interface LastRound {
  round: number;
  cards: number;
  seats: { bid: number; tricks: number; points: number }[];
}

interface TakeBack {
  id: number;
  seat: number;
  move: "bid" | "card";
  status: "asked" | "granted" | "refused" | "withdrawn" | "lapsed";
  waiting_for: number[];
}

interface State {
  type: "state";
  version: number;
  step: number;
  phase: "lobby" | "bidding" | "playing" | "finished";
  status: string;
  you: number | null;
  round: number;
  rounds: number;
  cards: number;
  dealer: number;
  turn: number | null;
  movers: number[];
  seconds_left: number | null;
  timed_out: number | null;
  idle: number[];
  trump_card: string | null;
  trump: string | null;
  hand: string[];
  foreheads: Play[];
  legal: (string | number)[];
  why_not: string | null;
  trick: Play[];
  winning: number | null;
  last_trick: LastTrick | null;
  last_round: LastRound | null;
  seats: SeatState[];
  host: number | null;
  paused: boolean;
  coached?: boolean;
  house: { secret_bids: boolean; turn_seconds: number };
  may_take_back: number | null;
  take_back: TakeBack | null;
  call_url: string | null;
  rematch: string | null;
}

/** A state as the page shows it, which may be a finished trick that the server has already left behind. */
interface Scene extends State {
  takenBy?: number;
}

interface Said {
  id: number;
  kind: "chat" | "reaction" | "nudge";
  seat: number | null;
  name: string;
  text: string;
  target: number | null;
  at: string;
}

interface Advice {
  type: "advice";
  step: number;
  move: string | number;
  why: string;
  moves: { move: string | number; makes_bid: number }[];
  cards: { card: string; takes_trick: number }[];
}

type Frame =
  | State
  | Advice
  | { type: "talk"; fresh: boolean; messages: Said[] }
  | { type: "presence"; away: number[] }
  | { type: "error"; code: string; message: string }
  | { type: "pong"; version: number };

interface PageConfig {
  socket: string;
  version: number;
  rematch: string | null;
  idleSeconds: number;
}

declare function gettext(text: string): string;
declare function ngettext(one: string, many: string, count: number): string;
