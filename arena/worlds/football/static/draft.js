// Picking the first squad.
import { h } from "./dom.js";
import { Draft, form, problem, submitButton, tick } from "./forms.js";
import { money, sum } from "./money.js";
import { play, refuse } from "./moves.js";
import { answered, card, grid, shortcut } from "./parts.js";
import { BANDS, getDraftPool, playerColumns, POSITIONS } from "./players.js";
import { seat } from "./seat.js";

function picking({ budget, margin, players }) {
  const { picks, rules } = seat.server.facts;
  const draft = new Draft("draft", { title: "Your draft picks", base: { player_ids: picks } });
  const picked = players.filter((player) => draft.values.player_ids.includes(player.id));
  const total = (field) => picked.reduce((all, player) => all + player[field], 0);
  const shape = POSITIONS.map((pos) => `${picked.filter((player) => player.pos === pos).length} ${pos}`).join(", ");
  const cost = h(
    "span",
    { class: total("price") > budget ? "over" : "" },
    `${money(total("price"))} of ${money(budget)}`,
  );
  const tally = h("strong", {}, `${picked.length} picked (${shape}): `, cost, `, wages ${money(total("wage"))}`);
  const least = POSITIONS.map((pos, at) => `${rules.smallest_shape[at]} ${pos}`).join(", ");
  const isIn = picks.length > 0 && !draft.isChanged;
  const advice = isIn
    ? "Submitted. Press Continue to confirm it."
    : `About 20, with at least ${least}. You keep what is left.`;
  const submit = () =>
    picked.length ? play([["submit_draft", draft.values]], { draft }) : refuse(draft, "Tick some players first.");
  const cells = {
    "": (player) => tick(draft, "player_ids", player.id, `Pick ${player.name}`),
    ...playerColumns(margin, { isLinked: false }),
    Price: sum("price"),
    Wage: sum("wage"),
    "Until season": "until",
  };
  return form(
    draft,
    submit,
    h(
      "div",
      { class: "bar-line" },
      h("div", {}, tally, h("small", {}, advice)),
      submitButton("Submit draft", shortcut("S")),
      problem(draft),
    ),
    grid(players, cells),
  );
}

export const draft = () => card("The draft", BANDS, answered(getDraftPool(), picking));
