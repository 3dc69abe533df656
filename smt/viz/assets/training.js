// The slider over the passes of EM, under the curve of their log-likelihood.

const SECONDS_TO_PLAY = 7;

// `passes` holds a name and a log-likelihood for each; `show` is given the chosen one's index.
function setUpTraining(passes, show) {
  const slider = $("pass");
  const last = passes.length - 1;
  const values = passes.map(([, value]) => value);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const x = (n) => `${(100 * n) / (last || 1)}%`;
  const y = (n) => `${88 - (76 * (values[n] - low)) / (high - low || 1)}%`;
  const dot = svg("circle", { r: 5, class: "fill-link" });
  passes.forEach(([name], n) => {
    if (n) $("curve").append(svg("line", { x1: x(n - 1), y1: y(n - 1), x2: x(n), y2: y(n), class: "stroke-link" }));
    if (name === passes[n - 1]?.[0]) return;
    const lowerHalf = values[n] < (low + high) / 2;
    $("curve").append(
      svg("line", { x1: x(n), x2: x(n), y1: 0, y2: "100%", class: "stroke-rule" }),
      svg("text", { x: x(n), dx: n < last ? 6 : -6, y: lowerHalf ? "24%" : "96%", "text-anchor": n < last ? "start" : "end", class: "fill-muted" }, name),
    );
  });
  $("curve").append(dot);

  function describe() {
    const n = slider.valueAsNumber;
    fill(dot, { cx: x(n), cy: y(n) });
    $("pass-name").textContent = `EM pass ${n + 1} of ${last + 1}`;
    $("likelihood").textContent = `log-likelihood ${values[n].toFixed(2).replace("-", "−")} a word`;
    slider.setAttribute("aria-valuetext", `Pass ${n + 1}, ${passes[n][0]}, ${$("likelihood").textContent}`);
  }

  function goTo(n) {
    slider.value = n;
    describe();
    show(n);
  }

  let timer = null;
  function stop() {
    clearInterval(timer);
    timer = null;
    $("play").textContent = "Play";
  }

  $("play").addEventListener("click", () => {
    if (timer) return stop();
    if (slider.valueAsNumber === last) goTo(0);
    $("play").textContent = "Pause";
    const advance = () => (slider.valueAsNumber < last ? goTo(slider.valueAsNumber + 1) : stop());
    timer = setInterval(advance, (1000 * SECONDS_TO_PLAY) / passes.length);
  });
  slider.addEventListener("input", () => {
    stop();
    goTo(slider.valueAsNumber);
  });
  slider.max = slider.value = last;
  describe();
}
