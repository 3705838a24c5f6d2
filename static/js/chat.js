import { fill, make, one, targetOf } from "./dom.js";

export class Chat {
  #log = one("#chat-log");
  #box = /** @type {HTMLInputElement} */ (one("#chat-text"));
  #problem = one("#chat-problem");
  #lastId = 0;
  #unconfirmed = "";

  /** @param {(message: object) => boolean} send */
  constructor(send) {
    const trySending = (/** @type {object} */ message) => {
      const sent = send(message);
      this.#problem.textContent = sent ? "" : gettext("Not sent: the connection is down.");
      return sent;
    };
    one("#chat-form").addEventListener("submit", (event) => {
      event.preventDefault();
      const text = this.#box.value.trim();
      if (!text || !trySending({ type: "chat", text })) return;
      this.#unconfirmed = text;
      this.#box.value = "";
    });
    one("#reactions").addEventListener("click", (event) => {
      const emoji = targetOf(event, "button")?.dataset.emoji;
      if (emoji) trySending({ type: "react", emoji });
    });
  }

  /**
   * @param {Said[]} messages
   * @param {number | null} you
   * @returns {Said[]} those not seen before, as a reconnection sends old ones again
   */
  add(messages, you) {
    const unseen = messages.filter((said) => said.id > this.#lastId);
    for (const said of unseen) {
      this.#lastId = said.id;
      if (said.seat === you && said.kind === "chat") this.#unconfirmed = "";
      if (said.kind === "nudge") continue;
      const line = make("p", `said ${said.kind}`, make("b", "", said.name), " ", make("bdi", "", said.text));
      line.classList.toggle("mine", said.seat === you);
      line.title = new Date(said.at).toLocaleString();
      this.#log.append(line);
    }
    this.scrollToEnd();
    return unseen;
  }

  scrollToEnd() {
    this.#log.scrollTop = this.#log.scrollHeight;
  }

  /** @param {string} reason */
  refuse(reason) {
    this.#problem.textContent = reason;
    this.restoreUnsent();
  }

  /** Puts back what was typed, if the table never repeated it. */
  restoreUnsent() {
    this.#box.value ||= this.#unconfirmed;
    this.#unconfirmed = "";
  }
}

/**
 * @param {Said} said
 * @param {number} most characters
 */
export function quote(said, most) {
  const line = [...fill(gettext("%(name)s: %(text)s"), { name: said.name, text: said.text })];
  return line.length > most ? `${line.slice(0, most).join("")}…` : line.join("");
}
