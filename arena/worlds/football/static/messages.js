// Free words that go with a bid, a proposal or an answer.
import { textField } from "./forms.js";
import { seat } from "./seat.js";

export function messageField(draft, club) {
  const { tools, facts } = seat.server;
  const isRead = "send_message" in tools && facts.rules.clubs.includes(club);
  return (
    isRead && textField(draft, "message", "A word to their manager, if you wish", { most: facts.rules.longest_message })
  );
}
