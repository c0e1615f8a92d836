// Calls to the service. One that fails for want of a connection or a token is tried until it works,
// which is safe: the service takes a repeated answer as the same answer.

import { Memory } from "./memory.js";
import { ask } from "./dialogs.js";

const LONGEST_WAIT = 5000;
const browser = new Memory();
/** @type {HTMLElement} */
const banner = document.querySelector("#connection");

/** The service understood the request and refused it. Trying again would not help. */
export class Refused extends Error {}

export async function call(method, path, body) {
  return (await request(method, path, body)).json();
}

export async function request(method, path, body) {
  for (let wait = 300; ; wait = Math.min(2 * wait, LONGEST_WAIT)) {
    const response = await attempt(method, path, body);
    const status = response?.status ?? 599;
    const cause = status >= 400 && (await response?.json().catch(() => null))?.error;
    banner.hidden = status < 500;
    if (status < 400) return response;
    if (status === 401) {
      const isKnown = browser.get("token") !== null;
      await askForToken(isKnown ? cause : "This service needs the token that you were given.");
    } else if (status < 500) {
      throw new Refused(cause || `The service answered ${status}.`);
    } else {
      banner.textContent = `${cause || "The service cannot be reached."} Your work is kept. Trying again…`;
      await new Promise((resume) => setTimeout(resume, wait));
    }
  }
}

export async function askForToken(reason) {
  browser.set("token", encodeURIComponent(await ask(reason, "Token", "password")));
}

export function documentPath(id, clusters) {
  return `documents/${encodeURIComponent(id)}?clusters=${clusters}`;
}

/** The whole response, or null if the connection failed at any point. */
async function attempt(method, path, body) {
  const token = browser.get("token");
  const headers = {
    "Content-Type": "application/json",
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  try {
    const response = await fetch(path, { method, headers, body: JSON.stringify(body) });
    return new Response(await response.arrayBuffer(), response);
  } catch {
    return null;
  }
}
