// What all pages share: the theme, the address, sortable tables, charts and downloads. Each reads without it.
"use strict";

// Set before the first paint. Storage can be refused, as for a page opened from disk.
try {
  document.documentElement.style.colorScheme = localStorage.getItem("arena-theme") ?? "";
} catch {}

// What a page shows is kept after the # of its address, so that it can be linked to.
const address = () => new URLSearchParams(location.hash.slice(1));

function remember(changes) {
  const kept = Object.entries({ ...Object.fromEntries(address()), ...changes }).filter(([, value]) => value !== "");
  history.replaceState(null, "", `#${new URLSearchParams(kept)}`);
}

const loads = new Map();

// Data comes as scripts that call arenaLoaded, since a page opened from disk can't fetch.
function load(src) {
  const start = (resolve, reject) => {
    const onerror = () => {
      loads.delete(src);
      reject(new Error("This could not be loaded. Reload the page to try again."));
    };
    const onload = ({ target }) => target.remove();
    document.head.append(Object.assign(document.createElement("script"), { src, resolve, onerror, onload }));
  };
  if (!loads.has(src)) loads.set(src, new Promise(start));
  return loads.get(src);
}

function arenaLoaded(data) {
  document.currentScript.resolve(data);
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// From disk, a browser shows JSON and Markdown even where the link says to save them.
async function saveFromDisk(event) {
  event.preventDefault();
  const { href } = event.currentTarget;
  const copy = URL.createObjectURL(new Blob([await load(`${href}.js`)]));
  Object.assign(document.createElement("a"), { href: copy, download: href.split("/").at(-1) }).click();
}

function switchTheme() {
  const style = document.documentElement.style;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || system) === "dark" ? "light" : "dark";
  try {
    localStorage.setItem("arena-theme", style.colorScheme);
  } catch {}
}

function sortBy(heading) {
  const table = heading.closest("table");
  const numeric = heading.classList.contains("figure");
  const first = heading.dataset.first ?? (numeric ? "descending" : "ascending");
  const order = { ascending: "descending", descending: "ascending" }[heading.ariaSort] ?? first;
  for (const other of heading.parentElement.cells) other.ariaSort = other === heading ? order : null;

  const key = (row) => {
    const cell = row.cells[heading.cellIndex];
    return numeric ? Number(cell.dataset.value) : (cell.dataset.value ?? cell.textContent);
  };
  const compare = (a, b) => (numeric ? a - b : a.localeCompare(b, undefined, { numeric: true }));
  const sign = order === "ascending" ? 1 : -1;
  // A missing figure goes last, whichever way the column is sorted.
  const inOrder = (a, b) => Number.isNaN(key(a)) - Number.isNaN(key(b)) || sign * compare(key(a), key(b)) || 0;
  for (const group of table.tBodies) group.append(...[...group.rows].sort(inOrder));
}

function follow(chart, target) {
  const name = target?.closest("[data-series]")?.dataset.series;
  for (const mark of chart.querySelectorAll("[data-series]")) {
    mark.classList.toggle("followed", mark.dataset.series === name);
    mark.classList.toggle("faded", name !== undefined && mark.dataset.series !== name);
  }
}

addEventListener("DOMContentLoaded", () => {
  document.getElementById("theme").onclick = switchTheme;

  for (const heading of document.querySelectorAll(".sortable th:not([data-unsorted])")) {
    const button = Object.assign(document.createElement("button"), { type: "button" });
    button.append(...heading.childNodes);
    button.onclick = () => sortBy(heading);
    heading.append(button);
  }

  for (const chart of document.querySelectorAll(".chart")) {
    for (const kind of ["pointerover", "focusin"]) chart.addEventListener(kind, (event) => follow(chart, event.target));
    for (const kind of ["mouseleave", "focusout"]) chart.addEventListener(kind, () => follow(chart, null));
  }

  const eyes = document.getElementById("eyes");
  if (eyes) {
    const look = () => {
      eyes.value = address().get("as") ?? "";
      if (eyes.selectedIndex < 0) eyes.value = "";
      for (const card of document.querySelectorAll("[data-reveals]")) card.hidden = eyes.value !== "";
      for (const line of document.getElementById("transcript").children) {
        line.hidden = eyes.value !== "" && !line.dataset.seen.split(" ").includes(eyes.value);
      }
    };
    eyes.onchange = () => {
      remember({ as: eyes.value, seat: "", stop: "" });
      look();
    };
    for (const kind of ["hashchange", "recordchange"]) addEventListener(kind, look);
    look();
    if (eyes.value) eyes.closest(".card").scrollIntoView();
  }

  if (location.protocol === "file:") {
    for (const link of document.querySelectorAll('a[download]:not([href$=".csv"])')) link.onclick = saveFromDisk;
  }

  for (const select of document.querySelectorAll("select[data-shows]")) {
    const name = select.dataset.shows;
    select.onchange = () => {
      for (const panel of document.querySelectorAll(`[data-${name}]`)) panel.hidden = panel.dataset[name] !== select.value;
    };
    // A browser may have restored the reader's last choice.
    select.onchange();
  }
});
