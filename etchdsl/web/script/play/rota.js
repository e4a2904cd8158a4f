// The order in which people take a shared device. It depends on nothing that one of them does not know. See session/rota.py.

/** @type {Mark} */
export const START = [0, -1];
export const END = Number.MAX_SAFE_INTEGER;
const [QUEUING, RESOLVING] = [-1, -2];

/** Below 0 if the first mark is the earlier. @param {Mark} a @param {Mark} b */
export const order = (a, b) => a[0] - b[0] || a[1] - b[1] || (a[2] ?? END) - (b[2] ?? END);

/** It is told of the forks, the joins and the stops in the order of play. */
export class Rota {
  /** @param {number[]} people */
  constructor(people) {
    this.people = people;
    this.visits = /** @type {Visit[]} */ ([]);
    this.stops = /** @type {{mark: Mark, visit: number, seat: number, isOpen: boolean, asked: boolean}[]} */ ([]);
    this.joins = /** @type {Mark[]} */ ([]);
    this.fork = /** @type {number | null} */ (null); // its route serves for the forks on its ways too
    this.route = /** @type {Leg[]} */ ([]); // what is left of it
    this.forkedAt = START;
    this.told = START;
    this.waiting = /** @type {Leg[]} */ ([]); // for the reactions in the queue
    this.waitInTheDark = false;
  }

  /** @param {PlayEvent} event @param {Mark} mark */
  hear(event, mark) {
    const { kind, forks = [] } = event;
    if (kind === "join" && this.fork !== null && forks.includes(this.fork)) this.endRoute(mark);
    if (this.fork !== null) return;
    if (kind === "fork") this.beginRoute(event, mark);
    else if (forks.includes(QUEUING)) [this.waiting, this.waitInTheDark] = [[], false];
  }

  /** @param {PlayEvent} event @param {Mark} mark */
  beginRoute({ forks = [], legs = [], dark }, mark) {
    let isDark = dark !== 0;
    const [fork] = forks;
    const own = legs.filter(({ seat }) => this.people.includes(seat) && (isDark || fork === QUEUING));
    let route = own.filter(({ waits }) => !waits);
    this.waiting.push(...own.filter(({ waits }) => waits));
    this.waitInTheDark ||= isDark && route.length < own.length;
    if (fork === RESOLVING) {
      isDark = this.waitInTheDark;
      if (!isDark) this.waiting = [];
      route = [...this.waiting];
    }
    if (isDark && fork !== QUEUING) [this.fork, this.route, this.forkedAt] = [fork, route, mark];
  }

  /** A question for which the route has no leg shows that play has come this way.
   * @param {Mark} mark @param {number} seat @param {string} prompt */
  stop(mark, seat, prompt, asked = true) {
    const place = this.route.findIndex((leg) => leg.seat === seat && leg.prompts.includes(prompt));
    if (place < 0) {
      this.endRoute(mark);
      this.visit(seat, mark);
      this.told = mark;
    } else {
      for (const leg of this.route.slice(0, place + 1)) this.visit(leg.seat, this.forkedAt);
      this.route = this.route.slice(place);
    }
    this.stops.push({ mark, visit: this.visits.length - 1, seat, isOpen: place < 0, asked });
  }

  /** @param {Mark} mark */
  endRoute(mark) {
    for (const leg of this.route) this.visit(leg.seat, this.forkedAt);
    [this.fork, this.route] = [null, []];
    this.joins.push(mark);
  }

  /** @param {number} seat @param {Mark} mark */
  visit(seat, mark) {
    if (this.visits.at(-1)?.seat === seat) return;
    this.visits.push({ seat, since: this.told, until: mark });
    this.told = mark;
  }

  // What follows from it. The last stop is the present one.

  /** Those that are due, if the table was last drawn there. None is made up for before an open stop. @param {Mark} seen */
  visitsSince(seen) {
    const made = this.stops.findLast(
      ({ mark, isOpen }, at) => order(mark, seen) <= 0 || (isOpen && this.stops[at + 1]),
    );
    return this.visits.slice((made?.visit ?? -1) + 1);
  }

  /** @param {Mark} since */
  hasMoved(since) {
    return this.stops.some(({ mark, visit }) => order(mark, since) >= 0 && visit !== this.visits.length - 1);
  }

  /** Of each person who has had one. */
  lastOpenStops() {
    return [
      ...new Map(this.stops.flatMap(({ seat, mark, isOpen }) => (isOpen && seat ? [[seat, mark]] : []))).values(),
    ];
  }

  /** Where an undo may go. It must not show whether another person was asked. */
  waysBack() {
    const holder = this.visits[this.visits.length - 1].seat;
    const earlier = this.stops.slice(0, -1);
    return earlier.flatMap(({ mark, seat, isOpen, asked }) => (asked && (isOpen || seat === holder) ? [mark] : []));
  }
}
