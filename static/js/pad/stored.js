/**
 * A value that outlives the page where the browser allows it, and lasts as long as the page where not.
 * @template T
 */
export class Stored {
  #key;
  #empty;
  /** @type {T | null} */
  #unsaved = null;

  /**
   * @param {string} key
   * @param {T} empty
   */
  constructor(key, empty) {
    this.#key = key;
    this.#empty = JSON.stringify(empty);
  }

  /**
   * Read afresh each time, since another tab may have written.
   * @returns {T}
   */
  get value() {
    try {
      return this.#unsaved ?? JSON.parse(localStorage.getItem(this.#key) ?? this.#empty);
    } catch {
      return JSON.parse(this.#empty);
    }
  }

  set value(value) {
    const text = JSON.stringify(value);
    try {
      if (text === this.#empty) localStorage.removeItem(this.#key);
      else localStorage.setItem(this.#key, text);
      this.#unsaved = null;
    } catch {
      this.#unsaved = value;
    }
  }
}
