// Lays out each side's stop as the page of a match does.
"use strict";

for (const side of document.querySelectorAll("[data-parts]")) {
  side.append(...JSON.parse(side.dataset.parts).map(([kind, text]) => part(kind, text)));
}
