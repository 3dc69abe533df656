// Asks the server after each keystroke, with one request at a time, and shows its answers.

let answers = [];
let shown = 0;
let asking = false;

const service = () => $("pair").selectedOptions[0].dataset;

// The request that the form calls for, or null while there is nothing to ask.
function question() {
  const { source, target, aligns } = service();
  const translation = aligns === undefined ? undefined : $("translation").value.trim();
  const q = $("text").value.trim();
  return q && translation !== "" ? JSON.stringify({ q, translation, source, target, api_key: $("api-key").value }) : null;
}

async function fetchAnswers(body) {
  try {
    const response = await fetch("explain", { method: "POST", headers: { "Content-Type": "application/json" }, body });
    const reply = await response.json();
    return response.ok ? reply : [{ note: reply.error, failed: true }];
  } catch {
    return [{ note: "The server does not answer. Is it still running?", failed: true }];
  }
}

async function ask() {
  $("translation").hidden = service().aligns === undefined;
  $("answer").hidden = !$("translation").hidden;
  if (asking) return;
  asking = true;
  const body = question();
  answers = body ? await fetchAnswers(body) : [];
  asking = false;
  $("alternatives").replaceChildren(...(answers.length > 1 ? answers : []).map(({ text }, n) => {
    const button = html("button", { type: "button", dir: "auto" }, text);
    button.addEventListener("click", () => show(n));
    return button;
  }));
  show(0);
  if (question() !== body) ask();
}

function show(n) {
  shown = n;
  const { text = "", note = "", failed = false, picture, tree } = answers[n] ?? {};
  $("best").textContent = text;
  $("note").textContent = note;
  $("note").hidden = !note;
  $("note").classList.toggle("failed", failed);
  [...$("alternatives").children].forEach((button, m) => button.setAttribute("aria-pressed", m === n));
  $("picture").hidden = !picture && !tree;
  $("picture").firstElementChild.hidden = $("view").hidden = Boolean(tree);
  $("readout").replaceChildren();
  if (picture) {
    Figure.size($("picture"), picture, chosen("view"));
    $("frame").replaceChildren(new Figure(picture, chosen("view"), readMarks(picture.marks), $("readout")).element);
  } else if (tree) {
    $("frame").replaceChildren(new DOMParser().parseFromString(tree, "image/svg+xml").documentElement);
  }
}

for (const id of ["text", "translation", "pair", "api-key"]) $(id).addEventListener("input", ask);
$("view").addEventListener("change", () => show(shown));
ask();
