// Build elements. A string always becomes text, never markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | (Leaf | (Leaf | Leaf[])[])[]} Child */

/** Such as `h("p.quiet", { title: "…" }, "words")`. A function among the attributes listens for that event.
 * @param {string} selector @param {Record<string, unknown>} attributes @param {Child[]} children */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, /** @type {EventListener} */ (value));
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children.flat(4)) if (child) element.append(child instanceof Node ? child : String(child));
  return element;
}

/** @param {string} label @param {() => void} click */
export const button = (label, click, classes = "") => h(`button.${classes}`, { type: "button", click }, label);

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {ParentNode} parent @param {string} selector */
export const all = (parent, selector) => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

/** Show something over the table, until it is closed. @param {string} title @param {Child[]} children */
export function dialog(title, ...children) {
  const heading = h(
    "header",
    {},
    h("h2", {}, title),
    button("Close", () => box.close()),
  );
  const box = /** @type {HTMLDialogElement} */ (
    h("dialog", { "aria-label": title }, h(".inside", {}, heading, ...children))
  );
  box.addEventListener("close", () => box.remove());
  box.addEventListener("click", (event) => event.target === box && box.close());
  document.body.append(box);
  box.showModal();
  return box;
}

/** For a screen reader. @param {string[]} lines */
export function say(lines) {
  byId("voice").textContent = lines.join(" ");
}
