// Reads documents as JSON, and writes the actions that bring each to its gold.

import { readFileSync } from "node:fs";

import { EntityPage } from "./entity_page.js";
import { correct } from "./plan.js";

const results = JSON.parse(readFileSync(0, "utf8")).map(
  ({ stored, view, gold }) => correct(new EntityPage(stored, view, gold)).actions,
);
console.log(JSON.stringify(results));
