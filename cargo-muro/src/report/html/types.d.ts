// The data that `data.rs` puts in the page. Indices point into the lists of `Run`.

/** A line and a column in UTF-16 units, both from 0. */
type Place = [number, number];

/** A sentence: plain text first, then Muro terms and plain text in turn. */
type Prose = string[];

type Command = [purpose: string, command: string];

interface Run {
  title: string;
  /** Whether some definition had more mutants than were judged. */
  sampled: boolean;
  notices: Prose[];
  tally: Tally;
  kinds: Kind[];
  books: Book[];
  files: { path: string; lines: string[] }[];
  definitions: Definition[];
  entries: Entry[];
  mutants: Mutant[];
  edits: Edit[];
  oracles: Oracle[];
}

/** A group of mutants with one label and one colour. */
interface Kind {
  key: string;
  label: string;
  meaning: string;
  viable: boolean;
}

interface Tally {
  score: string;
  /** The score as a number, or -1 if there is none. */
  percent: number;
  mutants: number;
  kills: number;
  findings: number;
  /** One count for each of `Run.kinds`. */
  counts: number[];
}

interface Book {
  path: string;
  tally: Tally;
}

/** Something that a book declares. */
interface Declared {
  /** Its name in the whole run. */
  key: string;
  name: string;
  book: number;
  file: number | null;
  line: number;
}

interface Entry extends Declared {
  evidence: boolean;
  /** For an axiom, how it was tested. */
  axiom: Prose | null;
}

interface Definition extends Declared {
  capped: boolean;
  /** False if it only repeats an earlier book's. */
  shown: boolean;
  tally: Tally;
}

interface Mutant {
  id: string;
  /** Its id within its book. */
  name: string;
  kind: number;
  finding: boolean;
  /** The id of the same change in an earlier book, which stands for both. */
  duplicateOf: string | null;
  definition: number;
  operator: string;
  file: number;
  from: Place;
  to: Place;
  mutated: string;
  /** How much of its start, and of its end, `mutated` shares with the text that it replaces. */
  shared: [number, number];
  killers: number[];
  /** The entries whose proofs break, where that is no kill. */
  broken: number[];
  reachers: number[];
  verdict: Prose;
  notes: Prose[];
  witness: null | { call: string; original: string; mutant: string };
  /** The proof that it is the same function. */
  proof: null | string;
  suggestion: null | string;
  commands: Command[];
}

/** One step towards a run that passes. */
interface Edit {
  title: Prose;
  /** What to know before making it. */
  advice: Prose[];
  book: number | null;
  /** The line to add. */
  evidence: string | null;
  commands: Command[];
  /** The findings that it closes. It has none if it mends a failure that is not a mutant. */
  mutants: number[];
  /** The run in which an oracle and the unchanged book part. */
  trace: Trace | null;
}

interface Trace {
  /** What stands against the book, such as "the model". */
  other: string;
  /** The number of the last step, which fails. A single call has none. */
  last: number | null;
  steps: { call: string; book: string; other: string }[];
}

interface Oracle {
  name: string;
  figures: [label: string, value: string, meaning: string][];
  /** The mutants that only the oracle kills, each with its failing trace. */
  gaps: [mutant: number, trace: string][];
  /** The mutants that the evidence kills and the oracle does not. */
  missed: number[];
}
