// Takes a person from the room to the table that they are dealt into. On a table's own pages, it keeps the
// proposed tables and the evening's result live.
import { all } from "../dom.js";
import { fetchThisPage } from "../fetching.js";
import { keepingFocus } from "../redraw.js";
import { watch } from "../watch.js";

const LOOK_EVERY = 3000;

let redrawing = Promise.resolve();
let hasFailed = false;

goToOwnTable();
document.addEventListener("room:redrawn", goToOwnTable);

const familyId = all("[data-follows]")[0]?.dataset.follows;
if (familyId) watch("evening", familyId, keepRedrawing);

const proposalPart = document.getElementById("proposal-part");
if (proposalPart) new MutationObserver(markProposal).observe(proposalPart, { childList: true });
markProposal();

// Nothing is announced when the organisers' minute to answer runs out.
setInterval(() => {
  if (hasFailed || document.querySelector("[data-awaits-answer]")) keepRedrawing();
}, LOOK_EVERY);

function goToOwnTable() {
  document.getElementById("your-table")?.click();
}

function markProposal() {
  document.body.classList.toggle("has-proposal", document.getElementById("proposal") !== null);
}

function keepRedrawing() {
  hasFailed = false;
  redrawing = redrawing.then(redraw).catch(() => void (hasFailed = true));
}

async function redraw() {
  const { page } = await fetchThisPage();
  keepingFocus(() => {
    for (const part of all("[data-evening-part]")) {
      const fresh = page.getElementById(part.id);
      if (fresh && fresh.textContent !== part.textContent) part.replaceChildren(...fresh.childNodes);
    }
  });
}
