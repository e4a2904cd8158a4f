// Say plainly what a seat saw happen, where the rules have no words of their own for it. See session/happenings.py.

import { eyesOf } from "./game.js";
import { capital, grouped, inAList, ordinal, runsOf, spaced } from "./phrases.js";
import { clues, less, namesIn, revealedCounters, sightings, viewersOf } from "./sightings.js";

/** @import { Game } from "./game.js" */
/** @import { Clue, Sighting } from "./sightings.js" */
/** @import { Viewer } from "./views.js" */

const MOST_NAMED = 6;
const MOST_NAMED_FACE_DOWN = 2;
/** @type {Record<string, string>} */
const LEADS = { seen: "Seen", up: "Turned face up", down: "Turned face down" };

/** Another player's choice, if the seat may be told of it. @param {Moment} moment @param {number} seat */
export const openChoice = ({ event, words }, seat) => (words && event?.seat !== seat ? words[seat] : "");

/** The seat's own, if it had only one answer. @param {Moment} moment @param {number} seat */
export const unaskedChoice = ({ event, words }, seat) =>
  words && event?.forced && event.seat === seat ? words[seat] : "";

/** Of some moments, for one seat. */
export class Account {
  /** @param {Game} game @param {Moment[]} moments @param {number} seat */
  constructor(game, moments, seat) {
    this.game = game;
    this.moments = moments;
    this.seat = seat;
    this.viewers = viewersOf(game, moments, seat);
    this.seen = this.viewers.map((now, at) => sightings(this.before(at), now));
    this.end = this.viewers[moments.length - 1];
  }

  /** @param {number} at */
  before(at) {
    return this.viewers[Math.max(at - 1, 0)];
  }

  /** What the rules say at a moment. @param {number} at */
  text(at) {
    const { event } = this.moments[at];
    const said = event?.texts[this.seat] ?? "";
    return said && event?.refusal ? `Refused: ${said}` : said;
  }

  /** The cards that moved or turned up, the others' open choices, and what else changed. @param {number} start */
  inFull(start) {
    const lines = [];
    let [earlier, seen] = [this.viewers[start - 1], /** @type {Sighting[]} */ ([])];
    for (let at = start; at < this.moments.length; at++) {
      const [moment, now] = [this.moments[at], this.viewers[at]];
      seen.push(...this.seen[at]);
      const chosen = openChoice(moment, this.seat) || unaskedChoice(moment, this.seat);
      const said = [...this.revelations(at).map(({ line }) => line), chosen, this.text(at)];
      const isBoundary =
        ["began", "ended"].includes(moment.event?.kind ?? "") && !((moment.event?.dark ?? 0) & eyesOf(this.seat));
      if (said.some(Boolean) || isBoundary || at === this.moments.length - 1) {
        lines.push(...this.moves(seen), ...sizes(earlier, now, seen), ...changedCounters(earlier, now), ...said);
        [earlier, seen] = [now, []];
      }
    }
    return lines.filter(Boolean);
  }

  /** Only what the seat saw of the cards. @param {number} start @param {number} stop */
  cardMoves(start, stop) {
    const lines = [];
    const seen = /** @type {Sighting[]} */ ([]);
    let earlier = this.viewers[start];
    for (let at = start + 1; at <= stop; at++) {
      const was = this.before(at);
      if (this.seen[at].length && !seen.length && !this.game.read(was.cells, "SECRET")) {
        lines.push(...sizes(earlier, was, []));
        earlier = was;
      }
      seen.push(...this.seen[at]);
    }
    return [...lines, ...this.moves(seen), ...sizes(earlier, this.viewers[stop], seen)];
  }

  /** The counters and figures that a moment revealed. @param {number} at @returns {{what: Clue | Counter, line: string}[]} */
  revelations(at) {
    const [was, now] = [this.before(at), this.viewers[at]];
    const counters = revealedCounters(was, now).map((what) => ({ what, line: counterLine(now, what) }));
    return [...counters, ...clues(was, now).map((what) => ({ what, line: clueLine(now, what) }))];
  }

