// The dictionary that the links on the page imply. A translation's share is its part of the word's
// summed link probabilities, which is the very count that a pass of EM makes.

const ENTRIES_AT_A_TIME = 150;
const LEAST_SHARE_SHOWN = 0.05;
const MOST_TRANSLATIONS_SHOWN = 4;
// A word is ambiguous if a second translation is its best link this often.
const LEAST_SECOND_SENSE = 0.2;

const addTo = (counts, key, amount) => counts.set(key, (counts.get(key) ?? 0) + amount);
const largestFirst = (counts) => [...counts].sort((a, b) => b[1] - a[1]);

function countEntries(pairs, side) {
  const entries = new Map();
  for (const { keys, marks } of pairs) {
    const words = keys[side].map((word) => {
      if (!entries.has(word)) entries.set(word, { word, side, count: 0, linked: 0, mass: new Map(), senses: new Map() });
      entries.get(word).count += 1;
      return entries.get(word);
    });
    const best = new Map();
    for (const mark of marks) {
      const n = mark.ends[side];
      if (mark.p) addTo(words[n].mass, keys[1 - side][mark.ends[1 - side]], mark.p);
      if (mark.isLink && mark.p > (best.get(n)?.p ?? -1)) best.set(n, mark);
    }
    for (const [n, mark] of best) {
      words[n].linked += 1;
      addTo(words[n].senses, keys[1 - side][mark.ends[1 - side]], 1);
    }
  }
  for (const entry of entries.values()) {
    const second = largestFirst(entry.senses)[1]?.[1] ?? 0;
    entry.total = [...entry.mass.values()].reduce((sum, mass) => sum + mass, 0);
    if (2 * Math.max(entry.linked, entry.total) < entry.count) entry.kind = "unlinked";
    else if (second && second >= LEAST_SECOND_SENSE * entry.linked) entry.kind = "ambiguous";
  }
  return [...entries.values()].filter(({ word }) => /[\p{L}\p{N}]/u.test(word)).sort((a, b) => b.count - a.count);
}

class Dictionary {
  // `choose` is given a source word, a target word, or both, by side.
  constructor(pairs, choose) {
    Object.assign(this, { pairs, choose, limit: ENTRIES_AT_A_TIME });
    for (const id of ["dictionary-side", "dictionary-kind"]) $(id).addEventListener("change", () => this.show());
    $("more").addEventListener("click", () => {
      this.limit += ENTRIES_AT_A_TIME;
      this.show();
    });
  }

  recount() {
    this.entries = [0, 1].map((side) => countEntries(this.pairs, side));
    this.show();
  }

  show() {
    const side = Number(chosen("dictionary-side"));
    const kind = chosen("dictionary-kind");
    const terms = searchTerms();
    // A word of the other language that nothing translates to would appear nowhere else.
    const orphans = this.entries[1 - side].filter((entry) => entry.kind === "unlinked");
    const entries = [...this.entries[side], ...orphans].filter((entry) =>
      (kind === "all" || entry.kind === kind) &&
      (!terms.length || terms.some((term) => entry.word.includes(term) || entry.senses.has(term))));
    entries.sort((a, b) => terms.includes(b.word) - terms.includes(a.word));
    $("dictionary").replaceChildren(...entries.slice(0, this.limit).map((entry) => this.row(entry, side)));
    $("more").hidden = entries.length <= this.limit;
  }

  row(entry, headwordSide) {
    const button = (kind, translation, ...content) => {
      const element = html("button", { type: "button", class: kind }, ...content);
      const words = entry.side ? [translation, entry.word] : [entry.word, translation];
      element.addEventListener("click", () => this.choose(words));
      return element;
    };
    const whole = Math.max(entry.total, entry.count);
    const translations = largestFirst(entry.mass)
      .slice(0, MOST_TRANSLATIONS_SHOWN)
      .filter(([, mass], rank) => rank === 0 || mass >= LEAST_SHARE_SHOWN * whole)
      .map(([word, mass]) => {
        const share = mass / whole;
        const element = button("translation", word, html("bdi", {}, word), html("small", {}, share.toFixed(2)));
        element.style.setProperty("--share", share);
        return element;
      });
    const headword = button("headword", undefined, html("bdi", {}, entry.word), html("small", {}, `×${entry.count}`));
    const language = entry.side === headwordSide ? "" : `${$("dictionary-side").children[entry.side].textContent}, `;
    const label = entry.kind === "unlinked" ? `${language}${entry.linked ? "mostly " : ""}unlinked` : entry.kind;
    const badge = entry.kind ? [html("span", { class: `badge ${entry.kind}` }, label)] : [];
    return html("li", {}, html("div", {}, headword, ...badge), html("div", {}, ...translations));
  }
}
