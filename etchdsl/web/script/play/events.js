// Read the program's notes into events, and into the makings of a question. See game/events.py.

import { eyesOf } from "./game.js";
import { spaced, textOf } from "./phrases.js";

/** @import { Game } from "./game.js" */

/** @returns {Wording} */
const noWording = () => ({
  labels: new Map(),
  subjects: new Map(),
  parts: new Map(),
  refusals: new Map(),
  picked: [],
  prompt: null,
  progress: "",
});

export class Reader {
  /** It words the events for so many players, or for nobody. @param {Game} game */
  constructor(game, players = 0) {
    this.game = game;
    this.players = players;
    this.wording = noWording();
    this.events = /** @type {PlayEvent[]} */ ([]);
    this.text = /** @type {Saying | null} */ (null);
    this.holes = /** @type {Hole[]} */ ([]);
    this.reason = /** @type {string[]} */ ([]);
    this.parts = /** @type {number[][]} */ ([]);
  }

  /** @type {Listener} */
  hear = (number, words, answer) => {
    const site = this.game.sites[number];
    const { holes, events, wording, text } = this;
    switch (site.is) {
      case "Opened":
        return holes.push({ type: site.type, countedOpenly: site.counted_openly, items: [], whole: true, dark: 0 });
      case "Item":
        return holes[holes.length - 1].items.push({ cell: words[0], dark: words[2] });
      case "Filled":
        return Object.assign(holes[holes.length - 1], { whole: Boolean(words[0]), dark: words[1] });
      case "Text":
        this.text = { parts: site.parts, holes: this.take(site.parts.filter((part) => part === null).length) };
        return;
      case "Record":
        this.take(site.entries.length);
        return this.record(site.has_text ? this.forEachSeat(words[0]) : [], site.refusal);
      case "Began":
      case "Ended":
        return events.push({ kind: site.is === "Began" ? "began" : "ended", texts: [], dark: words[0] });
      case "Rolled":
        return this.record(
          site.narrated ? [] : this.name(`The roll for ${spaced(site.name)}`, site.type, words[0], words[2]),
        );
      case "Revealed":
        return this.record(this.name(`The ${spaced(site.name)}`, site.type, words[0], words[1]));
      case "Choice": {
        const dark = this.players > 1 ? words[4] : 0;
        const { prompt } = site;
        return events.push({ kind: "chose", texts: [], dark, seat: words[2] + 1, forced: words[3] === 1, prompt });
      }
      case "Fork":
        return this.fork(site, words[0], words.slice(1));
      case "Join":
        return events.push({ kind: "join", texts: [], dark: 0, forks: site.forks });
      case "Reason":
        this.reason = this.forEachSeat(words[0]);
        return;
      case "Over":
        return this.record(this.reason);
      case "Listing":
        this.wording = noWording();
        return;
      case "Parts":
        this.parts = Array.from({ length: site.name_count }, () => []);
        return wording.parts.set(answer, this.parts);
      case "Part":
        return this.parts[site.name].push(words[0]);
      case "Label":
        return text && wording.labels.set(answer, text) && wording.subjects.set(answer, [words[1], Boolean(words[2])]);
      case "Refused":
        return text && wording.refusals.set(answer, text);
      case "Picked":
        return wording.picked.push(this.game.token(words[0], site.type));
      case "Prompt":
        wording.prompt = text;
        if (words[1] > 1) wording.progress = `${words[0]} of ${site.exact ? "" : "up to "}${words[1]}`;
    }
  };

  /** @param {string[]} texts */
  record(texts, refusal = false) {
    this.events.push({ kind: "record", texts, dark: 0, refusal });
  }

  /** @param {ForkSite} site @param {number} dark @param {number[]} firsts */
  fork(site, dark, firsts) {
    const { players } = this;
    const legs = site.legs.flatMap(({ goes_round, waits, prompts }, at) => {
      const length = firsts[at] < 0 || firsts[at] >= players ? 0 : goes_round ? players : 1;
      return Array.from({ length }, (_, onward) => ({ seat: ((firsts[at] + onward) % players) + 1, prompts, waits }));
    });
    this.events.push({ kind: "fork", texts: [], dark, forks: [site.number], legs });
  }

  /** @param {number} count */
  take(count) {
    return this.holes.splice(this.holes.length - count);
  }

  /** The latest text, for an onlooker and then for each seat. @param {number} hearers */
  forEachSeat(hearers) {
    const { text, players, game } = this;
    if (!text || !players) return [];
    return Array.from({ length: players + 1 }, (_, seat) =>
      eyesOf(seat) & ~hearers ? "" : textOf(game.words(text, seat)),
    );
  }

  /** Tell what a name holds. @param {string} subject @param {Type} type @param {number} cell @param {number} hearers */
  name(subject, type, cell, hearers) {
    if (!hearers) return [];
    this.text = {
      parts: [`${subject} is `, null, "."],
      holes: [{ type, items: [{ cell, dark: 0 }], whole: true, dark: 0 }],
    };
    return this.forEachSeat(hearers);
  }
}
