// The page's data, for the type checker. docs/http.md describes what the service sends.

/** The first token, and the token after the last. */
type Span = number[];

interface Entity {
  number: number;
  spans: Span[];
}

interface Mention {
  start: number;
  end: number;
  token_start: number;
  token_end: number;
  text?: string;
}

interface StoredDocument {
  id: string;
  text: string;
  offsets: number[][];
  sentence_starts: number[];
  speakers: string[] | null;
  clusters: Mention[][];
  confirmed: Mention[][];
  reviewed: Mention[];
  lone: Mention[];
  held_out: boolean;
  language?: string;
  function_words?: string[];
}

interface Protocol {
  follow_up: boolean;
  forward: boolean;
  label_all: boolean;
  edit: boolean;
}

type Verdict = "yes" | "no" | "not_a_mention" | "skip";
type Scope = "none" | "first" | "preceding" | "all";

interface PairQuery {
  id: string;
  document_id: string;
  proform: Mention;
  candidate: Mention;
  second_opinion: boolean;
  suggested: Partial<Record<Verdict, Span[]>>;
}

/** A pair answer in the making. `body` is the request, while that is being sent. */
interface Reply {
  query: PairQuery;
  step: "verdict" | "boundaries" | "mentions";
  proform: Span;
  verdict: Verdict | null;
  scope: Scope;
  offered: Span[];
  accepted: Span[];
  current: number;
  timing: number[];
  seconds?: number;
  touched?: boolean;
  body?: object;
}

interface Action {
  key: string;
  run: () => unknown;
  label?: string;
  enabled?: boolean;
  title?: string;
  bar?: string;
  style?: string;
  repeats?: boolean;
}

/** `kind` is the mark's classes. */
interface Mark {
  span: Span;
  kind: string;
  entity?: number;
  isEditable?: boolean;
}

interface Setting {
  annotator: string;
  memory: import("./memory.js").Memory;
  drafts: import("./documents/drafts.js").Drafts;
  protocol: Protocol;
  mayLead: boolean;
  entityTypes: string[];
}

interface Choice {
  label: string;
  note: string;
  value: unknown;
}

interface Side {
  annotators: string[];
  says: string;
}

interface Dispute {
  answer_id: number;
  mention: Mention;
  context: string[];
  earlier: Side;
  later: Side;
  alike: number;
}
