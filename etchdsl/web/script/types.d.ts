// What `pack.py` and `faces.py` give a page, and the plain records that its modules hand each other.

type Cells = BigInt64Array;
type Plain = string | number | boolean | null;
type Owner = string | number | null; // a member of a kind, a seat, or the table
/** The element that a selector such as "input.wide" makes. */
type Made<S> = S extends `${infer Tag}.${string}` ? Made<Tag> : S extends keyof Tags ? Tags[S] : HTMLElement;
type Tags = HTMLElementTagNameMap;

type Type = { base: string; name: string; many: boolean; optional: boolean; names: Record<number, string> };
type Look = { sort: string; symbol: string; color: string };
interface Thing {
  plain: Plain;
  key: string;
  text: string;
  short: string;
  seat: number;
  look?: Look | null;
}

// Sites, as in compiler/sites.py

interface Branch {
  key: (string | number)[];
  subject: Type | null;
  named: boolean;
  carrier: Type | null;
  by_place: boolean;
  bare: boolean;
  parts: Type[];
  parts_named: boolean[];
}
interface ChoiceSite {
  is: "Choice";
  prompt: string;
  options: Branch[];
  carriers: number;
  uses: number;
  unsettled: string[];
}
interface ZoneSite {
  is: "Zone";
  name: string;
  words: string;
  type: Type;
  owner: Type | null;
  shape: string;
  visibility: string;
}
type CounterSite = { is: "Counter"; name: string; type: Type; owner: Type | null; start: number };
type ForkSite = { is: "Fork"; number: number; legs: { goes_round: boolean; waits: boolean; prompts: string[] }[] };
type Site =
  | ForkSite
  | { is: "Join"; forks: number[] }
  | ChoiceSite
  | ZoneSite
  | CounterSite
  | { is: "Fault"; message: string; line: number }
  | { is: "Opened"; type: Type; in_text: boolean; counted_openly: boolean }
  | { is: "Text"; parts: (string | null)[] }
  | { is: "Record"; name: string; entries: unknown[]; has_text: boolean; refusal: boolean }
  | { is: "Began" | "Ended" }
  | { is: "Rolled" | "Revealed"; name: string; type: Type; narrated?: boolean }
  | { is: "Parts"; name_count: number }
  | { is: "Part"; name: number }
  | { is: "Picked"; type: Type }
  | { is: "InForce"; name: string }
  | { is: "Forced"; type: Type; family: string }
  | { is: "Prompt"; exact: boolean }
  | { is: "Figure" | "RuledOut" | "Changed"; field: string; type: Type }
  | { is: "Item" | "Filled" | "Reason" | "Over" | "Line" | "Listing" | "Label" | "Refused" }
  | { is: "Card" | "Face" | "Model" | "Carried" | "Brink" };
/** An answer needs all 64 bits, so the first word also comes whole. */
type Listener = (site: number, words: number[], first: bigint) => unknown;

// Faces

type TextRun = { text: string; bold: boolean; italic: boolean; picture: number | null };
type Token = { sort: string; text: string; look?: Look | null; runs?: TextRun[] };
interface Slot {
  field: string;
  sort: string;
  items: Token[][];
  headings: string[];
  obvious: boolean;
  isLong: boolean;
  spelt: boolean;
  topOnly: boolean;
}
interface Trait {
  name: string;
  family: string;
  title: string;
  text: string;
  isOwn: boolean;
  runs?: TextRun[];
}
interface Panel {
  level: number | null;
  emblem: Token | null;
  slots: Slot[];
  traits: Trait[];
  printed: Record<string, Plain>;
  picture: number | null;
}
type Design = { title: string; index: string | null; panels: Panel[] };
interface CardType {
  designs: Record<string, Design>;
  size: "index" | "slim" | "broad";
  uses: Trait[];
  hasPlaces: boolean;
  hasBacks: boolean;
  isTold: boolean;
  hasClues: boolean;
}

// The pack

