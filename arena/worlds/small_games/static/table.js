// A seat at a small game's table: all that it has seen, and its legal moves.
import { h } from "./dom.js";
import { plain, words } from "./format.js";
import { Draft, textField, withoutBlanks } from "./forms.js";
import { offerForms } from "./offers.js";
import { card, columns, hero, pairs, rules, transcript } from "./parts.js";
import { seat } from "./seat.js";

export function page() {
  const { briefing, facts } = seat.server;
  const standing = Object.entries(briefing.facts).map(([name, value]) => [words(name), plain(value, name)]);
  const reason = new Draft("reason");
  const move = [
    standing.length > 0 && pairs(Object.fromEntries(standing)),
    offerForms(facts.offers, withoutBlanks({ rationale: reason.values.text })),
    h(
      "div",
      { class: "tool aside" },
      textField(reason, "text", "Your reason, if you wish", { note: "No player sees it." }),
    ),
  ];
  return [
    hero(`You are ${briefing.you}`, { ...(facts.role && { Role: words(facts.role) }), Points: plain(briefing.points) }),
    columns(card("So far", `In turn order: ${briefing.players.join(", ")}`, transcript(facts.lines)), [
      card("Your move", h("strong", {}, briefing.prompt), move),
      card("Rules", "As every model is given them.", rules()),
    ]),
  ];
}
