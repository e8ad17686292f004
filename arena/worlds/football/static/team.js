// The desk's pages for the club's own players: the draft, the squad and the lineup.
import { button, card, el, form, grid } from "./parts.js";
import { decide, money, playerColumns, SQUAD_CHANGES, sum } from "./players.js";
import { act, ask, seat } from "./seat.js";

const POSITIONS = ["GK", "DF", "MF", "FW"];
const BANDS = "A bar is where true ability lies, and its tick is potential.";
const getSquad = () => ask("get_squad", {}, SQUAD_CHANGES);
export const getClub = () =>
  ask("get_club_overview", {}, ["set_lineup", "set_tactics", "invest", "set_standing_order"]);

// Ticks that are not yet submitted outlast a reload. The key holds the token's path, and so this match.
function picker(name, start, changed) {
  const key = `${location.pathname}${name}`;
  const saved = JSON.parse(localStorage.getItem(key));
  const chosen = new Set(saved?.stop === seat.state.stop ? saved.ids : start);
  const tick = (player) => {
    const onchange = ({ target }) => {
      chosen[target.checked ? "add" : "delete"](player.id);
      localStorage.setItem(key, JSON.stringify({ stop: seat.state.stop, ids: [...chosen] }));
      changed(chosen);
    };
    return el("input", {
      type: "checkbox",
      checked: chosen.has(player.id),
      ariaLabel: `Pick ${player.name}`,
      onchange,
    });
  };
  changed(chosen);
  return { chosen, tick, forget: () => localStorage.removeItem(key) };
}

export async function draft() {
  const { budget, margin, players } = await ask("get_draft_pool");
  const submitted = seat.state.made.findLast((call) => call.ok && call.tool === "submit_draft");
  const tally = el("strong");
  const { chosen, tick } = picker("draft", submitted?.arguments.player_ids ?? [], (ids) => {
    const picks = players.filter((player) => ids.has(player.id));
    const total = (field) => money(picks.reduce((all, player) => all + player[field], 0));
    const shape = POSITIONS.map((pos) => `${picks.filter((player) => player.pos === pos).length} ${pos}`).join(", ");
    tally.textContent = `${picks.length} picked (${shape}): ${total("price")} of ${money(budget)}, wages ${total("wage")}`;
  });
  const submit = button("Submit draft", () => act("submit_draft", { player_ids: [...chosen] }), "primary");
  const columns = { "": tick, ...playerColumns(margin, false), Price: sum("price"), Wage: sum("wage"), Until: "until" };
  return card("The draft", BANDS, el("div", { className: "bar-line" }, tally, submit), grid(players, columns));
}

export async function squad() {
  const { margin, players, next_eleven: eleven, listed } = await getSquad();
  const actions = ({ id: player_id, name, value }) => [
    button("Renew", () => decide(`Renew ${name}`, "offer_contract", { fixed: { player_id }, values: { years: 3 } })),
    listed.includes(player_id)
      ? button("Unlist", () => act("list_player", { player_id, price: 0 }))
      : button("List", () =>
          decide(`List ${name}, in thousands`, "list_player", { fixed: { player_id }, values: { price: value } }),
        ),
    button("Release", () => decide(`Release ${name}, and pay him off?`, "release_player", { fixed: { player_id } })),
  ];
  const until = (player) =>
    el("span", { className: player.until === seat.state.briefing.season ? "flag" : "" }, player.until);
  const figures = {
    Form: "form",
    Fatigue: "fatigue",
    Morale: "morale",
    Starts: "starts",
    Wage: sum("wage"),
    Value: sum("value"),
  };
  const columns = { ...playerColumns(margin), ...figures, Until: until, "": actions };
  return card(
    "Squad",
    `${BANDS} Starters are bold.`,
    grid(players, columns, (player) => state(player, eleven)),
  );
}

export async function lineup() {
  const [{ margin, players, next_eleven: eleven }, club] = [await getSquad(), await getClub()];
  const pitch = el("div", { className: "pitch" });
  const { chosen, tick, forget } = picker("lineup", eleven, (ids) => {
    const shirt = (player) => el("span", {}, el("b", {}, player.ability), player.name);
    const line = (pos) =>
      el("div", {}, players.filter((player) => ids.has(player.id) && player.pos === pos).map(shirt));
    pitch.replaceChildren(...POSITIONS.toReversed().map(line));
  });
  const name = (player_ids) => (forget(), act("set_lineup", { player_ids }));
  const buttons = [
    button("Let the assistant pick", () => name([])),
    button("Save lineup", () => name([...chosen]), "primary"),
  ];
  const who = el("strong", {}, club.lineup.length ? "Your own eleven" : "The assistant's eleven");
  const injured = (player) => (player.injured ? `${player.injured} days` : "");
  const { Potential, Age, ...shown } = playerColumns(margin);
  const table = grid(players, { "": tick, ...shown, Form: "form", Fatigue: "fatigue", Injured: injured }, (player) =>
    state(player, []),
  );
  return el(
    "div",
    { className: "pair" },
    card("Lineup", "Tick eleven.", el("div", { className: "bar-line" }, who, el("span", {}, buttons)), table),
    card("Tactics", club.formation, pitch, form("set_tactics", { values: club })),
  );
}

const state = (player, eleven) => `${eleven.includes(player.id) ? "starter" : ""} ${player.injured ? "injured" : ""}`;
