// Folds a result's long parts away on a phone, and opens them all for printing.
import { all } from "./dom.js";
import { keepAsLeft } from "./fold_memory.js";

const parts = /** @type {HTMLDetailsElement[]} */ (all(".long-part"));

if (matchMedia("(max-width: 40em)").matches) {
  for (const part of parts) {
    part.open = false;
    keepAsLeft(part);
  }
}

addEventListener("beforeprint", () => {
  for (const part of parts) part.open = true;
});
