// The start screen: the designer's introduction, the options, and who sits where.

import { HUMAN } from "../play/history.js";
import { capital, spaced } from "../play/phrases.js";
import { HELPER } from "../play/session.js";
import { button, h } from "./dom.js";
import { CANNOT_KEEP, send } from "./saves.js";

/** @import { Shelf } from "./saves.js" */

const DEALS = 1_000_000;

/** @param {string} name @param {string} label @param {string} help @param {HTMLElement} control */
function field(name, label, help, control) {
  control.setAttribute("name", name);
  return h("label.field", {}, h("span", {}, capital(spaced(label)), help && h("small", {}, help)), control);
}

/** @param {[value: string, text: string][]} values @param {string} usual */
const select = (values, usual) =>
  h(
    "select",
    {},
    values.map(([value, text]) => h("option", { value, selected: value === usual }, text)),
  );

/** @param {GameOption} option @param {Plain} usual */
function optionField({ name, help, values, bounds }, usual) {
  const control = bounds
    ? h("input", { type: "number", required: true, min: bounds[0], max: bounds[1], value: String(usual) })
    : select(
        values.map(({ value, text }) => [JSON.stringify(value), text]),
        JSON.stringify(usual),
      );
  return field(`option ${name}`, name, help, control);
}

/** @param {Pack} pack */
export function introduction({ settings }) {
  const element = h(".introduction");
  element.innerHTML = settings.introduction; // Etch made this from Markdown, and let no HTML through
  return element;
}

/** @param {Pack} pack @param {Shelf} shelf @param {(name: string, save: Setup) => void} play */
export function startScreen(pack, shelf, play) {
  const { title, options, bots, settings } = pack;
  const games = shelf.games();
  const last = games.find(({ save }) => save.published === settings.version)?.save;
  const most = Number(options.find(({ name }) => name === "players")?.values.at(-1)?.value ?? pack.players);
  /** @type {[string, string][]} */
  const kinds = [
    [HUMAN, "a person"],
    ...[...bots.names, "random"].map((name) => /** @type {[string, string]} */ ([name, `${spaced(name)} bot`])),
  ];
  const usual = last?.seats ?? settings.seats;
  const seats = Array.from({ length: most }, (_, at) =>
    field("seat", `Player ${at + 1}`, "", select(kinds, usual[at] ?? (at ? HELPER : HUMAN))),
  );
  const deal = h("input", {
    type: "number",
    min: 0,
    max: Number.MAX_SAFE_INTEGER,
    placeholder: "any",
    value: settings.seed,
  });
  const complaint = h("p.alarm", { role: "alert", hidden: true }, "Give at least one seat to a person.");
  const form = /** @type {HTMLFormElement} */ (
    h(
      "form",
      {},
      options.length > 0 &&
        h(
          "fieldset",
          {},
          h("legend", {}, "Options"),
          options.map((option) => optionField(option, last?.options[option.name] ?? option.usual)),
        ),
      h(
        "fieldset",
        { hidden: most === 1 },
        h("legend", {}, "Who sits where"),
        seats,
        pack.relevance.secrets &&
          h("small", {}, "People share this device. The screen is covered between their turns."),
      ),
      h(
        "details",
        {},
        h("summary", {}, "Choose the deal"),
        field("deal", "Number of the deal", "The same number gives the same cards.", deal),
      ),
      complaint,
      h("button.main", { type: "submit", id: "start" }, "Start the game"),
    )
  );

  /** @returns {Setup} */
  const setup = () => {
    const data = new FormData(form);
    const chosen = Object.fromEntries(
      options.map(({ name, bounds }) => [name, (bounds ? Number : JSON.parse)(String(data.get(`option ${name}`)))]),
    );
    const seated = data
      .getAll("seat")
      .slice(0, chosen.players ?? pack.players)
      .map(String);
    return { seed: Number(data.get("deal") || Math.floor(Math.random() * DEALS)), options: chosen, seats: seated };
  };
  const showSeats = () => {
    for (const [at, seat] of seats.entries()) seat.hidden = at >= setup().seats.length;
  };
  showSeats();
  form.addEventListener("change", showSeats);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    complaint.hidden = setup().seats.includes(HUMAN);
    if (complaint.hidden) play(String(Date.now()), setup());
  });

  const earlier = games.map(({ name, save }) => {
    const fits = settings.served || save.published === settings.version;
    const when = new Date(Number(name)).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const about = h(
      "span",
      {},
      when,
      h("small", {}, (save.over ? "finished" : "not finished") + (fits ? "" : ", of another version")),
    );
    return h(
      "li.field",
      {},
      about,
      fits && button(save.over ? "Look" : "Go on", () => play(name, save)),
      button("Send", () => send(title, name, save)),
    );
  });
  return h(
    "main.sheet",
    {},
    h("h1", {}, title),
    introduction(pack),
    !shelf.works && h("p.alarm", {}, CANNOT_KEEP),
    form,
    earlier.length > 0 && [h("h2", {}, "Your games"), h("ul", {}, earlier)],
    h("footer", {}, `Version ${settings.version}. Made with Etch. This page sends nothing anywhere.`),
  );
}
