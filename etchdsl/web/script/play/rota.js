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

  /** @param {Mark} mark @param {number} seat @param {string} prompt */
  stop(mark, seat, prompt, asked = true) {
    const isOpen = this.fork === null || !seat;
    if (isOpen) {
      this.endRoute(mark);
      this.visit(seat, mark);
      this.told = mark;
    } else this.goTo(seat, prompt);
    this.stops.push({ mark, visit: this.visits.length - 1, seat, isOpen, asked });
  }

  /** Where the route runs out, a whole round is added. @param {number} seat @param {string} prompt */
  goTo(seat, prompt) {
    let place = this.route.findIndex(
      (leg) => leg.seat === seat && (leg.prompts.includes(prompt) || !leg.prompts.length),
    );
    if (place < 0) {
      this.follow(this.route);
      const holder = this.visits.at(-1)?.seat ?? 0;
      const seats = [...this.people].sort((a, b) => Number(a <= holder) - Number(b <= holder));
      this.route = seats.map((each) => ({ seat: each, prompts: [], waits: false }));
      place = seats.indexOf(seat);
    }
    this.follow(this.route.slice(0, place + 1));
    this.route = this.route.slice(place);
  }

  /** @param {Mark} mark */
  endRoute(mark) {
    this.follow(this.route);
    [this.fork, this.route] = [null, []];
    this.joins.push(mark);
  }

  /** @param {Leg[]} legs */
  follow(legs) {
    for (const leg of legs) this.visit(leg.seat, this.forkedAt);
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

  /** At the start of a visit: the last stop of the one before or, if it had none, the present. */
  wayToHandBack() {
    const [now, last] = [this.stops[this.stops.length - 1], this.stops.at(-2)];
    if (!now.visit || last?.visit === now.visit) return null;
    return last?.visit === now.visit - 1 ? last.mark : now.mark;
  }

  /** Where an undo may go. It must not show whether another person was asked. */
  waysBack() {
    const holder = this.visits[this.visits.length - 1].seat;
    const earlier = this.stops.slice(0, -1);
    return earlier.flatMap(({ mark, seat, isOpen, asked }) => (asked && (isOpen || seat === holder) ? [mark] : []));
  }
}
