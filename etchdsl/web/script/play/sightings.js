// Find what a seat came to see from one position to the next. See session/sightings.py.

import { Viewer } from "./views.js";

/** @import { Game } from "./game.js" */
/** @typedef {{spot: number, name: string, how: string, isNew: boolean, place: number}} Sighting */
/** @typedef {{spot: number, place: number, name: string, text: string, card: string}} Clue */

/** @param {Game} game @param {Moment[]} moments @param {number} seat */
export function viewersOf(game, moments, seat) {
  /** @type {Viewer[]} */
  const found = [];
  for (const [at, { cells }] of moments.entries())
    found.push(found[at - 1]?.cells === cells ? found[at - 1] : new Viewer(game, cells, seat));
  return found;
}

/** Of the cards that the seat knows there. @param {Viewer} viewer @param {Spot} spot */
export const namesIn = (viewer, { known, zone }) => known.map((card) => viewer.game.thing(card, zone.type).text);

/** Each name takes away one of its like. @param {string[]} names @param {string[]} others */
export function less(names, others) {
  const counts = new Map();
  for (const name of others) counts.set(name, (counts.get(name) ?? 0) + 1);
  return names.filter((name) => counts.set(name, (counts.get(name) ?? 0) - 1).get(name) < 0);
}

/** From 1, or 0 where the order does not show. @param {Spot} spot @param {number} card */
function placeOf({ zone, cards, known }, card) {
  const shows =
    zone.shape === "zone" ? zone.visibility === "visible" && !known.includes(card) : zone.visibility !== "top";
  return shows ? cards.indexOf(card) + 1 : 0;
}

/** @param {Spot} a @param {Spot} b */
const isAsItWas = (a, b) =>
  a.cards.length === b.cards.length &&
  a.known.length === b.known.length &&
  a.cards.every((card, at) => card === b.cards[at] && a.facing.get(card) === b.facing.get(card)) &&
  a.known.every((card, at) => card === b.known[at]);

/** @param {Viewer} was @param {Viewer} now */
export function sightings(was, now) {
  if (was === now) return [];
  const { game } = now;
  const changed = now.spots
    .map((fresh, spot) => ({ spot, old: was.spots[spot], fresh }))
    .filter(({ old, fresh }) => !isAsItWas(old, fresh));
  const inPlay = new Set(changed.flatMap(({ old }) => old.cards.map((card) => game.token(card, old.zone.type))));
  const before = changed.flatMap(({ old, fresh }) => {
    const { type } = fresh.zone;
    const fromOutside = fresh.known.filter((card) => !inPlay.has(game.token(card, type)) && was.knows(card, type));
    return namesIn(was, { ...old, known: [...old.known, ...fromOutside] });
  });
  const after = changed.flatMap(({ fresh }) => namesIn(now, fresh));
  const learnt = less(after, before);
  /** @type {Sighting[]} */
  const found = [];
  for (const { spot, old, fresh } of changed) {
    let arrived = less(namesIn(now, fresh), namesIn(was, old));
    const grown =
      fresh.cards.length + Math.sign(less(namesIn(was, old), namesIn(now, fresh)).length) > old.cards.length;
    const knownThere = new Set(old.known);
    for (const card of fresh.known.toSorted(
      (a, b) => Number(knownThere.has(a)) - Number(knownThere.has(b)) || (grown ? a - b : 0),
    )) {
      const name = game.thing(card, fresh.zone.type).text;
      const [facing, earlier] = [fresh.facing.get(card) ?? 0, old.facing.get(card)];
      const layOpen = facing < 0 && !earlier && fresh.zone.visibility === "visible";
      const isTurned = earlier !== undefined && facing && facing * earlier <= 0 && !layOpen;
      const isNew = learnt.includes(name);
      if (!isTurned && !arrived.includes(name)) continue;
      const how = isTurned ? (facing > 0 ? "down" : "up") : grown || !isNew ? "moved" : "seen";
      found.push({ spot, name, how, isNew, place: placeOf(fresh, card) });
      arrived = less(arrived, [name]);
    }
  }
  return found;
}

/** @param {Viewer} was @param {Viewer} now */
export const revealedCounters = (was, now) =>
  was === now ? [] : now.counters.filter(({ text }, at) => was.counters[at].text === "?" && text !== "?");

/** @param {Plain} figure */
export const figureText = (figure) =>
  typeof figure === "boolean" ? (figure ? "yes" : "no") : String(figure ?? "nothing");

/** The figures and hidden counters of cards that were revealed. Sorted, since the order of a hand is a secret.
 * @param {Viewer} was @param {Viewer} now */
export function clues(was, now) {
  /** @type {Clue[]} */
  const found = [];
  for (const [number, spot] of was === now ? [] : now.spots.entries()) {
    const { type } = spot.zone;
    for (const card of now.game.pack.cards[type.name].hasClues ? spot.cards : []) {
      const [old, fresh] = [was.back(card, type), now.back(card, type)];
      const told = Object.entries(fresh.figures).flatMap(([field, figure]) =>
        field in old.figures ? [] : { name: field, text: figureText(figure) },
      );
      told.push(
        ...fresh.counters.filter(({ text, atStart }, at) => old.counters[at].text === "?" && text !== "?" && !atStart),
      );
      const title = spot.known.includes(card) ? now.game.thing(card, type).text : "";
      for (const { name, text } of told)
        found.push({ spot: number, place: placeOf(spot, card), name, text, card: title });
    }
  }
  /** @param {Clue} clue */
  const rank = (clue) => Object.values(clue).join("'");
  return found.sort((a, b) => Number(rank(a) > rank(b)) - Number(rank(a) < rank(b)));
}
