// Calls to the service. One that fails for want of a connection is tried until it works, which is
// safe: the service takes a repeated answer as the same answer. One that the service itself fails
// is tried only a few times.

import { Memory } from "./memory.js";
import { ask } from "./dialogs.js";

const LONGEST_WAIT = 5000;
const TRIES = { 502: 12, 503: 12, 504: 12, otherwise: 2 }; // A restart takes up to a minute.
const REFUSALS = {
  404: "The service no longer has that document or answer.",
  409: "That is no longer possible. Reload the page.",
  413: "That is too much to save at once. Undo a step, and save.",
};
const browser = new Memory();
/** @type {HTMLElement} */
const banner = document.querySelector("#connection");
// Another tab may store another person's token. This page goes on with the one that it began with.
let token = browser.get("token");
let owner = null;
let signingIn = null;

/** The service refused the request, or failed at it. Trying again at once would not help. */
export class Refused extends Error {
  /** `cause` is the service's own message. Those of the lead's routes are fit to show. */
  constructor(message, status = 0, cause = message) {
    super(message, { cause });
    this.status = status;
  }
}

/** From now on, nothing is sent with a token that is not this person's. */
export function actAs(annotator) {
  owner = annotator;
}

export async function call(method, path, body) {
  return (await request(method, path, body)).json();
}

/** For what can wait until next time. Null if it failed. */
export async function tryOnce(method, path, body) {
  const response = await attempt(method, path, body, token);
  return response?.ok ? response.json() : null;
}

export async function request(method, path, body) {
  for (let wait = 300, failures = 0; ; wait = Math.min(2 * wait, LONGEST_WAIT)) {
    const sent = token;
    const response = await attempt(method, path, body, sent);
    const status = response?.status ?? 599;
    const cause = status >= 400 && (await response?.json().catch(() => null))?.error;
    const givesUp = response && status >= 500 && ++failures >= (TRIES[status] ?? TRIES.otherwise);
    banner.hidden = status < 500 || givesUp;
    if (status < 400) return response;
    if (status === 401) {
      if (sent === token) await (signingIn ??= signIn().finally(() => (signingIn = null)));
    } else if (status === 403) {
      throw new Refused(cause || "You are not allowed to do that.", status);
    } else if (status < 500 || givesUp) {
      console.warn(method, path, status, cause); // It is worded for a programmer.
      const what = givesUp
        ? "The service has a fault."
        : (REFUSALS[status] ?? "The service did not accept that.");
      throw new Refused(
        `${what} Your work is kept in this browser. If this goes on, tell your lead.`,
        status,
        cause || what,
      );
    } else {
      banner.textContent = `The service ${response ? "is not ready" : "cannot be reached"}. Your work is kept. Trying again…`;
      await new Promise((resume) => setTimeout(resume, wait));
    }
  }
}

/** Unsaved work stays in the browser, for its author. Every other tab signs out too. */
export function signOut() {
  browser.set("token", null);
  browser.set("name", null);
  location.reload();
}

for (const name of ["token", "name"]) browser.whenRemovedElsewhere(name, () => location.reload());

/** If the token is someone else's, the page starts afresh as theirs. Waiting work keeps waiting. */
async function signIn() {
  const reason = token
    ? "Your token no longer works. Ask your lead for a new one; your work is kept."
    : "Sign in with the token that you were given.";
  // Another tab may have signed in meanwhile. Or the token is from another workspace that was served
  // at this address, and this one needs none.
  let given = browser.get("token") === token ? null : browser.get("token");
  let status = token || given ? await attempt("GET", "status", undefined, given) : null;
  for (let problem = ""; !status?.ok; ) {
    given = encodeURIComponent(await ask(reason, "Token", "password", problem));
    status = await attempt("GET", "status", undefined, given);
    problem =
      status?.status === 401
        ? "That token is wrong, or has been revoked. Check it, or ask your lead for a new one."
        : "The service cannot check your token just now. Try again in a moment.";
  }
  browser.set("token", given);
  if (owner === null || (await status.json()).annotator === owner) token = given;
  else await new Promise(() => location.reload());
}

export function documentPath(id, clusters) {
  return `documents/${encodeURIComponent(id)}?clusters=${clusters}`;
}

/** The whole response, or null if the connection failed at any point. */
async function attempt(method, path, body, secret) {
  const headers = {
    "Content-Type": "application/json",
    ...(secret && { Authorization: `Bearer ${secret}` }),
  };
  try {
    const response = await fetch(path, { method, headers, body: JSON.stringify(body) });
    return new Response(await response.arrayBuffer(), response);
  } catch {
    return null;
  }
}
