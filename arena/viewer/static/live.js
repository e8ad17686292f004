// Keeps each element with data-live as the server now renders it: on this page, or on the one that it names.
// One with data-reloads reloads the page when it is gone, and data-with selects others to update along with it.
"use strict";

const MILLISECONDS_BETWEEN_LOOKS = 1000;
// These say what the reader has done, which the server doesn't know.
const OWN_ATTRIBUTES = ["open", "hidden"];

// Elements are patched rather than replaced, so that focus, selections and scrolling stay.
function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (OWN_ATTRIBUTES.includes(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  // One that names another page gets its content from there.
  if (!old.dataset.live) patchChildren(old, fresh);
}

function patchChildren(old, fresh) {
  const wanted = [...fresh.childNodes];
  for (const [at, child] of wanted.entries()) {
    const fits = (node) => node.nodeName === child.nodeName && node.id === child.id;
    const next = old.childNodes[at];
    const own = child.id ? [...old.childNodes].slice(at).find(fits) : next && fits(next) && next;
    if (own !== next || !own) old.insertBefore(own || document.importNode(child, true), next ?? null);
    if (own) patch(own, child);
  }
  while (old.childNodes.length > wanted.length) old.lastChild.remove();
}

async function fetchPage(address) {
  const response = await fetch(address);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (response.ok) return page;
  throw new Error(page.querySelector("#notice p")?.textContent ?? "The server refused.");
}

function update(region, page) {
  const [fresh, before] = [page.getElementById(region.id), region.dataset.record];
  if (!fresh) return "reloads" in region.dataset && location.reload();
  if (region.dataset.live) return patchChildren(region, fresh);
  for (const other of region.dataset.with ? document.querySelectorAll(region.dataset.with) : []) {
    const { value } = other;
    patchChildren(other, page.getElementById(other.id));
    other.value = value;
  }
  patch(region, fresh);
  return region.dataset.record !== before;
}

async function look() {
  const pages = new Map();
  let hasGrown = false;
  // Those from other pages come last, since this page may only now have come to hold them.
  for (const selector of ['[data-live=""]', '[data-live]:not([data-live=""])']) {
    for (const region of document.querySelectorAll(selector)) {
      const address = region.dataset.live || location.href;
      if (!pages.has(address)) pages.set(address, await fetchPage(address));
      hasGrown = update(region, pages.get(address)) === true || hasGrown;
    }
  }
  if (hasGrown) dispatchEvent(new Event("recordchange"));
}

async function keepUp() {
  const warning = element("p", "warning out-of-date");
  warning.role = "alert";
  for (;;) {
    try {
      if (!document.hidden) await look();
      warning.remove();
    } catch (error) {
      const cause = error instanceof TypeError ? "The server has stopped." : error.message;
      warning.textContent = `This page is out of date. ${cause}`;
      if (!warning.isConnected) document.body.prepend(warning);
    }
    await new Promise((resolve) => setTimeout(resolve, MILLISECONDS_BETWEEN_LOOKS));
  }
}

addEventListener("DOMContentLoaded", keepUp);
