// Paints a picture from the layouts of layout.py, and lights up the word that is pointed at.
// A side is 0 for the source and 1 for the target.

const CELL = DRAWING.cell;

function readMarks(numbers) {
  const marks = [];
  for (let n = 0; n < numbers.length; n += 4) {
    const kind = DRAWING.kinds[numbers[n + 3]];
    const isLink = kind.name !== "candidate" && kind.name !== "missed";
    marks.push({ ends: [numbers[n], numbers[n + 1]], p: numbers[n + 2] / 100, kind, isLink });
  }
  return marks;
}

function paintCurve({ p, kind }, d) {
  const strength = kind.name === "missed" ? 1 : p;
  return svg("path", {
    d,
    class: `mark ${kind.name} stroke-${kind.colour}`,
    opacity: Math.max(strength, kind.least_opacity),
    "stroke-width": kind.name === "candidate" ? 1 : 1 + strength,
    "stroke-dasharray": kind.dashes.join(" ") || "none",
  });
}

function paintCell({ p, kind }, x, y) {
  const missed = kind.name === "missed";
  const side = CELL - 3;
  return svg(
    "g",
    { class: `mark ${kind.name}`, transform: `translate(${x} ${y})` },
    svg("rect", {
      x: -side / 2, y: -side / 2, width: side, height: side, rx: 3,
      class: `fill-${missed ? "link" : kind.colour}`,
      opacity: Math.max(p, kind.least_opacity),
    }),
    ...kind.glyph.map((stroke) =>
      svg("path", { d: `M${stroke.join("L")}`, "stroke-width": 2, class: `stroke-${missed ? kind.colour : "paper"}` })),
  );
}

