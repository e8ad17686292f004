// Draws the whole page from the state. A world's module gives `page`, and perhaps `controls` for the corner
// and `onNewStop`.
import { h, patch } from "./dom.js";
import { endingPage } from "./ending.js";
import { count } from "./format.js";
import { dialogCard, rules } from "./parts.js";
import { closeDialog, connect, isHeld, openDialog, seat, update } from "./seat.js";

const BUDGETS = { query: ["query", "queries"], tool: ["query", "queries"], negotiation: ["offer"] };
let world, stopDrawn;

function header({ game, stop, left = {} }) {
  const budgets = Object.entries(left).map(([name, number]) => count(number, ...(BUDGETS[name] ?? [`${name}`])));
  const brand = h(
    "span",
    { class: "brand" },
    h("img", { src: "mark.svg", alt: "", width: 24, height: 24 }),
    h("span", {}, game),
  );
  const corner = [
    h("small", {}, budgets.length > 0 && `Calls left: ${budgets.join(", ")}`),
    h("button", { type: "button", onclick: () => openDialog(() => dialogCard("Rules", rules())) }, "Rules"),
    stop && world.controls?.(),
  ];
  return h("header", { class: "top" }, brand, h("div", { id: "corner" }, corner));
}

function page({ ending, waiting }) {
  const next = h("p", {}, h("button", { type: "button", onclick: () => location.reload() }, "Go to your next match"));
  if (ending) return [seat.hasNextMatch && next, endingPage(ending)];
  if (!waiting) return world.page();
  return h(
    "section",
    { class: "card", id: "waiting" },
    h("h1", { tabindex: -1 }, "Waiting for the others"),
    h("p", {}, "The world goes on once they have played. This page will change when you have a decision to make."),
  );
}

function screen() {
  const { server, dialog, toast, outage } = seat;
  const isSettled = server?.ending && (!server.ending.review || server.ending.review.stops);
  const banner = h("p", { id: "outage", role: "alert", hidden: !outage || Boolean(isSettled) }, outage);
  if (!world) return [banner];
  const line = h("p", { id: "toast", role: "status", class: toast?.ok ? "won" : "lost", hidden: !toast }, toast?.text);
  const oncancel = (event) => (event.preventDefault(), closeDialog());
  // All else is under an open dialog, so messages go inside it.
  return [
    header(server),
    h("main", {}, server.notice && !server.ending ? h("p", { id: "notice" }, server.notice) : false, page(server)),
    h("dialog", { oncancel }, dialog && [dialog(), line, banner]),
    !dialog && line,
    !dialog && banner,
  ];
}

function draw() {
  if (seat.server && !world) return void loadWorld();
  const stop = seat.server?.stop ?? (seat.server?.waiting ? "waiting" : "over");
  const isNewStop = seat.server && stopDrawn !== stop;
  if (isNewStop && stopDrawn && !seat.server.waiting) world.onNewStop?.();
  if (!seat.dialog) document.querySelector("dialog")?.close();
  const focused = document.activeElement;
  const newest = document.querySelector(".newest");
  patch(document.body, screen());
  // An answer that was paid for may be below the fold.
  if (!isNewStop && newest !== document.querySelector(".newest"))
    document.querySelector(".newest")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
  document.body.ariaBusy = isHeld() || seat.asking.length > 0;

  const dialog = document.querySelector("dialog");
  if (seat.dialog && !dialog.open) {
    dialog.showModal();
    dialog.querySelector("input, textarea, select")?.focus();
  } else if (!focused.isConnected) placeFocus(dialog);
  if (!isNewStop) return;
  stopDrawn = stop;
  for (const log of document.querySelectorAll(".latest")) log.scrollTo(0, log.scrollHeight);
  if (seat.server.ending) scrollTo(0, 0);
}

// Never on a button, which a second press of Enter would play.
function placeFocus(dialog) {
  const start = dialog.open ? dialog : document.querySelector("[data-start]")?.closest(".card");
  const target = start?.querySelector("[data-start] input, [data-start] select") ?? start?.querySelector("h2");
  (target ?? document.querySelector("nav [aria-current]") ?? document.querySelector("h1")).focus({
    preventScroll: !target,
  });
}

async function loadWorld() {
  world = await import(`./${seat.server.script ?? "tools.js"}`);
  document.title = seat.server.game;
  update();
}

// A key that is held down is one press.
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && event.target.localName !== "textarea") event.preventDefault();
});
addEventListener("keydown", ({ altKey, shiftKey, code, repeat }) => {
  if (altKey && shiftKey && !repeat && !seat.dialog)
    document.querySelector(`[aria-keyshortcuts="Alt+Shift+${code.replace("Key", "")}"]`)?.click();
});
addEventListener("hashchange", () => update());
connect(draw);
