// Pieces of a page. Text only ever goes in as text.
import { act, notes, save, seat } from "./seat.js";

export function el(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter((child) => child !== null && child !== undefined && child !== false));
  return made;
}

export const words = (name) =>
  name
    .replaceAll("_", " ")
    .replace(/ pct$/, " %")
    .replace(/^./, (c) => c.toUpperCase());
export const button = (text, onclick, className = "") => el("button", { type: "button", onclick, className }, text);
export const empty = (text) => el("p", { className: "empty" }, text);
export const list = (items, className = "") =>
  el(
    "ul",
    { className: `lines ${className}` },
    items.map((item) => el("li", {}, item)),
  );

export function card(title, hint, ...body) {
  return el("section", { className: "card" }, el("header", {}, el("h2", {}, title), el("p", {}, hint)), ...body);
}

export function stats(figures) {
  const stat = ([name, value]) => el("div", { className: "stat" }, el("dt", {}, name), el("dd", {}, value));
  return el("dl", { className: "stats" }, Object.entries(figures).map(stat));
}

export function plain(value) {
  if (typeof value === "number")
    return value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 1e4 ? 2 : 0 });
  if (Array.isArray(value)) return value.map(plain).join(", ");
  if (value && typeof value === "object")
    return Object.entries(value)
      .map(([k, v]) => `${k}: ${plain(v)}`)
      .join(", ");
  return String(value ?? "–");
}

// `columns` maps each heading to a field's name, or to a function of the row.
export function grid(rows, columns, rowClass = () => "") {
  columns ??= Object.fromEntries(Object.keys(rows[0] ?? {}).map((name) => [words(name), name]));
  const content = (row, column) => (typeof column === "string" ? plain(row[column]) : column(row));
  const kind = (column) => (column.isFigure || rows.some((row) => typeof row[column] === "number") ? "figure" : "");
  const head = Object.entries(columns).map(([name, column]) => el("th", { className: kind(column) }, name));
  const line = (row) =>
    Object.values(columns).map((column) => el("td", { className: kind(column) }, content(row, column)));
  const body = rows.map((row) => el("tr", { className: rowClass(row) }, line(row)));
  const table = el("table", { className: "compact" }, el("thead", {}, el("tr", {}, head)), el("tbody", {}, body));
  return rows.length ? el("div", { className: "scroll" }, table) : empty("None.");
}

// Any view: its tables as tables, and the rest as names and values.
export function view(data) {
  const entries = Object.entries(data).filter(([, value]) => value !== null && value?.length !== 0);
  const isNested = (value) => typeof (Array.isArray(value) ? value[0] : value) === "object";
  const pairs = entries.filter(([, value]) => !isNested(value));
  const part = ([name, value]) => [el("h3", {}, words(name)), Array.isArray(value) ? grid(value) : view(value)];
  return el(
    "div",
    {},
    el(
      "dl",
      { className: "pairs" },
      pairs.flatMap(([name, value]) => [el("dt", {}, words(name)), el("dd", {}, plain(value))]),
    ),
    entries.filter(([, value]) => isNested(value)).flatMap(part),
  );
}

// A control for one argument, from its schema and, in a small game, from the choices that are legal now.
function control(schema, isRequired, value, choices = {}) {
  const cast = (text, type) =>
    ["integer", "number"].includes(type) && !Number.isNaN(Number(text)) ? Number(text) : text;
  if (choices.among && schema.items.type === "integer") {
    const shares = choices.among.map(() => el("input", { type: "number", min: 0, value: 0 }));
    const labelled = shares.map((share, at) => el("label", {}, `${choices.among[at]} `, share));
    return [el("span", { className: "ticks", role: "group" }, labelled), () => shares.map((box) => Number(box.value))];
  }
  if (choices.among) {
    const boxes = choices.among.map((item) => el("input", { type: "checkbox", value: item }));
    const labelled = boxes.map((box) => el("label", {}, box, box.value));
    const read = () => boxes.filter((box) => box.checked).map((box) => box.value);
    return [el("span", { className: "ticks", role: "group" }, labelled), read];
  }
  const options = choices.values ?? schema.enum;
  const input = options
    ? el(
        "select",
        {},
        [...(isRequired ? [] : [""]), ...options].map((option) => new Option(option, option)),
      )
    : el("input", { placeholder: schema.description ?? "", className: schema.type });
  if (!options && ["integer", "number"].includes(schema.type)) {
    Object.assign(input, {
      type: "number",
      step: "any",
      required: isRequired,
      min: choices.least ?? "",
      max: choices.most ?? "",
    });
  }
  if (choices.most_characters) input.maxLength = choices.most_characters;
  if ((value ??= choices.least) !== undefined) input.value = value;
  const read = () => {
    if (schema.type === "array")
      return input.value
        .split(/[\s,]+/)
        .filter(Boolean)
        .map((item) => cast(item, schema.items.type));
    return input.value === "" && !isRequired ? undefined : cast(input.value, schema.type);
  };
  return [input, read];
}

// A tool's form. `fixed` arguments are not shown, and `values` fill the others in.
export function form(tool, { fixed = {}, values = {}, choices = {}, label, submit = (args) => act(tool, args) } = {}) {
  const { properties, required = [] } = seat.state.tools[tool].parameters;
  const fields = Object.entries(properties)
    .filter(([name]) => !(name in fixed))
    .map(([name, schema]) => [name, ...control(schema, required.includes(name), values[name], choices[name])]);
  const onsubmit = (event) => {
    event.preventDefault();
    const given = fields.map(([name, , read]) => [name, read()]).filter(([, value]) => value !== undefined);
    submit({ ...fixed, ...Object.fromEntries(given) });
  };
  const labelled = fields.map(([name, input]) =>
    el(input.role ? "div" : "label", {}, el("span", {}, words(name)), input),
  );
  const send = el("button", { className: seat.state.tools[tool].ends_stop ? "primary" : "" }, label ?? words(tool));
  return el("form", { onsubmit, ariaLabel: words(tool) }, labelled, send);
}

export function popUp(title, ...body) {
  const dialog = document.getElementById("dialog");
  dialog.replaceChildren(
    card(
      title,
      button("Close", () => dialog.close()),
      ...body,
    ),
  );
  if (!dialog.open) dialog.showModal();
}

export function toolForms(names) {
  return names.map((name) =>
    el("div", { className: "tool" }, el("small", {}, seat.state.tools[name].description), form(name)),
  );
}

export function replies() {
  const shown = seat.state.made.filter((call) => call.ok && !call.view.message).reverse();
  return shown.map((call) => card(words(call.tool), plain(call.arguments), view(call.view)));
}

export function notesCard() {
  const text = el("textarea", { value: notes(), rows: 8, ariaLabel: "Notes" });
  const keep = () =>
    text.isConnected && text.value.trim() !== notes().trim() && save("rewrite_notes", { text: text.value });
  text.onchange = window.onpagehide = keep;
  return card("Notes", "Private. They are saved as you leave the box.", text);
}

export const rulesCard = () =>
  card("Rules", "As every model is given them.", el("pre", { className: "rules" }, seat.state.rules));

export function transcript() {
  const kind = (line) => `${line.kind} ${line.text.startsWith("[only") ? "private" : ""}`;
  return el(
    "ol",
    { id: "transcript" },
    seat.state.lines.map((line) => el("li", { className: kind(line) }, line.text)),
  );
}
