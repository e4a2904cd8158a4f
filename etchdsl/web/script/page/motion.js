// Let cards glide from where they lay to where they lie.

import { all } from "./dom.js";

const GLIDE = { duration: 320, easing: "ease-out" };

export const likesMotion = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;

/** @param {HTMLElement} element @returns {string[]} */
export const tokensOf = (element) => JSON.parse(element.dataset.tokens ?? "[]");

/** @param {HTMLElement} table */
function survey(table) {
  const [cards, zones, counters] = [new Map(), new Map(), new Map()];
  for (const element of all(table, "button.lying")) {
    const zone = element.closest("[data-zone]")?.getAttribute("data-zone");
    for (const token of tokensOf(element)) cards.set(token, { element, zone, box: element.getBoundingClientRect() });
  }
  for (const element of all(table, "[data-zone]"))
    zones.set(element.dataset.zone, { size: Number(element.dataset.size), box: element.getBoundingClientRect() });
  for (const element of all(table, "[data-counter]")) counters.set(element.dataset.counter, element);
  return { cards, zones, counters };
}

/** @param {DOMRect} from @param {DOMRect} to */
const shift = (from, to) =>
  `translate(${from.x + from.width / 2 - to.x - to.width / 2}px, ${from.y + from.height / 2 - to.y - to.height / 2}px)`;

/** Draw the table again. A card that turns up comes from a zone that has shrunk, and one that goes, to one that has grown.
 * @param {HTMLElement} table @param {() => void} redraw */
export function glide(table, redraw) {
  const was = survey(table);
  redraw();
  if (!likesMotion() || !was.zones.size) return;
  const now = survey(table);
  /** @param {string} token @param {typeof was} fuller @param {typeof was} emptier @returns {DOMRect | undefined} */
  const zoneFor = (token, fuller, emptier) =>
    [...fuller.zones].find(
      ([name, { size }]) => token.startsWith(`${name.split(" ")[0]}:`) && size > (emptier.zones.get(name)?.size ?? 0),
    )?.[1].box;
  for (const [token, { element, box }] of now.cards) {
    const from = was.cards.get(token)?.box ?? zoneFor(token, was, now) ?? box;
    const start = was.cards.has(token)
      ? { transform: shift(from, box) }
      : { transform: `${shift(from, box)} scale(0.4)`, opacity: 0.3 };
    if (tokensOf(element)[0] === token) element.animate([start, {}], GLIDE);
  }
  for (const [token, { element, box }] of was.cards) {
    const to = !tokensOf(element).some((each) => now.cards.has(each)) && zoneFor(token, now, was);
    if (!to) continue;
    element.className = "ghost";
    element.inert = true;
    element.style.cssText = `left: ${box.x}px; top: ${box.y}px; --slim: ${box.width}px; --broad: ${box.width}px`;
    document.body.append(element);
    element.animate([{}, { transform: `${shift(to, box)} scale(0.3)`, opacity: 0 }], GLIDE).onfinish = () =>
      element.remove();
  }
  for (const [name, element] of now.counters)
    if (was.counters.get(name)?.textContent !== element.textContent)
      element.animate([{ background: "#ffd75e", color: "#000" }, {}], 1400);
}
