"use strict";
const form = document.getElementById("filters");
const results = [...document.querySelectorAll(".result")];
const normal = (text) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();

// A result is not found by the names of the others that it links to.
const texts = new Map();
function textOf(result) {
  if (!texts.has(result)) {
    const parts = result.querySelectorAll(":scope > summary, :scope > .body > :not(.links)");
    texts.set(result, normal([...parts].map((part) => part.textContent).join(" ")));
  }
  return texts.get(result);
}

function filter() {
  const { text, verdict, paper, lemmas, count } = form.elements;
  const wanted = normal(text.value);
  for (const result of results) {
    result.hidden =
      ("lemma" in result.dataset && !lemmas.checked) ||
      !["", result.dataset.verdict].includes(verdict.value) ||
      !["", result.dataset.paper].includes(paper.value) ||
      (wanted !== "" && !textOf(result).includes(wanted));
  }
  count.value = `${results.filter((result) => !result.hidden).length} shown`;
}

// A link opens its target, whatever the filter says.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target) return;
  target.hidden = false;
  for (let at = target; at; at = at.parentElement) if (at.tagName === "DETAILS") at.open = true;
  target.scrollIntoView();
}

function highlight(graph, node) {
  const reached = node ? [node.dataset.id, ...node.dataset.reach.split(" ")] : [];
  graph.classList.toggle("pointed", node !== null);
  for (const item of graph.querySelectorAll(".node, path")) {
    const { id, from, to } = item.dataset;
    item.classList.toggle("reached", (id ? [id] : [from, to]).every((x) => reached.includes(x)));
  }
}

form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("click", (event) => {
  const href = event.target.closest("a")?.getAttribute("href");
  if (href === location.hash) reveal(href);
});
for (const graph of document.querySelectorAll(".graph")) {
  for (const name of ["pointerover", "focusin"])
    graph.addEventListener(name, (event) => highlight(graph, event.target.closest(".node")));
  for (const name of ["pointerleave", "focusout"])
    graph.addEventListener(name, () => highlight(graph, null));
}
filter();
reveal(location.hash);
