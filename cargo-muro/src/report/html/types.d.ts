// The data that `data.rs` puts in the page. Indices point into the lists of `Run`.

/** A line and a column in UTF-16 units, both from 0. */
type Place = [number, number];

/** A sentence: plain text first, then Muro terms and plain text in turn. */
type Prose = string[];

interface Run {
  title: string;
  notices: Prose[];
  tally: Tally;
  kinds: Kind[];
  files: { path: string; lines: string[] }[];
  definitions: Definition[];
  entries: Entry[];
  mutants: Mutant[];
  oracles: Oracle[];
}

/** A group of mutants with one label and one colour. */
interface Kind {
  key: string;
  label: string;
  finding: boolean;
  viable: boolean;
}

interface Tally {
  score: string;
  findings: number;
  /** One count for each of `Run.kinds`. */
  counts: number[];
}

interface Entry {
  name: string;
  file: number | null;
  line: number;
  evidence: boolean;
}

interface Definition {
  name: string;
  file: number;
  line: number;
  capped: boolean;
  tally: Tally;
}

interface Mutant {
  id: string;
  kind: number;
  definition: number;
  operator: string;
  from: Place;
  to: Place;
  mutated: string;
  /** How much of its start, and of its end, `mutated` shares with the text that it replaces. */
  shared: [number, number];
  killers: number[];
  reachers: number[];
  notes: Prose[];
  witness: null | { call: string; original: string; mutant: string };
  suggestion: null | string;
  commands: [purpose: string, command: string][];
}

interface Oracle {
  name: string;
  figures: [label: string, value: string][];
  /** The mutants that only the oracle kills, each with its failing trace. */
  gaps: [mutant: number, trace: string][];
}
