// Reads documents as JSON, and writes the actions that bring each to its gold, by either page.

import { readFileSync } from "node:fs";

import { EntityPage } from "./entity_page.js";
import { correct } from "./plan.js";
import { ReleasedPage } from "./released_page.js";

const results = JSON.parse(readFileSync(0, "utf8")).map(({ stored, view, gold }) => ({
  released: correct(new ReleasedPage(stored, view, gold)).actions,
  current: correct(new EntityPage(stored, view, gold)).actions,
}));
console.log(JSON.stringify(results));
