// Lays out what a seat saw, thought and did at a stop. Recorded text only ever goes into textContent.
"use strict";

const TITLES = JSON.parse(document.currentScript.dataset.titles);

// A world writes a table as lines of cells between bars. What a model wrote is never laid out.
function part(kind, text) {
  const pieces = ["briefing", "reply"].includes(kind) ? text.split(/\n?((?:^[^ \n]*\|.*\n)(?:^.*\|.*(?:\n|$))+)/m) : [text];
  const blocks = pieces.map((piece, at) => (at % 2 ? table(piece) : element("pre", "", piece)));
  return element("div", `part ${kind}`, element("h3", "", TITLES[kind]), element("div", "", ...blocks));
}

function table(text) {
  const [head, ...body] = text.trimEnd().split("\n");
  const row = (tag, line) => element("tr", "", ...line.split("|").map((cell) => element(tag, "", cell)));
  const rows = body.map((line) => row("td", line));
  return element("table", "", element("thead", "", row("th", head)), element("tbody", "", ...rows));
}
