// Input. A field holds nothing of its own: it shows its form's draft, and writes each change there.
import { h } from "./dom.js";
import { words } from "./format.js";
import { button } from "./parts.js";
import { drafts, isHeld, keepDraft, seat } from "./seat.js";

const MOST_RADIOS = 10;

// What has been entered in a form, over `base`, which is how things stand. Ending a stop asks about a
// draft that has a `title`.
export class Draft {
  constructor(key, { title = "", base = {} } = {}) {
    Object.assign(this, { key, title, base });
  }

  get changes() {
    return drafts()[this.key]?.values ?? {};
  }

  get values() {
    return { ...this.base, ...this.changes };
  }

  get isChanged() {
    return Object.keys(this.changes).length > 0;
  }

  set(changes) {
    const spelt = (value) => String(Array.isArray(value) ? value.toSorted() : (value ?? ""));
    const differs = ([name, value]) => value !== undefined && spelt(value) !== spelt(this.base[name]);
    const kept = Object.entries({ ...this.changes, ...changes }).filter(differs);
    keepDraft(this.key, kept.length ? { title: this.title, values: Object.fromEntries(kept) } : null);
  }

  // Drops what a move has sent, and keeps whatever was typed while that was on its way.
  forget(sent) {
    const rest = ([name, value]) => {
      if (JSON.stringify(value) === JSON.stringify(sent[name])) return [name, undefined];
      const isCarriedOn = !(name in this.base) && value.startsWith?.(sent[name]);
      return [name, isCarriedOn ? value.slice(sent[name].length) : value];
    };
    this.set(Object.fromEntries(Object.entries(this.changes).map(rest)));
  }

  discard() {
    keepDraft(this.key, null);
  }
}

export function form(draft, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    if (!isHeld()) submit();
  };
  return h("form", { onsubmit, key: draft.key, "aria-label": draft.title || words(draft.key) }, children);
}

export const problem = (draft) =>
  h("p", { class: "problem", role: "alert", hidden: !seat.problems[draft.key] }, seat.problems[draft.key]);

export const submitButton = (text, props = {}) => button(text, null, { class: "primary", ...props });

const labelled = (label, control, note, kind = "") =>
  h("div", { class: `field ${kind}` }, h("label", {}, h("span", {}, label), control), h("small", {}, note));

const typedIn = (draft, name) => ({
  value: draft.values[name] ?? "",
  oninput: ({ target }) => draft.set({ [name]: target.value }),
});

// Text over `most` is kept, since cutting it would lose what was pasted.
export function textField(draft, name, label, { note = "", most, rows, ...props } = {}) {
  const length = [...(draft.values[name] ?? "")].length;
  const control = h(rows ? "textarea" : "input", { ...typedIn(draft, name), rows, autocomplete: "off", ...props });
  return labelled(label, control, most && length ? `${length} of ${most} characters.` : note, "wide");
}

export function numberField(draft, name, label, { note = "", ...props } = {}) {
  // A turn of the wheel would change a focused number.
  const onwheel = ({ target }) => target.blur();
  return labelled(
    label,
    h("input", { type: "number", required: true, onwheel, ...typedIn(draft, name), ...props }),
    note,
  );
}

// `blank` is the text of an option for choosing none. Without it, one must be chosen.
export function selectField(draft, name, label, options, { blank, text = words, note } = {}) {
  const at = options.indexOf(draft.values[name]);
  const onchange = ({ target }) => draft.set({ [name]: options[target.value] ?? "" });
  const first = (blank || at < 0) && h("option", { value: "" }, blank ?? "Choose…");
  const rest = options.map((option, number) => h("option", { value: number }, text(option)));
  return labelled(label, h("select", { value: at < 0 ? "" : at, required: !blank, onchange }, first, rest), note);
}

export function choiceField(draft, name, label, options, { text = words, note } = {}) {
  if (options.length > MOST_RADIOS) return selectField(draft, name, label, options, { text, note });
  const radio = (option) => {
    const state = { checked: draft.values[name] === option, onchange: () => draft.set({ [name]: option }) };
    return h("label", {}, h("input", { type: "radio", name, required: true, ...state }), text(option));
  };
  return group(label, options.map(radio), note);
}

export const group = (label, controls, note) =>
  h("fieldset", {}, h("legend", {}, label), h("div", { class: "choices" }, controls), h("small", {}, note));

// Whether `item` is in the list `name`. Ticking it takes it out of the list `excludes`.
export function tick(draft, name, item, label, { excludes } = {}) {
  const onchange = ({ target }) => {
    const others = (list) => (draft.values[list] ?? []).filter((each) => each !== item);
    draft.set({
      ...(excludes && { [excludes]: others(excludes) }),
      [name]: target.checked ? [...others(name), item] : others(name),
    });
  };
  // Enter would submit the whole form.
  const onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (!event.repeat) event.target.click();
  };
  const checked = draft.values[name]?.includes(item) ?? false;
  return h("input", { type: "checkbox", checked, onchange, onkeydown, "aria-label": label });
}

export const isBlank = (value) => value === undefined || value === null || value === "";
export const withoutBlanks = (values) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => !isBlank(value)));
export const numberOrBlank = (value) => (isBlank(value) ? "" : Number(value));
