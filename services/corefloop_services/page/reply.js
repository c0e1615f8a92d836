// An answer in the making: plain data, so that it can be stored, and the changes that it can take.

/** @import { Text } from "./text.js" */
import { among, inOrder, same, spanOf } from "./text.js";

/**
 * A query with its suggestions as bare spans: browsers store little, and undo keeps many.
 * @type {(sent: any) => PairQuery}
 */
export function compact({ suggestions, suggestions_if_yes, suggestions_if_no, ...query }) {
  const suggested = { yes: suggestions_if_yes.map(spanOf), no: suggestions_if_no.map(spanOf) };
  return { ...query, suggested };
}

/** @type {(query: PairQuery) => Reply} */
export function newReply(query) {
  return {
    query,
    step: "verdict",
    proform: spanOf(query.proform),
    verdict: null,
    scope: "none",
    offered: [],
    accepted: [],
    current: 0,
    timing: [],
  };
}

/**
 * What the protocol asks for after this verdict: "none", "first", "preceding" or "all".
 * @type {(verdict: Verdict, protocol: Protocol) => Scope}
 */
export function scopeAfter(verdict, { follow_up, forward, label_all }) {
  if (verdict !== "yes" && verdict !== "no") return "none";
  if (label_all) return forward ? "all" : "preceding";
  return follow_up && verdict === "no" ? "first" : "none";
}

/**
 * Why `span` cannot be given as a further mention, if it cannot.
 * @type {(reply: Reply, span: Span, protocol: Protocol) => string | null}
 */
export function objection(reply, span, protocol) {
  const { proform, candidate } = reply.query;
  if (same(span, reply.proform) || same(span, spanOf(proform))) return "That is B itself.";
  if (same(span, spanOf(candidate))) return "That is A, which your verdict covers.";
  if (!protocol.forward && inOrder(span, reply.proform) > 0)
    return "Only mentions before B are asked for.";
  return null;
}

/**
 * `known` are the mentions that earlier answers tie to the entity: they need no accepting.
 * @type {(reply: Reply, known: Span[], protocol: Protocol) => void}
 */
export function offer(reply, known, protocol) {
  const suggested = reply.query.suggested[reply.verdict];
  const settled = new Set(known.map(String));
  const isNew = (span) => reply.scope === "first" || !settled.has(`${span}`);
  reply.offered = suggested.filter((span) => isNew(span) && !objection(reply, span, protocol));
  Object.assign(reply, { step: "mentions", accepted: [], current: 0 });
}

/** @type {(reply: Reply, span: Span, accepted: boolean) => void} */
export function setAccepted(reply, span, accepted) {
  if (!among(reply.offered, span)) reply.offered = [...reply.offered, span].sort(inOrder);
  const others = reply.accepted.filter((other) => !same(span, other));
  reply.accepted = accepted ? [...(reply.scope === "first" ? [] : others), span] : others;
  reply.current = reply.offered.findIndex((other) => same(span, other));
}

/**
 * The body of POST /answer. Without `complete`, it does not say that there are no more mentions.
 * @type {(reply: Reply, text: Text, protocol: Protocol, complete: boolean) => object}
 */
export function answerBody(reply, text, protocol, complete) {
  const [question, follow_up, ...mentions] = reply.timing;
  const isJudged = reply.verdict === "yes" || reply.verdict === "no";
  const isEdited = isJudged && !same(reply.proform, spanOf(reply.query.proform));
  const noneAnywhere = reply.scope === "first" && protocol.forward && !reply.accepted.length;
  return {
    query_id: reply.query.id,
    verdict: reply.verdict,
    mentions: reply.accepted.map((span) => text.range(span)),
    scope: !complete ? "none" : noneAnywhere ? "all" : reply.scope,
    proform: isEdited ? text.range(reply.proform) : undefined,
    timing: { question, follow_up, mentions },
  };
}
