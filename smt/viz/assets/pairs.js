// The list of pairs: searching, sorting, and painting each pair as it comes near the window.

const passes = JSON.parse($("passes-data").textContent);
const pairs = JSON.parse($("pairs-data").textContent).map((data) => {
  const [score, readout] = [html("span"), html("span", { class: "readout", "aria-live": "polite" })];
  const frame = html("div", { class: "frame" });
  const card = html("article", { class: "card" }, html("h2", {}, html("b", {}, data.line), score, readout), frame);
  return { data, card, score, readout, frame, keys: data.words.map((words) => words.map(fold)) };
});
const pairOfCard = new Map(pairs.map((pair) => [pair.card, pair]));
const vocabulary = new Set(pairs.flatMap((pair) => pair.keys.flat()));
const nearby = new Set();
// The source word, the target word, or both, that were chosen in the dictionary.
let entry = null;

function setMarks(pair, numbers) {
  pair.marks = readMarks(numbers);
  const best = pair.keys.map((words) => words.map(() => 0));
  for (const { ends, p } of pair.marks) ends.forEach((n, side) => (best[side][n] = Math.max(best[side][n], p)));
  pair.confidence = best.flat().reduce((sum, p) => sum + p, 0) / (best.flat().length || 1);
  const count = (name) => pair.marks.filter((mark) => mark.kind.name === name).length;
  pair.errors = count("wrong") + count("missed");
  pair.score.textContent = $("key")
    ? ["right", "wrong", "missed"].map((name) => `${count(name)} ${name}`).join(", ")
    : `confidence ${pair.confidence.toFixed(2)}`;
}

function paint(pair) {
  if (!pair.figure) {
    pair.figure = new Figure(pair.data, chosen("view"), pair.marks, pair.readout);
    pair.readout.replaceChildren();
    pair.frame.replaceChildren(pair.figure.element);
  }
  pair.figure.labels.forEach((labels, side) =>
    labels.forEach((label, n) => label.classList.toggle("found", pair.found.has(`${side} ${n}`))));
}

// The words of a pair that were searched for, as "side index"; null if the pair lacks any of them.
function find(pair, terms, counts) {
  const where = (side, wanted) => pair.keys[side].flatMap((word, n) => (wanted(word) ? [`${side} ${n}`] : []));
  let groups;
  if (!entry) {
    // A whole word finds only itself; anything else finds the words that contain it.
    groups = terms.map((term) =>
      [0, 1].flatMap((side) => where(side, (word) => (vocabulary.has(term) ? word === term : word.includes(term)))));
  } else if (entry.includes(undefined)) {
    groups = [entry.flatMap((wanted, side) => where(side, (word) => word === wanted))];
  } else {
    groups = [supporting(pair).filter(counts).flatMap(({ ends }) => ends.map((n, side) => `${side} ${n}`))];
  }
  return groups.every((group) => group.length) ? new Set(groups.flat()) : null;
}

const supporting = (pair) => pair.marks.filter(({ ends }) => ends.every((n, side) => pair.keys[side][n] === entry[side]));

function filter() {
  const terms = searchTerms();
  // Faint candidates are an entry's evidence only where it has no link at all.
  const linked = entry && pairs.some((pair) => supporting(pair).some((mark) => mark.isLink));
  for (const pair of pairs) {
    const found = find(pair, terms, (mark) => mark.isLink || !linked);
    pair.card.hidden = !found;
    pair.found = found ?? new Set();
  }
  nearby.forEach(paint);
  const shown = pairs.filter((pair) => !pair.card.hidden).length;
  const words = (entry ?? []).filter(Boolean).flatMap((word, n) => [n ? " – " : " with ", html("bdi", {}, word)]);
  $("clear").hidden = !entry && !terms.length;
  $("status").replaceChildren(...($("clear").hidden ? [] : [`${shown.toLocaleString("en")} of ${pairs.length.toLocaleString("en")} pairs`, ...words]));
}

function repaint() {
  for (const pair of pairs) {
    pair.figure = null;
    pair.frame.replaceChildren();
    Figure.size(pair.card, pair.data, chosen("view"));
  }
  filter();
}

function sort() {
  const rank = { line: (pair) => pair.data.line, confidence: (pair) => pair.confidence, errors: (pair) => -pair.errors }[$("sort").value];
  $("pairs").replaceChildren(...pairs.toSorted((a, b) => rank(a) - rank(b)).map((pair) => pair.card));
}

const scrollToFirst = () => scrollTo(0, Math.min(scrollY, document.querySelector("header").offsetHeight));

function search(text) {
  entry = null;
  if ($("search").value !== text) $("search").value = text;
  filter();
  dictionary.show();
  scrollToFirst();
}

const dictionary = new Dictionary(pairs, (words) => {
  entry = words;
  filter();
  scrollToFirst();
});

const watcher = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) {
    const pair = pairOfCard.get(target);
    if (isIntersecting) paint(pair);
    nearby[isIntersecting ? "add" : "delete"](pair);
  }
}, { rootMargin: "100% 0px" });

for (const pair of pairs) {
  setMarks(pair, pair.data.marks);
  watcher.observe(pair.card);
}
repaint();
sort();
dictionary.recount();

if (passes.length) {
  setUpTraining(passes, (n) => {
    for (const pair of pairs) setMarks(pair, pair.data.passes[n]);
    repaint();
    dictionary.recount();
  });
}
for (const kind of $("key") ? DRAWING.kinds.slice(-3) : []) {
  const mark = { kind, p: kind.name === "missed" ? 0 : 1 };
  $("key").append(svg("svg", { width: 54, height: 24 }, paintCell(mark, 12, 12), paintCurve(mark, "M29 12H52")), kind.name);
}

$("search").addEventListener("input", () => search($("search").value));
$("pairs").addEventListener("pick", (event) => search(event.detail));
$("clear").addEventListener("click", () => search(""));
$("view").addEventListener("change", repaint);
$("sort").addEventListener("change", () => {
  sort();
  scrollToFirst();
});
addEventListener("keydown", (event) => event.key === "Escape" && search(""));
addEventListener("beforeprint", () => pairs.forEach(paint));
new ResizeObserver(() => document.documentElement.style.setProperty("--controls", `${$("controls").offsetHeight}px`)).observe($("controls"));
