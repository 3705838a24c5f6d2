// Refuses a file that is too large before it is sent, and sends a long paste as a file.
import { one } from "../dom.js";

// The server takes far more in a file than in a field.
const LONG_PASTE = 50_000;

const form = /** @type {HTMLFormElement} */ (one("#upload"));
const chooser = /** @type {HTMLInputElement} */ (one("[name=file]", form));
const cells = /** @type {HTMLTextAreaElement} */ (one("[name=cells]", form));
const problem = one("#upload-problem");

form.addEventListener("submit", (event) => {
  const size = (chooser.files?.[0]?.size ?? 0) + new Blob([cells.value]).size;
  problem.hidden = size <= Number(form.dataset.mostBytes);
  problem.textContent = problem.hidden ? "" : (form.dataset.tooLarge ?? "");
  if (problem.hidden) one("#sending").textContent = gettext("Reading…");
  else event.preventDefault();
});

form.addEventListener("formdata", ({ formData }) => {
  if (cells.value.length < LONG_PASTE || chooser.value) return;
  formData.set("file", new Blob([cells.value]), "cells.txt");
  formData.set("pasted", "on");
  formData.delete("cells");
});

window.addEventListener("pageshow", () => (one("#sending").textContent = ""));
