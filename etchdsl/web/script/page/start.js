// The start screen: the designer's introduction, the form of setup.html, and the games so far.

import { HUMAN } from "../play/history.js";
import { HELPER } from "../play/session.js";
import { all, button, h, template } from "./dom.js";
import { CANNOT_KEEP, send } from "./saves.js";

/** @import { Shelf } from "./saves.js" */

const DEALS = 1_000_000;

/** It begins as the last game was set up. @param {Pack} pack @param {Setup | undefined} last @param {(setup: Setup) => void} start */
function setupForm({ options, settings, players }, last, start) {
  const form = template("setup");
  const named = (/** @type {string} */ name) => /** @type {HTMLInputElement[]} */ (all(form, `[name="${name}"]`));
  const [seats, [deal], [complaint]] = [named("seat"), named("deal"), all(form, ".alarm")];
  const controls = options.map((option) => ({ ...option, control: named(`option ${option.name}`)[0] }));
  for (const { name, usual, control } of controls) {
    const value = last?.options[name] ?? usual;
    if (control.type === "number") control.value = String(value);
    else for (const each of control.querySelectorAll("option")) each.selected = JSON.parse(each.value) === value;
  }
  for (const [at, seat] of seats.entries()) seat.value = (last ?? settings).seats[at] ?? (at ? HELPER : HUMAN);
  deal.value = String(settings.seed ?? "");

  const read = (/** @type {HTMLInputElement} */ { type, value }) => (type === "number" ? Number : JSON.parse)(value);
  const setup = () => {
    const chosen = Object.fromEntries(controls.map(({ name, control }) => [name, read(control)]));
    const seated = seats.slice(0, chosen.players ?? players).map(({ value }) => value);
    return { seed: Number(deal.value || Math.floor(Math.random() * DEALS)), options: chosen, seats: seated };
  };
  const showSeats = () => {
    for (const [at, seat] of seats.entries()) seat.parentElement?.toggleAttribute("hidden", at >= setup().seats.length);
  };
  showSeats();
  form.addEventListener("change", showSeats);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    complaint.hidden = setup().seats.includes(HUMAN);
    if (complaint.hidden) start(setup());
  });
  return form;
}

/** @param {Pack} pack @param {Shelf} shelf @param {(name: string, save: Setup) => void} play */
export function startScreen(pack, shelf, play) {
  const [{ title, settings }, games] = [pack, shelf.games()];
  const last = games.find(({ save }) => save.published === settings.version)?.save;
  const earlier = games.map(({ name, save }) => {
    const fits = settings.served || save.published === settings.version;
    const when = new Date(Number(name)).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const about = h("small", save.over ? "finished" : "not finished", !fits && ", of another version");
    const [onward, sender] = [() => play(name, save), () => send(title, name, save)];
    return h(
      "li.field",
      h("span", when, about),
      fits && button(save.over ? "Look" : "Go on", onward),
      button("Send", sender),
    );
  });
  return h(
    "main.sheet",
    h("h1", title),
    template("introduction"),
    !shelf.works && h("p.alarm", CANNOT_KEEP),
    setupForm(pack, last, (setup) => play(String(Date.now()), setup)),
    earlier.length > 0 && [h("h2", "Your games"), h("ul", earlier)],
    h("footer", `Version ${settings.version}. Made with Etch. This page sends nothing anywhere.`),
  );
}
