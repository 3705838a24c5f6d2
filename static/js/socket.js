// A connection to the site, such as a table's. It keeps coming back until it is closed.

const PING_EVERY = 8000;
const PONG_WITHIN = 4000;
const CONNECT_WITHIN = 8000;
const LONGEST_RETRY = 4000;

export const SIGNED_OUT = 4401;

/** @param {string} path */
export function socketAddress(path) {
  return location.origin.replace("http", "ws") + path;
}

/**
 * A second try comes first: a password changed in another tab leaves this browser signed in afresh.
 * @param {number} failures
 * @param {number} [closeCode]
 */
export function isSignedOut(failures, closeCode) {
  return closeCode === SIGNED_OUT && failures > 1;
}

/**
 * Checks a socket whenever the device wakes or changes network, and closes it with the page.
 * @param {TableSocket} socket
 */
export function tieToPage(socket) {
  document.addEventListener("visibilitychange", () => document.hidden || socket.check());
  window.addEventListener("online", () => socket.check());
  window.addEventListener("offline", () => socket.check());
  window.addEventListener("pagehide", () => socket.close());
  window.addEventListener("pageshow", (event) => event.persisted && socket.check());
}

export class TableSocket {
  /** @type {WebSocket | null} */
  #socket = null;
  #isUp = false; // Whether the server has spoken. Anything sent before then would jump the queue.
  #failures = 0;
  #nextPing = 0;
  #deadline = 0;
  #retry = 0;
  #address;
  #listener;

  /**
   * @param {() => string} address asked at each attempt
   * @param {{onFrame(frame: Frame): void, onUp(): void, onDown(failures: number, closeCode?: number): void}} listener
   */
  constructor(address, listener) {
    this.#address = address;
    this.#listener = listener;
    this.#connect();
  }

  /**
   * @param {object} message
   * @returns {boolean} whether it could be sent
   */
  send(message) {
    if (!this.#isUp || this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    this.#expectAnswer(PONG_WITHIN);
    return true;
  }

  /** After a sleep a socket may look open and be dead, so ask. */
  check() {
    if (this.#socket) this.send({ type: "ping" });
    else this.#connect();
  }

  close() {
    [this.#nextPing, this.#deadline, this.#retry].forEach((timer) => clearTimeout(timer));
    this.#deadline = 0;
    this.#isUp = false;
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  #connect() {
    this.close();
    this.#socket = new WebSocket(this.#address());
    this.#expectAnswer(CONNECT_WITHIN);
    this.#socket.onclose = (event) => this.#lose(event.code);
    this.#socket.onmessage = (event) => {
      clearTimeout(this.#deadline);
      clearTimeout(this.#nextPing);
      this.#deadline = this.#failures = 0;
      this.#nextPing = window.setTimeout(() => this.check(), PING_EVERY);
      if (!this.#isUp) {
        this.#isUp = true;
        this.#listener.onUp();
      }
      this.#listener.onFrame(JSON.parse(event.data));
    };
  }

  /** @param {number} within */
  #expectAnswer(within) {
    this.#deadline ||= window.setTimeout(() => this.#lose(), within);
  }

  /** @param {number} [closeCode] */
  #lose(closeCode) {
    this.close();
    // The random part keeps a restarted server from meeting everyone at the same instant.
    const wait = Math.min(LONGEST_RETRY, 250 * 2 ** this.#failures) * (0.6 + 0.4 * Math.random());
    this.#retry = window.setTimeout(() => this.#connect(), wait);
    this.#listener.onDown(++this.#failures, closeCode);
  }
}
