// The world counts in thousands.
import { numberField } from "./forms.js";
import { figures } from "./parts.js";

function written(thousands, mostDigits) {
  if (thousands === null || thousands === undefined) return "–";
  if (thousands === 0) return "0";
  const digits = { minimumFractionDigits: 1, maximumFractionDigits: mostDigits };
  return Math.abs(thousands) < 1000 ? `${thousands}k` : `${(thousands / 1000).toLocaleString("en", digits)}M`;
}

export const money = (thousands) => written(thousands, 1);
// For a sum that is about to be paid, or that may have to be typed.
export const exact = (thousands) => written(thousands, 3);
export const sum = (field) => figures((row) => money(row[field]));

export function moneyField(draft, name, label, { per = "", ...props } = {}) {
  const typed = draft.values[name] ?? "";
  const note = typed !== "" && `= ${exact(Number(typed))}${per}`;
  return numberField(draft, name, `${label}, in thousands${per}`, { min: 0, note, ...props });
}