interface Module {
  code: string;
  entries: string[];
  figures: string;
  stateCells: number;
  scratchCells: number;
  noteCells: number;
}
type GameOption = { name: string; usual: Plain; at: number; values: { value: Plain; cell: number }[] };
type Grid = { kind: string; owner: number | null; rows: string[][]; letters: string[] };
interface Pack {
  title: string;
  settings: {
    undo: boolean;
    hints: boolean;
    seats: string[];
    seed: number | null;
    served: boolean;
    edits: string[];
    version: string;
    format: number;
  };
  table: Module;
  bots: {
    module: Module;
    names: string[];
    diary: number;
    decide: string;
    watch: string;
    stream: number;
    lately: { size: number; sites: number; answers: number };
  };
  at: Record<string, number>;
  masks: { hidden: number; veiled: number };
  watched: [start: number, size: number][];
  limits: { steps: number; number: number };
  opening: string;
  sites: Site[];
  things: Record<string, Thing[]>;
  cards: Record<string, CardType>;
  pictures: string[];
  options: GameOption[];
  players: number;
  teams: string[];
  scored: boolean;
  ownSquares: Record<string, [seat: number, label: string]>;
  relevance: {
    heaps: string[];
    recorded: string[];
    secrets: boolean;
    narrates: boolean;
    names_cards: boolean;
  };
  shows: { isAim: boolean; label: string; cards: string | null }[];
  rings: Record<string, string[]>;
  grids: Grid[];
  phases: { name: string; during: number; slot: number }[];
}

// Play, as in game/parts.py

type Span = { text: string; kind: "words" | "number" | "card" | "thing" | "hidden" | "copy"; key?: string };
type Phrase = Span[];
interface Hole {
  countedOpenly?: boolean;
  type: Type;
  items: { cell: number; dark: number }[];
  whole: boolean;
  dark: number;
}
type Saying = { parts: (string | null)[]; holes: Hole[] };
interface Wording {
  labels: Map<bigint, Saying>;
  subjects: Map<bigint, [cell: number, known: boolean]>;
  parts: Map<bigint, number[][]>;
  refusals: Map<bigint, Saying>;
  picked: string[];
  prompt: Saying | null;
  progress: string;
}
interface PlayEvent {
  kind: "record" | "began" | "ended" | "chose" | "fork" | "join";
  texts: string[];
  dark: number;
  refusal?: boolean;
  seat?: number;
  forced?: boolean;
  prompt?: string;
  forks?: number[];
  legs?: Leg[];
}
type Leg = { seat: number; prompts: string[]; waits: boolean };
type Visit = { seat: number; since: Mark; until: Mark };
type Moment = { cells: Cells; event?: PlayEvent; words?: string[]; bare?: boolean; unasked?: [Wording, bigint] };

interface Counter {
  name: string;
  owner: Owner;
  ownerType?: string;
  type: string;
  value: Plain;
  text: string;
  atStart: boolean;
  token: string;
}
type Back = { figures: Record<string, Plain>; counters: Counter[]; ruledOut: [string, string][]; turned?: boolean };
interface Card {
  token: string;
  key: string;
  id: string;
  type: string;
  level: number | null;
  changed: Record<string, Thing>;
  counters: Counter[];
  facing: number;
  copyOf: string;
  traits: Trait[] | null;
  back: Back;
}
type Spot = { zone: ZoneSite; owner: number; cards: number[]; known: number[]; facing: Map<number, number> };
interface Zone {
  name: string;
  owner: Owner;
  ownerType?: string;
  type: string;
  shape: string;
  visibility: string;
  lying: { token: string; card: Card | null; back: Back | null }[];
}
type Shown = { label: string; text?: Phrase; card?: Card }[];
interface View {
  seat: number;
  phases: string[];
  zones: Zone[];
  counters: Counter[];
  shown: Shown;
  inForce: { name: string; text: string }[];
}

/** `tokens` name the things that it is about, by which it can be chosen on the table. */
interface Choice {
  key: string;
  label: Phrase;
  subject: string | null;
  card: Card | null;
  answer: bigint;
  tokens: string[];
}
interface Question {
  seat: number;
  prompt: Phrase;
  choices: Choice[];
  refusals: { choice: Choice; reason: Phrase }[];
  picked: string[];
  numbered: Map<string, number>;
}
interface Preview {
  shown: Phrase[];
  gone: Phrase[];
  caveat: string;
  level: number | null;
  cutShort: boolean;
  ends: number;
}
type Previews = { words: string[]; common: string[]; levels: (number | null)[]; unfinished: string[] };

// A game at the table, as in session/history.py and a save

type Setup = { seed: number; options: Record<string, Plain>; seats: string[] };
interface Step {
  seat: number;
  by: string;
  answer: string;
  asked: boolean;
  refused?: boolean;
  question?: string;
}
type Mark = [steps: number, choice: number, fork?: number];
interface Save extends Setup {
  published: string;
  halted_at: number | null;
  over: boolean;
  choices: Step[];
  undos_past_a_reveal: { after_choice: number; back_to_choice: number }[];
  undos: { after_choice: number; back_to_choice: number; phase: string }[];
  comments: { after_choice: number; text: string; phase: string }[];
}
interface Position {
  opening: Cells;
  cells: Cells;
  answered: { seat: number; site: number; answer: bigint }[];
  menu: bigint[];
}
