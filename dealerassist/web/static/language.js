// A script's texts, in the page's language. The server finds each call of `tr` whose text is in double quotes, and
// puts its translation in the page: see languages/script_texts.py and templates/base.html.

const translations = JSON.parse(document.querySelector("meta[name=texts]")?.content ?? "{}");

// `text` is English, and names each of `values` in braces.
export function tr(text, values = {}) {
  return (translations[text] ?? text).replace(/\{(\w+)\}/g, (_, name) => values[name]);
}