  /** What the seat saw at a moment, and could find neither in the texts nor on the table.
   * @param {number} at @param {boolean} withCards @returns {[Sighting[], string[]]} */
  overlooked(at, withCards) {
    const [{ moments, seat }, revelations, seen] = [this, this.revelations(at), withCards ? this.seen[at] : []];
    if (!revelations.length && !seen.length) return [[], []];
    const heard = moments.flatMap(({ words }, number) => (words?.[seat] ? number : []));
    const [first, next] = [heard.findLast((number) => number < at) ?? 0, heard.find((number) => number >= at)];
    const texts = moments.slice(first, next).map((_, number) => this.text(first + number));
    const said = texts.filter(Boolean).join(" ");
    const isSilent = !said && moments[first].words;
    const look = moments.findIndex(({ event }, later) => later >= at && event?.seat === seat && !event.forced);
    const stop = look < 0 ? moments.length - 1 : look;
    const cards = seen.filter((each) => {
      if (mentions(said, each.name)) return false;
      const came = each.how === "moved" || (each.how === "seen" && this.end.spots[each.spot].zone.visibility === "top");
      const [last, when] = this.lastSeen(each, at, stop);
      const isLost = this.isLost(last, when, stop) || (this.isHeaped(last) && !this.isHeaped(each));
      return !came || ((each.isNew || (isSilent && when === at)) && isLost);
    });
    const lines = revelations.filter(({ what }) => {
      const isRecorded = this.game.pack.relevance.recorded.includes(what.name);
      const byCard = isRecorded && "card" in what && what.card && mentions(said, what.card);
      return !mentions(said, what.text) && !byCard && !this.stays(what);
    });
    return [cards, lines.map(({ line }) => line)];
  }

  /** Whether the table still shows it. @param {Clue | Counter} what */
  stays(what) {
    /** @param {Counter} counter */
    const isAlike = ({ name, text }) => name === what.name && text === what.text;
    if ("atStart" in what)
      return !what.atStart && this.end.counters.some((each) => isAlike(each) && each.owner === what.owner);
    const { cards, zone } = this.end.spots[what.spot];
    return cards.some((card) => this.end.back(card, zone.type).counters.some(isAlike));
  }

  /** @param {Sighting} card @param {number} at @param {number} stop @returns {[Sighting, number]} */
  lastSeen(card, at, stop) {
    for (let later = at + 1; later <= stop; later++) {
      for (const each of this.seen[later]) {
        const inSight = this.end.spots[card.spot].zone.visibility === "visible";
        if (each.name === card.name && (inSight || !each.isNew)) [card, at] = [each, later];
      }
    }
    return [card, at];
  }

  /** Whether it lies where the table only counts the cards. @param {Sighting} card */
  isHeaped(card) {
    return this.game.pack.relevance.heaps.includes(this.end.spots[card.spot].zone.name);
  }

  /** Whether the table does not show where it has gone. @param {Sighting} card @param {number} at @param {number} stop */
  isLost(card, at, stop) {
    const spot = this.viewers[stop].spots[card.spot];
    const names = namesIn(this.end, spot);
    if (names.includes(card.name))
      return spot.zone.visibility === "top" ? names[0] !== card.name : spot.zone.visibility === "hidden";
    // It is no news that a card was shuffled into the only place that hides any.
    return this.viewers[at].spots.some(
      ({ zone, known, cards }, other) =>
        other !== card.spot && zone.type.name === spot.zone.type.name && known.length < cards.length,
    );
  }

  /** @param {Sighting[]} seen */
  moves(seen) {
    return runsOf(seen, ({ spot, how }) => how + spot).map((cards) => {
      const [{ how, spot: number }] = cards;
      const [spot, place] = [this.end.spots[number], placeName(this.end, number)];
      if (how !== "moved")
        return `${LEADS[how]} in ${place}: ${listed(cards.map((each) => (each.place ? `${ordinal(each.place)} ${each.name}` : each.name)))}.`;
      const [names, stillKnown] = [cards.map(({ name }) => name), namesIn(this.end, spot)];
      const onlyHere = cards.some(({ isNew, name }) => isNew && !stillKnown.includes(name));
      const areMany =
        new Set(names).size > (spot.zone.visibility === "hidden" ? MOST_NAMED_FACE_DOWN : MOST_NAMED) && !onlyHere;
      return `${areMany ? `${cards.length} cards` : listed(names)} ${cards.length === 1 ? "goes" : "go"} to ${place}.`;
    });
  }
}

