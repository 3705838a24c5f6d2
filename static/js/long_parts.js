// Folds a result's long parts away on a phone, and opens them all for printing.
import { all, targetOf } from "./dom.js";

const parts = /** @type {HTMLDetailsElement[]} */ (all(".long-part"));

if (matchMedia("(max-width: 40em)").matches) {
  for (const part of parts) {
    // A part that I opened is still open when I come back from a round's replay.
    const key = `fold${location.pathname}${part.id}`;
    part.open = sessionStorage.getItem(key) === "open";
    part.addEventListener("click", (event) => {
      if (targetOf(event, "summary")) sessionStorage.setItem(key, part.open ? "closed" : "open");
    });
  }
}

addEventListener("beforeprint", () => {
  for (const part of parts) part.open = true;
});
