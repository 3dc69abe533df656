// What every page shares. Users' text reaches the document only as text nodes, through `html`
// and `svg`.

const $ = (id) => document.getElementById(id);

function fill(element, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const html = (tag, ...rest) => fill(document.createElement(tag), ...rest);
const svg = (tag, ...rest) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);

const chosen = (name) => document.querySelector(`input[name="${name}"]:checked`).value;
const fold = (word) => word.toLowerCase().normalize().replaceAll("’", "'");
const searchTerms = () => fold($("search").value).split(/\s+/).filter(Boolean);

const darkByDefault = matchMedia("(prefers-color-scheme: dark)");
const setDark = (dark) => document.documentElement.classList.toggle("dark", dark);
setDark(darkByDefault.matches);
darkByDefault.addEventListener("change", () => setDark(darkByDefault.matches));
$("theme").addEventListener("click", () => setDark());

addEventListener("keydown", (event) => {
  if (event.key === "/" && $("search") && event.target !== $("search")) {
    event.preventDefault();
    $("search").select();
  }
});
