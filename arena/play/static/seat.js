// The page's one state, and all its dealings with the server. Whatever changes the state draws the page.

export const seat = {
  // All that the server last said: the briefing, this stop's calls, and the drafts that it keeps.
  server: null,
  // By form, changes to drafts that have not reached the server yet.
  unsent: {},
  // By form, why it was last refused.
  problems: {},
  // The queries that are on their way.
  asking: [],
  // A function that describes the open dialog.
  dialog: null,
  toast: null,
  // Why the server can't be reached.
  outage: "",
  hasNextMatch: false,
  isMoving: false,
  isSettling: false,
};
export const NOTES = "notes";
// About the longest gap within a double click.
const SETTLE_MS = 500;
const POLL_MS = 1000;
const STORAGE_KEY = `unsent ${location.pathname}`;
const STOPPED = "The server has stopped. Run the same command again, and this page will go on. Nothing typed is lost.";

let draw = () => {};
let queue = Promise.resolve();
let settleTimer, toastTimer;

export function update(changes = {}) {
  Object.assign(seat, changes);
  draw();
}

export async function connect(drawPage) {
  draw = drawPage;
  seat.unsent = JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? {};
  addEventListener("focus", refresh);
  for (;;) {
    await refresh();
    await new Promise((resume) => setTimeout(resume, POLL_MS));
  }
}

// After the page has changed under the pointer, its buttons wait until they can have been seen.
export function settle(changes = {}) {
  clearTimeout(settleTimer);
  settleTimer = setTimeout(() => update({ isSettling: false }), SETTLE_MS);
  update({ ...changes, isSettling: true });
}
export const isHeld = () => seat.isMoving || seat.isSettling;
export const openDialog = (dialog) => settle({ dialog, toast: null });
export const closeDialog = () => settle({ dialog: null });

export function toast(text, ok = false) {
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => update({ toast: null }), Math.max(4000, 70 * text.length));
  update({ toast: { text, ok } });
}

// A call is for the stop that was on show when it was made. It never rejects.
export function call(tool, args, stop = seat.server.stop) {
  return inTurn(async () => {
    const { answer, state } = await request("call", { tool, arguments: args, stop });
    receive(state);
    return answer;
  }).catch((error) => ({ ok: false, text: error.message }));
}

// This stop's answer to a query, which the server keeps current. One that is not there yet is sent for.
export function ask(tool, args = {}) {
  const { made, left, tools } = seat.server;
  const key = JSON.stringify([tool, args]);
  const found = made.findLast((each) => JSON.stringify([each.tool, each.arguments]) === key);
  if (found) return found.ok ? { view: found.view } : { problem: found.text };
  if (left[tools[tool].budget] === 0) return { problem: "You have no queries left at this stop." };
  if (seat.outage) return { problem: seat.outage };
  if (!seat.asking.includes(key)) {
    seat.asking.push(key);
    call(tool, args).then(() => update({ asking: seat.asking.filter((each) => each !== key) }));
  }
  return { isWaiting: true };
}

export function drafts() {
  const changes = Object.entries(seat.unsent).map(([key, { draft }]) => [key, draft]);
  const all = { ...seat.server.drafts, ...Object.fromEntries(changes) };
  return Object.fromEntries(Object.entries(all).filter(([, draft]) => draft));
}

// Null discards it.
export function keepDraft(key, draft) {
  setUnsent({ ...seat.unsent, [key]: { draft, stop: seat.server.stop } });
  update({ problems: { ...seat.problems, [key]: "" } });
  // The server may have a preview of what the draft would do.
  inTurn(sendDrafts).then(refresh);
}

function setUnsent(unsent) {
  seat.unsent = unsent;
  localStorage.setItem(STORAGE_KEY, JSON.stringify(unsent));
}

async function sendDrafts() {
  for (const [key, change] of Object.entries(seat.unsent)) {
    try {
      await request("draft", { key, ...change });
    } catch {
      // It stays in this browser, and is tried again at the next poll.
      continue;
    }
    seat.server.drafts = { ...seat.server.drafts, [key]: change.draft };
    setUnsent(Object.fromEntries(Object.entries(seat.unsent).filter(([, each]) => each !== change)));
  }
}

function refresh() {
  return inTurn(async () => {
    const state = await request(`state?have=${seat.server?.revision}`);
    if (state) receive(state);
    await sendDrafts();
  }).catch((error) => update({ outage: error.message }));
}

function receive(server) {
  // In a tournament, one address serves each of a person's matches in turn.
  if (seat.server && server.match !== seat.server.match)
    return seat.server.ending ? update({ hasNextMatch: true }) : location.reload();
  const isOpen = ([key, { stop }]) => server.stop && (stop === server.stop || key === NOTES);
  setUnsent(Object.fromEntries(Object.entries(seat.unsent).filter(isOpen)));
  if (seat.server && server.stop !== seat.server.stop) settle({ server, dialog: null, toast: null, problems: {} });
  else update({ server });
}

// One request at a time, so that an older state never overwrites a newer.
function inTurn(work) {
  const done = queue.then(work);
  queue = done.catch(() => {});
  return done;
}

async function request(path, body) {
  try {
    const response = await fetch(path, body && { method: "POST", body: JSON.stringify(body) });
    if (!response.ok) throw new Error(await response.text());
    if (seat.outage && !body) update({ outage: "" });
    return response.status === 204 ? null : await response.json();
  } catch (error) {
    const trouble = error instanceof TypeError ? new Error(STOPPED) : error;
    if (path !== "draft") update({ outage: trouble.message });
    throw trouble;
  }
}
