// A pad's entries, kept on this device until the server has them. It knows no DOM but the cookie.
import { csrfToken } from "../csrf.js";
import { Stored } from "./stored.js";

const ANSWER_WITHIN = 10000;

/** @param {string} keeper */
const prefix = (keeper) => `outbox:${keeper}:`;

/**
 * @param {string} url
 * @param {RequestInit} [options]
 * @returns {Promise<{status: number, body: any}>} with status 0 if no whole answer came
 */
export async function ask(url, options) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), ANSWER_WITHIN);
  try {
    const reply = await fetch(url, {
      ...options,
      signal: patience.signal,
      headers: { Accept: "application/json" },
    });
    if (reply.redirected) return { status: 403, body: null }; // Sent on to sign in, or to follow.
    const isJson = reply.headers.get("Content-Type") === "application/json";
    return { status: reply.status, body: isJson ? await reply.json() : null };
  } catch {
    return { status: 0, body: null };
  } finally {
    clearTimeout(timer);
  }
}

export class Outbox {
  /** @type {Stored<PadEntry[]>} */
  #stored;

  /**
   * @param {string} keeper
   * @param {string} path the address of the keeper's page
   */
  constructor(keeper, path) {
    this.path = path;
    this.#stored = new Stored(prefix(keeper) + path, /** @type {PadEntry[]} */ ([]));
  }

  /** @param {string} keeper */
  static allOf(keeper) {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix(keeper)));
      return keys.map((key) => new Outbox(keeper, key.slice(prefix(keeper).length)));
    } catch {
      return [];
    }
  }

  get entries() {
    return this.#stored.value;
  }

  /** @param {Omit<PadEntry, "id">} entry */
  add(entry) {
    const entries = this.entries;
    const last = entries[entries.length - 1];
    // The first may be on its way, so only a later one can be replaced. One that scores a round also settles
    // who deals and plays the next, so it goes as it is.
    const isLike = entries.length > 1 && last.round === entry.round && `${last.seats}` === `${entry.seats}`;
    const replaced = isLike && !last.line.tricks ? entries.pop() : null;
    this.#stored.value = [...entries, { ...entry, id: Math.random(), was: replaced?.was ?? entry.was }];
  }

  /**
   * @param {PadEntry} entry
   * @returns {boolean} false if another tab had dealt with it
   */
  remove(entry) {
    const before = this.entries;
    this.#stored.value = before.filter(({ id }) => id !== entry.id);
    return this.entries.length < before.length;
  }

  /** @param {PadEntry} entry */
  send(entry) {
    const csrfmiddlewaretoken = csrfToken() ?? "";
    const body = new URLSearchParams({ entry: JSON.stringify(entry), csrfmiddlewaretoken });
    return ask(`${this.path}enter/`, { method: "POST", body });
  }
}
