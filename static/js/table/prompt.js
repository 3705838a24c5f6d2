// The line that says whose turn it is, and the remarks that pass beneath it.
import { one, writeToFit } from "../dom.js";
import { announce } from "./alerts.js";
import { pace } from "./motion.js";
import { advice, headline, isMyTurn } from "./words.js";

export class Prompt {
  #box = one("#prompt");
  #headline = "";
  #advice = "";
  #timer = 0;

  /** @param {Scene} scene */
  draw(scene) {
    if (this.#headline !== headline(scene)) this.endRemark();
    this.#advice = advice(scene);
    this.#headline = headline(scene);
    writeToFit(one("#headline"), this.#headline);
    this.#box.classList.toggle("my-turn", isMyTurn(scene));
    if (!this.#timer) writeToFit(one("#advice"), this.#advice);
  }

  /** @param {string} text */
  remark(text) {
    this.endRemark();
    writeToFit(one("#advice"), text);
    void this.#box.offsetWidth; // Restarts the animation, for the same remark twice.
    this.#box.classList.add("remarking");
    this.#timer = window.setTimeout(() => this.endRemark(), pace("remark"));
    announce([text]);
  }

  endRemark() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#box.classList.remove("remarking");
    writeToFit(one("#advice"), this.#advice);
  }
}
