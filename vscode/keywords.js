// Writes the keywords of Etch's grammar as a TextMate grammar, which etch.tmLanguage.json includes.

const fs = require("node:fs");
const path = require("node:path");

const grammar = fs.readFileSync(path.join(__dirname, "../grammar/etch.lark"), "utf8").replace(/\/\/ .*/g, "");
const words = new Set(Array.from(grammar.matchAll(/"([a-z]+)"/g), (match) => match[1]));
// After a dot or before a bracket, a word is a name.
const match = `(?<!\\.)\\b(?:${[...words].sort().join("|")})\\b(?![.(])`;
const keywords = { scopeName: "source.etch.keywords", patterns: [{ name: "keyword.control.etch", match }] };
fs.writeFileSync(path.join(__dirname, "syntaxes/keywords.tmLanguage.json"), `${JSON.stringify(keywords, null, 2)}\n`);
