import js from "@eslint/js";
import globals from "globals";

const rules = {
  ...js.configs.recommended.rules,
  eqeqeq: "error",
  "no-unused-vars": ["error", { ignoreRestSiblings: true }],
  "no-restricted-properties": [
    "error",
    ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
      property,
      message: "A document's text must never be parsed as markup. Use h() from dom.js.",
    })),
  ],
};

export default [
  { ignores: ["*", "!services/", "!tests/", "!benchmarks/"] },
  { files: ["services/**/*.js"], languageOptions: { globals: globals.browser }, rules },
  { files: ["{tests,benchmarks}/**/*.js"], languageOptions: { globals: globals.node }, rules },
];
