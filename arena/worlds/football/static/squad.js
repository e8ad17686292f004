// The club's own players: renewing, listing and releasing them.
import { h } from "./dom.js";
import { aboutFit, isBorrowed, isLeague } from "./fit.js";
import { count } from "./format.js";
import { Draft, numberField, numberOrBlank, selectField, tick, withoutBlanks } from "./forms.js";
import { demands, lengthField, lengths, usualLength } from "./contracts.js";
import { exact, money, moneyField, shortfall, sum } from "./money.js";
import { decision, play } from "./moves.js";
import { answered, button, card, figures, flag, grid, list, pairs, remark } from "./parts.js";
import { BANDS, getSquad, isTired, playerColumns } from "./players.js";
import { openDialog, seat } from "./seat.js";

const renewable = (player) => (isBorrowed(player) ? [] : lengths(player, player.until));

function renewal(player) {
  const options = renewable(player);
  const draft = new Draft(`renew ${player.id}`, {
    title: `Renew ${player.name}`,
    base: { years: usualLength(options) },
  });
  const asks = demands(player, draft.values.years);
  draft.base.wage = asks.wage;
  const wage = numberOrBlank(draft.values.wage);
  const toCalls = ({ years }) => [["offer_contract", withoutBlanks({ player_id: player.id, years, wage })]];
  return decision(draft, toCalls, wage === "" ? "Offer what he asks" : `Offer ${exact(wage)} a year`, {
    facts: [
      pairs({ "He earns": `${exact(player.wage)} a year, to season ${player.until}`, "He asks": asks.text }),
      remark("The new wage starts at once. He may take a little less, but asks more after each refusal."),
    ],
    fields: [lengthField(draft, options), moneyField(draft, "wage", "Wage", { per: " a year", required: false })],
    isReady: asks.isReady,
  });
}

function renewals() {
  const players = getSquad().view.players.filter((player) => renewable(player).length);
  const { usual_contract: years, longest_contract: longest } = seat.server.facts.rules;
  const draft = new Draft("renewals", { title: "Renew several", base: { player_ids: [], years, percent: 100 } });
  const lengthFor = (player) => Math.min(draft.values.years, renewable(player).at(-1));
  const mayRenew = (player) => renewable(player).includes(lengthFor(player));
  const ticked = players.filter((player) => mayRenew(player) && draft.values.player_ids.includes(player.id));
  const cells = {
    "": (player) => mayRenew(player) && tick(draft, "player_ids", player.id, `Renew ${player.name}`),
    Player: "name",
    Age: "age",
    Until: "until",
    Wage: sum("wage"),
    Asks: figures((player) => ticked.includes(player) && demands(player, lengthFor(player)).text),
  };
  const toCalls = ({ years, percent }) => [
    ["renew_contracts", { player_ids: ticked.map((player) => player.id), years, percent: Number(percent) }],
  ];
  return decision(draft, toCalls, `Make ${count(ticked.length, "offer")}`, {
    facts: remark("It counts as one offer. Ticking a player shows what he asks, for one query."),
    fields: [
      selectField(
        draft,
        "years",
        "More seasons",
        Array.from({ length: longest }, (_, at) => at + 1),
      ),
      numberField(draft, "percent", "% of what each asks", { min: 50, max: 100 }),
      grid(
        players.toSorted((one, other) => one.until - other.until),
        cells,
      ),
    ],
    isReady: ticked.length > 0,
  });
}

function listing(player) {
  const { asking, usual_price: percent } = seat.server.facts;
  const price = asking[player.id] || Math.floor((player.value * (percent ?? 100)) / 100);
  const lower = percent ? ", and a lower one is countered at this price" : "";
  const draft = new Draft(`list ${player.id}`, { title: `List ${player.name}`, base: { price } });
  const asked = Number(draft.values.price);
  return decision(draft, () => [["list_player", { player_id: player.id, price: asked }]], `List at ${exact(asked)}`, {
    facts: [
      pairs({ Value: exact(player.value) }),
      remark(`A bid this high is accepted for you${lower}. Being listed lowers his morale.`),
    ],
    fields: moneyField(draft, "price", "Asking price", { min: 1 }),
  });
}