/** What became known to a seat, and not to an onlooker. @param {Account} own @param {Account} open */
export function confidences(own, open) {
  const seen = own.seen.flatMap((sighted, at) =>
    sighted.filter(({ isNew, name, spot }) => {
      const [mine, everyones] = [own, open].map(({ viewers }) => namesIn(viewers[at], viewers[at].spots[spot]));
      return isNew && less(mine, everyones).includes(name);
    }),
  );
  const lines = own.moments.flatMap((_, at) => {
    /** @param {{what: Clue | Counter}} revealed */
    const gist = ({ what }) => JSON.stringify({ ...what, card: "" });
    const known = open.revelations(at).map(gist);
    return own.revelations(at).flatMap((each) => (known.includes(gist(each)) ? [] : each.line));
  });
  return [...own.moves(seen), ...lines];
}

/** @param {string} text @param {string} name */
function mentions(text, name) {
  return (
    text.includes(name) &&
    new RegExp(`(?<![\\p{L}\\p{N}_])${name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")}(?![\\p{L}\\p{N}_])`, "u").test(text)
  );
}

/** @param {string[]} titles */
const listed = (titles) =>
  inAList(grouped(titles, String).map((copies) => (copies[1] ? `${copies[0]} ×${copies.length}` : copies[0])));

/** Without the trait or the phase that declares it. @param {string} name */
export const shortName = (name) => spaced(name.slice(name.lastIndexOf(".") + 1));

/** @param {Viewer} viewer @param {Owner} owner @param {string} thing */
function owned(viewer, owner, thing) {
  const { ownSquares, teams } = viewer.game.pack;
  if (Object.hasOwn(ownSquares, String(owner)))
    [owner, thing] = [ownSquares[String(owner)][0], `${ownSquares[String(owner)][1]} ${thing}`];
  if (typeof owner === "number") return owner === viewer.seat ? `your ${thing}` : `Player ${owner}'s ${thing}`;
  return spaced(owner && teams.includes(owner) ? `team ${owner}'s ${thing}` : `${owner ?? "the"} ${thing}`);
}

/** @param {Viewer} viewer @param {number} number */
function placeName(viewer, number) {
  const { zone, owner } = viewer.spots[number];
  return owned(viewer, viewer.owner(zone.owner, owner), zone.words);
}

/** Of the places that have grown by cards which the seat did not see. @param {Viewer} was @param {Viewer} now @param {Sighting[]} seen */
const sizes = (was, now, seen) =>
  now.spots.flatMap(({ cards }, spot) => {
    const more = cards.length - was.spots[spot].cards.length;
    if (more <= 0 || seen.some((each) => each.spot === spot)) return [];
    return `${more === 1 ? "A card goes" : `${more} cards go`} to ${placeName(now, spot)}.`;
  });

/** @param {Viewer} was @param {Viewer} now */
const changedCounters = (was, now) =>
  now.counters.flatMap((counter, at) => {
    const old = was.counters[at].text;
    return old === counter.text || [old, counter.text].includes("?") ? [] : counterLine(now, counter, ` (was ${old})`);
  });

/** @param {Viewer} viewer @param {Counter} counter */
function counterLine(viewer, { name, owner, type, value, text }, before = "") {
  if (type === "flag" && typeof owner === "number") return `Player ${owner}: ${value ? "" : "not "}${shortName(name)}.`;
  return `${capital(owned(viewer, owner, shortName(name)))}: ${text}${before}.`;
}

/** @param {Viewer} viewer @param {Clue} clue */
const clueLine = (viewer, { place, card, name, spot, text }) =>
  `The ${shortName(name)} of ${place ? `the ${ordinal(place)} card` : card || "a card"} in ${placeName(viewer, spot)}: ${text}.`;
