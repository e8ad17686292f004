// The seat, as the server holds it. Nothing is kept here that a reload would lose.

export const seat = { state: null, redraw: () => {} };
let queue = Promise.resolve();
let toastTimer;

async function request(path, body) {
  const response = await fetch(path, body && { method: "POST", body: JSON.stringify(body), keepalive: true }).catch(
    () => {
      throw new Error("The server has stopped. Run the same command again: nothing is lost.");
    },
  );
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export function toast(text, ok = false) {
  const line = Object.assign(document.getElementById("toast"), { textContent: text, hidden: false });
  line.className = ok ? "won" : "lost";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (line.hidden = true), ok ? 4000 : 9000);
}

export async function load() {
  seat.state = await request("state");
}

// Calls go one at a time, each for the stop that was on show when it was made.
function enqueue(work) {
  const stop = seat.state.stop;
  const done = queue.then(() => work(stop)).catch((error) => ({ ok: false, text: error.message }));
  queue = done;
  return done;
}

async function send(tool, args, stop) {
  const { answer, state } = await request("call", { tool, arguments: args, stop });
  seat.state = state;
  return answer;
}

// For what may happen as a button is pressed or the tab closes: no redraw, and the request outlives the page.
export async function save(tool, args) {
  const answer = await enqueue((stop) => send(tool, args, stop));
  toast(answer.text, answer.ok);
}

export async function act(tool, args = {}) {
  document.body.ariaBusy = "true";
  document.getElementById("toast").hidden = true;
  const answer = await enqueue((stop) => send(tool, args, stop));
  if (!answer.ok) toast(answer.text);
  else if (answer.view.message && !seat.state.tools[tool].ends_stop) toast(answer.text, true);
  await seat.redraw();
  return answer;
}

// Queries are budgeted, so this stop's last answer serves again, unless one of `changedBy` has run since.
export function ask(tool, args = {}, changedBy = []) {
  return enqueue((stop) => {
    const made = seat.state.made.filter((call) => call.ok);
    const same = (call) => call.tool === tool && JSON.stringify(call.arguments) === JSON.stringify(args);
    const at = made.findLastIndex(same);
    const isFresh = at >= 0 && !made.slice(at).some((call) => changedBy.includes(call.tool));
    return isFresh ? made[at] : send(tool, args, stop);
  }).then((answer) => {
    if (!answer.ok) throw new Error(answer.text);
    return answer.view;
  });
}

export function callsLeft() {
  const { budgets, tools, made } = seat.state;
  return Object.entries(budgets).map(([name, allowed]) => {
    const spent = made.filter((call) => call.ok && tools[call.tool].budget === name).length;
    return `${allowed - spent} ${name}`;
  });
}

// As they stood when the stop opened, with whatever was saved since.
export function notes() {
  const edits = { rewrite_notes: (_, text) => text, append_note: (old, text) => `${old}\n${text}`.trim() };
  return seat.state.made
    .filter((call) => call.ok && edits[call.tool])
    .reduce((old, call) => edits[call.tool](old, call.arguments.text), seat.state.notes);
}
