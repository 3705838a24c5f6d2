// Keeps a family's room live. The parts of #room that are marked data-live are redrawn at each change,
// and then "room:redrawn" is sent to the document.
import { all, one } from "../dom.js";
import { fetchThisPage } from "../fetching.js";
import { isLeaving } from "../leaving.js";
import { keepingFocus, redraw as redrawPart, withoutTokens } from "../redraw.js";
import { watch } from "../watch.js";

const RETRY_AFTER = 2000;
// A tab that is forgotten behind others would otherwise be "here" all week.
const LEAVE_AFTER = 10 * 60 * 1000;

const room = one("#room");
const familyId = room.dataset.family ?? "";
let drawn = partsOf(room);
let isRefreshing = false;
let isOutdated = false;
let leaveTimer = 0;
/** @type {(() => void) | null} */
let stopWatching = null;

followVisibility();
document.addEventListener("visibilitychange", followVisibility);

function followVisibility() {
  clearTimeout(leaveTimer);
  stopWatching ??= watch("room", familyId, () => void keepRefreshing());
  if (!document.hidden) return;
  leaveTimer = window.setTimeout(() => {
    stopWatching?.();
    stopWatching = null;
  }, LEAVE_AFTER);
}

async function keepRefreshing() {
  isOutdated = true;
  if (isRefreshing) return;
  isRefreshing = true;
  while (isOutdated && !isLeaving()) {
    isOutdated = false;
    await refresh().catch(() => setTimeout(keepRefreshing, RETRY_AFTER));
  }
  isRefreshing = false;
}

async function refresh() {
  const { page } = await fetchThisPage();
  const fresh = page.getElementById("room");
  if (isLeaving()) return;
  if (fresh?.dataset.family !== familyId) {
    if (!("atTable" in room.dataset)) location.reload(); // A lobby moves on by itself.
    return;
  }
  keepingFocus(() => redraw(fresh));
  document.dispatchEvent(new Event("room:redrawn"));
}

/** @param {HTMLElement} fresh */
function redraw(fresh) {
  const before = drawn;
  drawn = partsOf(fresh);
  room.hidden = fresh.hidden;
  if (String([...before.keys()]) !== String([...drawn.keys()])) {
    room.replaceChildren(...fresh.childNodes);
    return;
  }
  for (const part of all("[id][data-live]", fresh)) {
    const shown = document.getElementById(part.id);
    if (!shown || shown === part || before.get(part.id) === drawn.get(part.id)) continue;
    shown.className = part.className;
    shown.hidden = part.hidden;
    redrawPart(shown, part);
  }
}

/**
 * Each live part's markup by id.
 * @param {HTMLElement} within
 */
function partsOf(within) {
  const parts = all("[id][data-live]", within);
  return new Map(parts.map((part) => [part.id, withoutTokens(part.outerHTML)]));
}
