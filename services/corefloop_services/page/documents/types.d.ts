// The documents view's data, for the type checker.

type Source = "marked" | "accepted" | "bulk" | "guessed";

/** `entity` is null for no mention. A guess `follows` the mention that suggested it. */
interface Placement {
  span: Span;
  follows?: Span;
  entity: string | null;
  source: Source;
}

/** `group` is the entity that answers put it in, if only a guess joins that to `entity`. */
interface Labelled extends Placement {
  sure?: boolean;
  byModel?: boolean;
  byRule?: boolean;
  group?: string;
}

interface Naming {
  entity: string;
  name: string;
  type: string;
}

interface EntityName {
  id: string;
  name: string;
  type: string;
  is_typed: boolean;
  named_after: Span;
}

interface PassageState extends Mention {
  id: string;
  is_read: boolean;
  read_by: string[];
  held_by: string[];
}

interface EntityView {
  version: number;
  view: string;
  whole: boolean;
  mentions: [Span, string, Source | "model-labelled" | "rule", boolean, string][];
  removed: Span[];
  dropped: Span[];
  partners: [Span, Span, number][];
  entities: EntityName[];
  passages: PassageState[];
  opening: Span;
  disputes: Dispute[];
  held_out: boolean;
}

/** One action of the annotator's, which one undo takes back. `remark` is what it left undone. */
interface Step {
  says: string;
  remark?: string;
  isConfirmation?: boolean;
  placed?: Placement[];
  merged?: { entity: string; into: string };
  named?: Naming;
}

/** A request for an entity. For a name that none has, `offer` is shown, and `named` is the step. */
interface Choosing {
  prompt: string;
  likely: string;
  own: string;
  then: (entity: string) => void;
  offer: string;
  named: (name: string) => Step;
}

/** `sending` is a save on its way, and `failed` one that did not get through. */
interface Draft {
  steps: Step[];
  undone: Step[];
  basedOn?: number;
  sending?: any;
  failed?: any;
}

interface PastSave {
  answer: number;
  body: any;
  steps: Step[];
  token: number;
  isBlind?: boolean;
  says: string;
}

interface Occurrence {
  span: Span;
  doubt: string;
}

interface Row {
  spans: Span[];
  note: string;
  struck?: boolean;
}
