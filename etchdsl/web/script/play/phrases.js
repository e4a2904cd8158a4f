// Text that remembers what it was made of, as in game/phrases.py.

const COUNTED = /(?<![\p{L}\p{N}_])(\d+)((?: [\p{L}_]+){1,4})\(s\)/gu;
const MOST_WAYS = 3;

/** @param {string} text @param {Span["kind"]} kind @param {string} [key] @returns {Span} */
export const span = (text, kind = "words", key = undefined) => ({ text, kind, key });

/** @param {Phrase} spans */
export const textOf = (spans) => spans.map((each) => each.text).join("");

/** @param {string} name */
export const spaced = (name) => name.replaceAll("_", " ");

/** @param {string} text */
export const capital = (text) => text.slice(0, 1).toUpperCase() + text.slice(1);

/** @param {string[]} things */
export const inAList = (things) => (things[1] ? `${things.slice(0, -1).join(", ")} and ${things.at(-1)}` : things[0]);

/** @param {Phrase} label */
export const unnumbered = (label) => label.filter((each) => each.kind !== "copy");

/** @param {number} place */
export function ordinal(place) {
  return place + ((place % 100 >= 11 && place % 100 <= 13 ? "" : ["", "st", "nd", "rd"][place % 10]) || "th");
}

/** @template T @param {Iterable<T>} items @param {(item: T) => unknown} keyOf @returns {T[][]} */
export function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** Like `grouped`, but only neighbours go together. @template T @param {T[]} items @param {(item: T) => unknown} keyOf */
export function runsOf(items, keyOf) {
  /** @type {T[][]} */
  const runs = [];
  items.forEach((item, at) => {
    if (!at || keyOf(item) !== keyOf(items[at - 1])) runs.push([]);
    runs[runs.length - 1].push(item);
  });
  return runs;
}

/** Settle each "(s)" by the number before it. @param {Phrase} spans */
export function withPlurals(spans) {
  /** @type {Phrase} */
  const settled = [];
  for (const each of spans) {
    if (each.text.includes("(s)")) {
      const before = textOf(settled);
      const whole = (before + each.text).replace(
        COUNTED,
        (_, count, noun) => count + noun + (count === "1" ? "" : "s"),
      );
      settled.push({ ...each, text: whole.slice(before.length) });
    } else settled.push(each);
  }
  return settled;
}

/** Empty pieces are left out. @param {Span} separator @param {Phrase[]} pieces */
export const joined = (separator, pieces) =>
  pieces.flatMap((piece) => (textOf(piece) ? [separator, ...piece] : [])).slice(1);

/** One text for several fillings of it, such as "Attack 3–9: loss or victory". @param {Phrase[]} versions */
export function merged(versions) {
  const distinct = grouped(versions, textOf).map(([first]) => first);
  if (distinct.some((other) => other.length !== distinct[0].length)) return either(distinct);
  return distinct[0].flatMap((_, at) => mergedSpan(distinct.map((each) => each[at])));
}

/** @param {Span[]} spans */
function mergedSpan(spans) {
  if (spans.every((each) => each.kind === "words"))
    return [spans.reduce((a, b) => (b.text.length > a.text.length ? b : a))];
  const distinct = grouped(spans, (each) => each.text).map((alike) => alike[alike.length - 1]);
  if (distinct[1] && distinct.every((each) => each.kind === "number" && /^-?\d+$/.test(each.text))) {
    const numbers = distinct.map((each) => Number(each.text));
    const least = Math.min(...numbers);
    return [span(`${least}${least < 0 ? " to " : "–"}${Math.max(...numbers)}`, "number")];
  }
  return either(distinct.map((each) => [each]));
}

/** @param {Phrase[]} ways */
const either = (ways) =>
  joined(span(" or "), ways.length <= MOST_WAYS ? ways : [ways[0], [span(`${ways.length - 1} other ways`)]]);

/** Split at the rules' punctuation. A card's name stays whole. @param {Phrase} whole */
export function clauses(whole) {
  /** @type {Phrase[]} */
  const found = [[]];
  for (const each of whole) {
    const [first, ...others] = each.kind === "card" ? [each.text] : each.text.split(/[:;,.] +/);
    found[found.length - 1].push({ ...each, text: first });
    found.push(...others.map((text) => [{ ...each, text }]));
  }
  return found.map((spans) => spans.filter((each) => each.text));
}
