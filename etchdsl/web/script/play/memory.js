// Remember the cards that were shown in another player's place, after the rules have lost track of them.
// See session/memory.py.

import { order, START } from "./history.js";
import { recent } from "./narration.js";
import { less, namesIn, sightings, viewersOf } from "./sightings.js";

/** @import { History } from "./history.js" */

export class Memory {
  /** The names that were shown, by the number of their place. @type {{seat: number, mark: Mark, shown: Map<number, string[]>}[]} */
  kept = [];

  /** @param {Mark} mark */
  forgetAfter(mark) {
    this.kept = this.kept.filter((each) => order(each.mark, mark) <= 0);
  }

  /** By player, the names that the seat's view no longer has. @param {History} history @param {number} seat */
  showed(history, seat) {
    /** @type {Record<number, string[]>} */
    const lost = {};
    if (!history.game.pack.relevance.reveals || history.setup.seats.length === 1) return lost;
    const last = this.kept.findLast((each) => each.seat === seat);
    const shown = new Map(last?.shown);
    const [first, ...others] = viewersOf(history.game, history.moments(recent(history, last?.mark ?? START)), seat);
    let was = first;
    for (const now of others) {
      const news = sightings(was, now);
      const moved = news.filter(({ how }) => how === "moved").map(({ name }) => name);
      for (const [number, names] of shown) {
        const spot = now.spots[number];
        if (spot.known.length === spot.cards.length) shown.set(number, less(names, less(names, namesIn(now, spot))));
        else if (spot.cards.length < was.spots[number].cards.length) shown.set(number, less(names, moved));
      }
      for (const { spot } of news.filter(({ how }) => how === "seen")) {
        const names = shown.get(spot) ?? [];
        shown.set(spot, [...names, ...less(namesIn(now, now.spots[spot]), names)]);
      }
      was = now;
    }
    this.kept.push({ seat, mark: history.mark, shown });
    for (const [number, names] of shown) {
      const spot = was.spots[number];
      const owner = was.owner(spot.zone.owner, spot.owner);
      if (typeof owner === "number" && owner !== seat)
        lost[owner] = [...(lost[owner] ?? []), ...less(names, namesIn(was, spot)).sort()];
    }
    return lost;
  }
}