function starts(player) {
  const base = { starts: player.starts + (seat.server.facts.starts_owed[player.id] ?? 0) };
  const draft = new Draft(`starts ${player.id}`, { title: `Starts for ${player.name}`, base });
  const toCalls = (values) => [["set_starts", { player_id: player.id, starts: Number(values.starts) }]];
  return decision(draft, toCalls, "Order them", {
    facts: remark(`He starts whenever he is fit, until he has so many this season. He has ${player.starts}.`),
    fields: numberField(draft, "starts", "Starts this season", { min: 0, max: 30 }),
  });
}

function release(player) {
  const { facts, briefing } = seat.server;
  const severance = facts.severance[player.id];
  const draft = new Draft(`release ${player.id}`, { title: `Release ${player.name}` });
  return decision(draft, () => [["release_player", { player_id: player.id }]], `Release him for ${exact(severance)}`, {
    facts: pairs({
      Severance: exact(severance),
      "Cash afterwards": money(briefing.cash - severance),
      "Wage saved": `${exact(player.wage)} a year`,
      "Value given up": exact(player.value),
    }),
    obstacle: shortfall(severance, briefing.spendable),
  });
}

function actions(player) {
  const opens = (label, dialog, props) =>
    button(label, () => openDialog(() => dialog(player)), { "aria-label": `${label} ${player.name}`, ...props });
  const isListed = seat.server.facts.asking[player.id] > 0;
  const unlist = () => play([["list_player", { player_id: player.id, price: 0 }]]);
  return [
    opens(
      "Renew",
      renewal,
      !renewable(player).length && { disabled: true, title: "His contract can't be made longer now" },
    ),
    opens(isListed ? "Reprice" : "List", listing, { disabled: isBorrowed(player) }),
    isListed && button("Unlist", unlist, { "aria-label": `Unlist ${player.name}` }),
    seat.server.facts.starts_owed && opens("Starts", starts),
    opens("Release", release, { disabled: isBorrowed(player) }),
  ];
}

export const condition = (player) => [
  player.injured ? flag(`out ${count(player.injured, "day")}`) : isTired(player) && flag("tired"),
  " ",
  player.fatigue,
];

function table({ margin, players, next_eleven: eleven }) {
  const { facts, briefing } = seat.server;
  const cells = {
    ...playerColumns(margin),
    Form: "form",
    Fatigue: figures(condition),
    Morale: "morale",
    Starts: "starts",
    Wage: sum("wage"),
    Value: sum("value"),
    ...(players.some((player) => facts.asking[player.id]) && {
      Asking: figures((player) => money(facts.asking[player.id] || null)),
    }),
    Until: figures((player) => (player.until === briefing.season ? flag(player.until) : player.until)),
    "": actions,
  };
  return grid(players, cells, (player) => (eleven.includes(player.id) ? "starter" : ""));
}

function loans() {
  const { lent } = seat.server.facts;
  const hint = "They come back after the season's last fixture.";
  return lent.length > 0 && card("Out on loan", hint, list(lent.map(({ name, club }) => `${name}, at ${club}`)));
}

function legend() {
  const { briefing, facts } = seat.server;
  const flaws = briefing.squad.flawed.length > 0 && ` A flaw costs ${facts.rules.flaw_loss} points next summer.`;
  return remark(aboutFit(), flaws);
}

export function squad() {
  const several = "renew_contracts" in seat.server.tools && button("Renew several", () => openDialog(renewals));
  const result = seat.server.made.findLast(({ tool, view }) => tool === "renew_contracts" && view);
  const [summary, ...answers] = result?.text.split("\n") ?? [];
  return [
    result && h("div", { class: "newest", key: result.text }, card("Your offers", summary, list(answers))),
    card(
      "Squad",
      [h("span", {}, `${BANDS} Starters are bold. `), several],
      isLeague() && legend(),
      answered(getSquad(), table),
    ),
    isLeague() && loans(),
  ];
}
