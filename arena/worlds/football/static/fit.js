// What the league edition adds to a player: his type, how it fits a club's system, a flaw and a loan.
import { h } from "./dom.js";
import { words } from "./format.js";
import { flag } from "./parts.js";
import { seat } from "./seat.js";

export const isLeague = () => "propose_deal" in seat.server.tools;
export const systemOf = (club) => seat.server.facts.systems[club];
export const fitAt = (player, club) => seat.server.facts.rules.fits[systemOf(club)][player.type];

const isAmong = (name, player) => seat.server.briefing.squad?.[name]?.includes(player.id) ?? false;
export const isFlawed = (player) => isAmong("flawed", player);
export const isBorrowed = (player) => isAmong("borrowed", player);
export const isLent = (player) => isAmong("lent", player);

const signed = (points) => (points > 0 ? `+${points}` : points < 0 ? `−${-points}` : "0");
export const fitMark = (points) =>
  h("span", { class: `fit ${points > 0 ? "won" : points < 0 ? "lost" : ""}` }, signed(points));

// His fit is at the person's own club.
export const typeCell = (player) => (player.type ? [`${words(player.type)} `, fitMark(player.fit)] : "–");

export const marks = (player) =>
  [isFlawed(player) && "flaw", isBorrowed(player) && "borrowed", isLent(player) && "yours, on loan"]
    .filter(Boolean)
    .map((text) => [" ", flag(text)]);

export const aboutFit = () =>
  `Your system is ${seat.server.briefing.system}. Beside a type is what it adds to his play here, which ability leaves out.`;

// The lines of a player's report.
export function fitFacts(player) {
  const { facts } = seat.server;
  const isAway = player.type && facts.systems[player.club] && player.club !== seat.server.briefing.club;
  const there = isAway ? `, and ${signed(fitAt(player, player.club))} at ${player.club}` : "";
  return {
    Type: player.type
      ? `${words(player.type)}: ${signed(player.fit)} here${there}`
      : "Not known until he is in the league",
    Flaw: isFlawed(player) && `He will lose ${facts.rules.flaw_loss} points next summer. Rivals can't see it.`,
    Loan: (isBorrowed(player) && "Borrowed for this season") || (isLent(player) && "Yours, and lent for this season"),
  };
}
