// The theme, sortable tables, and charts that follow the pointer. Every page reads without this.
"use strict";

// Set before the first paint. Storage can be refused, as for a page opened from disk.
try {
  document.documentElement.style.colorScheme = localStorage.getItem("arena-theme") ?? "";
} catch {}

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
  const rows = [...table.tBodies[0].rows].sort(
    (a, b) => Number.isNaN(key(a)) - Number.isNaN(key(b)) || sign * compare(key(a), key(b)) || 0,
  );
  table.tBodies[0].append(...rows);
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
    eyes.onchange = () => {
      for (const line of document.getElementById("transcript").children) {
        line.hidden = eyes.value !== "" && !line.dataset.seen.split(" ").includes(eyes.value);
      }
    };
    eyes.onchange();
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