class Figure {
  // `readout` is an element that spells out the links of the word in hand.
  constructor(data, view, marks, readout) {
    const [width, height, source, target, frame] = data[view];
    Object.assign(this, { data, marks, readout, frame, isMatrix: view === "matrix" });
    this.rows = [source, target].map(([places, line, anchor, angle]) => ({ places, line, anchor, angle }));
    this.labels = data.words.map((words, side) => words.map((_, n) => this.paintWord(side, n)));
    this.shapes = marks.map((mark) => this.paintMark(mark));
    this.overlay = svg("g", { class: "overlay" });
    const description = data.words.map((words) => words.join(" ")).join(" — ");
    this.element = svg(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, class: "figure", tabindex: 0, role: "group", "aria-label": description },
      ...(this.isMatrix ? [this.paintGrid()] : []), ...this.shapes, ...this.labels.flat(), this.overlay,
    );
    this.listen();
  }

  static size(element, data, view) {
    element.style.setProperty("--width", data[view][0]);
    element.style.setProperty("--height", data[view][1]);
  }

  paintWord(side, n) {
    const { places, line, anchor, angle } = this.rows[side];
    const [x, y] = this.isMatrix && side === 0 ? [line, places[n]] : [places[n], line];
    const backwards = this.data.backwards[side].includes(n);
    const linked = this.marks.some((mark) => mark.isLink && mark.ends[side] === n);
    return svg("text", {
      x, y: y + DRAWING.baseline,
      transform: `rotate(${angle} ${x} ${y})`,
      direction: backwards ? "rtl" : "ltr",
      "text-anchor": anchor === "middle" ? anchor : (anchor === "left") !== backwards ? "start" : "end",
      class: `word fill-${linked ? "ink" : "muted"}`,
      "data-side": side, "data-n": n,
    }, this.data.words[side][n]);
  }

  places(mark) {
    return mark.ends.map((n, side) => this.rows[side].places[n]);
  }

  paintMark(mark) {
    const [from, to] = this.places(mark);
    if (this.isMatrix) return fill(paintCell(mark, to, from), { "data-side": 0, "data-n": mark.ends[0] });
    const [, top, , bottom] = this.frame;
    const bend = DRAWING.bend * (bottom - top);
    return paintCurve(mark, `M${from} ${top}C${from} ${top + bend} ${to} ${bottom - bend} ${to} ${bottom}`);
  }

  paintGrid() {
    const [left, top, right, bottom] = this.frame;
    let d = "";
    for (let x = left; x <= right; x += CELL) d += `M${x} ${top}V${bottom}`;
    for (let y = top; y <= bottom; y += CELL) d += `M${left} ${y}H${right}`;
    return svg("path", { d, class: "stroke-rule" });
  }

  paintProbability(mark, farSide) {
    const places = this.places(mark);
    const [, top, , bottom] = this.frame;
    const [x, y] = this.isMatrix ? places.reverse() : [places[farSide], farSide ? bottom - 10 : top + 10];
    return svg(
      "g",
      { class: "probability", transform: `translate(${x} ${y})` },
      svg("rect", { x: -11.5, y: -7, width: 23, height: 14, rx: 4 }),
      svg("text", { y: 3.6 }, mark.p < 1 ? mark.p.toFixed(2).slice(1) : "1.0"),
    );
  }

  // Light up a word, its links and its partners. With no word, put the lights out.
  point(side, n) {
    this.pointed = side === undefined ? null : [side, n];
    this.element.classList.toggle("pointing", Boolean(this.pointed));
    for (const lit of this.element.querySelectorAll(".lit")) lit.classList.remove("lit");
    this.overlay.replaceChildren();
    this.readout.replaceChildren();
    if (!this.pointed) return;
    const far = 1 - side;
    const marks = this.marks.filter((mark) => mark.ends[side] === n).sort((a, b) => b.p - a.p);
    this.labels[side][n].classList.add("lit");
    this.readout.append(html("b", {}, html("bdi", {}, this.data.words[side][n])), marks.length ? " → " : " has no link");
    for (const mark of marks) {
      this.shapes[this.marks.indexOf(mark)].classList.add("lit");
      this.labels[far][mark.ends[far]].classList.add("lit");
      const probability = this.data.unweighted ? "" : ` ${mark.p.toFixed(2)}`;
      if (probability && mark.p) this.overlay.append(this.paintProbability(mark, far));
      const verdict = ["link", "candidate"].includes(mark.kind.name) ? "" : ` ${mark.kind.name}`;
      const partner = html("bdi", {}, this.data.words[far][mark.ends[far]]);
      this.readout.append(mark === marks[0] ? "" : ", ", partner, probability, verdict);
    }
  }

  // The arrows along a sentence go to the next word; the other two go across to a partner.
  move(key) {
    const [side, n] = this.pointed ?? [0, 0];
    const step = key === "ArrowRight" || key === "ArrowDown" ? 1 : -1;
    const along = (key === "ArrowUp" || key === "ArrowDown") === (this.isMatrix && side === 0);
    if (along) {
      const { places } = this.rows[side];
      const order = [...places.keys()].sort((a, b) => places[a] - places[b]);
      return [side, order[order.indexOf(n) + step] ?? n];
    }
    const [best] = this.marks.filter((mark) => mark.ends[side] === n).sort((a, b) => b.p - a.p);
    return [1 - side, best?.ends[1 - side] ?? Math.min(n, this.labels[1 - side].length - 1)];
  }

  listen() {
    const on = (type, listener) => this.element.addEventListener(type, listener);
    const wordOf = (event) => {
      const place = event.target.closest("[data-n]")?.dataset;
      return place ? [Number(place.side), Number(place.n)] : [];
    };
    const pick = (side, n) => side === undefined ||
      this.element.dispatchEvent(new CustomEvent("pick", { bubbles: true, detail: this.data.words[side][n] }));
    const hasWords = this.labels.every((labels) => labels.length);
    on("pointerover", (event) => this.point(...wordOf(event)));
    on("pointerleave", (event) => event.pointerType === "touch" || this.point());
    on("click", (event) => event.pointerType === "touch" || pick(...wordOf(event)));
    on("focus", () => hasWords && this.element.matches(":focus-visible") && this.point(0, 0));
    on("blur", () => this.point());
    on("keydown", (event) => {
      if (event.key === "Enter" && this.pointed) pick(...this.pointed);
      if (!event.key.startsWith("Arrow") || event.altKey || !hasWords) return;
      event.preventDefault();
      const [side, n] = this.move(event.key);
      this.point(side, n);
      this.labels[side][n].scrollIntoView({ block: "nearest", inline: "nearest" });
    });
  }
}
