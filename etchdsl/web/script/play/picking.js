// Find an answer by the things that it is about. A thing can be picked only if some answer holds all that is picked.

/** @typedef {Choice & {alike: Choice[]}} Entry */

export class Picking {
  /** @param {Entry[]} entries */
  constructor(entries) {
    this.entries = entries;
    this.offered = new Set(entries.flatMap(({ alike }) => alike.flatMap(({ tokens }) => tokens)));
    this.picked = /** @type {string[]} */ ([]);
    this.fitting = entries;
    this.open = this.offered;
  }

  /** @param {string[]} picked */
  pick(picked) {
    /** @param {Choice} choice */
    const fits = ({ tokens }) => picked.every((token) => tokens.includes(token));
    this.picked = picked;
    this.fitting = this.entries.filter(({ alike }) => alike.some(fits));
    if (picked.length) this.fitting.sort((a, b) => a.tokens.length - b.tokens.length);
    this.open = new Set(this.fitting.flatMap(({ alike }) => alike.filter(fits).flatMap(({ tokens }) => tokens)));
  }

  /** The only answer that is left, if it is about one thing and that is picked. */
  get only() {
    const [first, second] = this.fitting;
    return this.picked.length === 1 && !second && first.tokens.length === 1 ? first : undefined;
  }

  /** A tap on a thing, or on some copies that lie together. A second one gives the only answer. @param {string[]} tokens */
  tap(tokens) {
    const { picked } = this;
    const next = tokens.find((token) => this.open.has(token) && !picked.includes(token));
    if (next) this.pick([...picked, next]);
    else if (!tokens.some((token) => picked.includes(token)))
      this.pick(tokens.filter((token) => this.offered.has(token)).slice(0, 1));
    else if (this.only) return this.only;
    else this.pick(picked.filter((token) => !tokens.includes(token)));
  }
}
