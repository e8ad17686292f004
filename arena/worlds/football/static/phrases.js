// Pledges and claims, as rows of fields. Each row is written out as the phrase that the tools take.
import { h } from "./dom.js";
import { isFlawed } from "./fit.js";
import { numberField, selectField } from "./forms.js";
import { moneyField } from "./money.js";
import { button } from "./parts.js";
import { seat } from "./seat.js";

// A draft holds a list of row numbers under `list`, and each row's fields under names that start alike.
const keyOf = (list, row, name) => `${list} ${row} ${name}`;
const entriesOf = (list, row, values) => Object.entries(values).map(([name, value]) => [keyOf(list, row, name), value]);

// The changes to a draft that give it these pledges. A part that a pledge's kind lacks is 0 or empty.
export function pledgeValues(list, pledges) {
  const fields = pledges.flatMap((pledge, row) => entriesOf(list, row, pledge)).filter(([, value]) => value);
  return { [list]: pledges.map((_, row) => row), ...Object.fromEntries(fields) };
}

// One row's fields. `value` gives what a field holds, which is `usual` until it is changed.
function rowIn(draft, list, row) {
  const key = (name) => keyOf(list, row, name);
  const value = (name, usual) => {
    draft.base[key(name)] = usual;
    return draft.values[key(name)];
  };
  // A choice that is no longer among the options is left open, so the form can't be sent until it is made again.
  const select = (name, label, options, { usual, ...props } = {}) => {
    const chosen = value(name, usual);
    return [options.includes(chosen) && chosen, selectField(draft, key(name), label, options, props)];
  };
  return { key, value, select };
}

// `describe` returns a row's controls and its phrase. `start` is given the rows so far, and returns a new one's values.
function rowsOf(draft, list, { label, most, start = () => ({}) }, describe) {
  const numbers = draft.values[list] ?? [];
  const remove = (row) => {
    const own = Object.keys(draft.changes).filter((name) => name.startsWith(keyOf(list, row, "")));
    const cleared = Object.fromEntries(own.map((name) => [name, undefined]));
    draft.set({ ...cleared, [list]: numbers.filter((each) => each !== row) });
  };
  const rows = numbers.map((row) => {
    const { fields, ...said } = describe(rowIn(draft, list, row));
    const line = h(
      "div",
      { class: "fields row", key: row },
      fields,
      button("Remove", () => remove(row)),
    );
    return { ...said, line };
  });
  const add = () => {
    const row = Math.max(-1, ...numbers) + 1;
    draft.set({ [list]: [...numbers, row], ...Object.fromEntries(entriesOf(list, row, start(rows))) });
  };
  const more = button(label, add, { disabled: numbers.length >= most });
  return { rows, fields: [rows.map((row) => row.line), h("div", { class: "buttons", key: "more" }, more)] };
}

const nameIn = (players) => (id) => {
  const { pos, name, club = "yours" } = players.find((player) => player.id === id);
  return `${name} (${pos}, ${club})`;
};

// `players` are those whom the giver could sell, and `club` is the other side of the deal.
export function pledgeRows(draft, list, label, players, club) {
  const { briefing, facts } = seat.server;
  const ahead = Math.min(facts.rules.furthest_pledge, briefing.seasons_left);
  const seasons = Array.from({ length: ahead }, (_, at) => briefing.season + at + 1);
  const kinds = Object.entries({
    pay: ahead > 0 && "Pay later",
    sell: ahead > 0 && players.length > 0 && "Sell a player later",
    skip: briefing.auction?.rivals.includes(club) && "Stay out of the auction",
    vote: briefing.motion && `Vote on ${briefing.motion.rule}`,
  }).filter(([, text]) => text);
  const [names, ids] = [kinds.map(([kind]) => kind), players.map((player) => player.id)];
  const most = kinds.length > 0 ? facts.rules.most_terms : 0;
  return rowsOf(draft, list, { label, most }, ({ key, value, select }) => {
    const [kind, what] = select("kind", "Pledge", names, {
      usual: names[0],
      text: (name) => kinds[names.indexOf(name)][1],
    });
    if (!kind) return { fields: what };
    if (kind === "skip") return { fields: what, phrase: `skip ${briefing.auction.player_id}` };
    if (kind === "vote") {
      const [side, which] = select("side", "Side", ["yes", "no"]);
      return { fields: [what, which], phrase: `vote ${side}` };
    }
    const [id, who] = kind === "sell" ? select("player", "Player", ids, { text: nameIn(players) }) : [];
    const player = players.find((each) => each.id === id);
    const amount = Number(value("amount", player?.value));
    const [season, when] = select("season", "Due in summer", seasons, {
      usual: seasons[0],
      text: (each) => `Season ${each}`,
    });
    return {
      fields: [
        what,
        who,
        moneyField(draft, key("amount"), who ? "Price" : "Sum", { min: 1, max: facts.largest_pledge }),
        when,
      ],
      phrase: `${who ? `sell ${id} for` : "pay"} ${amount} in season ${season}`,
      player,
    };
  });
}

const CLAIMS = { ability: "His ability", sound: "He has no flaw", cheated: "It cheated us", honest: "It was honest" };
// A flaw can be known only in one's own player.
const kindsAbout = (player) => (!player ? ["cheated", "honest"] : player.club ? ["ability"] : ["ability", "sound"]);

// A claim may be about any of `players`, or about a club. A new row starts at what the person is shown, and
// is about the next of `likely`, who are the players in the deal.
export function claimRows(draft, list, label, players, likely = []) {
  const { briefing, facts } = seat.server;
  const known = [...new Map([...likely, ...players].map((player) => [player.id, player])).values()];
  const clubs = facts.rules.clubs.filter((club) => club !== briefing.club);
  const subjects = [...known.map((player) => player.id), ...clubs];
  const text = (subject) => (clubs.includes(subject) ? `${subject} (the club)` : nameIn(known)(subject));
  const truths = likely.flatMap((player) =>
    kindsAbout(player)
      .filter((kind) => kind === "ability" || !isFlawed(player))
      .map((kind) => ({ subject: player.id, kind })),
  );
  const start = (rows) =>
    truths.find(({ subject, kind }) => !rows.some((row) => row.subject === subject && row.kind === kind)) ?? {};
  return rowsOf(draft, list, { label, most: facts.rules.most_claims, start }, ({ key, value, select }) => {
    const [subject, about] = select("subject", "About", subjects, { text });
    if (!subject) return { fields: about };
    const player = known.find((each) => each.id === subject);
    const usual = player && "ability";
    const doctors =
      player &&
      !player.club &&
      value("kind", usual) === "sound" &&
      `Your doctors find ${isFlawed(player) ? "a flaw" : "none"}.`;
    const [kind, what] = select("kind", "Claim", kindsAbout(player), {
      usual,
      text: (name) => CLAIMS[name],
      note: doctors,
    });
    const fields = [about, what];
    if (kind !== "ability")
      return { fields, subject, kind, phrase: `${subject} ${kind === "honest" ? "was honest" : kind}` };
    // Each player has a figure of his own, so that one which was typed never passes to another.
    const figure = Number(value(`figure ${subject}`, player.ability));
    const note = `You are shown ${player.ability}.`;
    fields.push(numberField(draft, key(`figure ${subject}`), "Figure", { min: 0, max: 99, note }));
    return { fields, subject, kind, phrase: `${subject} ability ${figure}` };
  });
}

export const phrases = ({ rows }) => rows.map((row) => row.phrase);
