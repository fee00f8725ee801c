// Runs in an embedded JavaScript engine, after MathJax. See formulas.py.
const { mathjax: { mathjax }, adaptors, handlers, input, output } = MathJax._;
const adaptor = adaptors.liteAdaptor.liteAdaptor();
handlers.html_ts.RegisterHTMLHandler(adaptor);
const svg = new output.svg_ts.SVG({ fontCache: "global", font: new output.svg.fonts.tex_ts.TeXFont() });
svg.setAdaptor(adaptor);
svg.clearFontCache(); // starts the store of glyph outlines, which all texts share

// Jupyter's packages, less those that write HTML, hide an error or remember earlier write-ups.
const UNWANTED = ["action", "bussproofs", "html", "noerrors", "unicode"];
const packages = input.tex.AllPackages.AllPackages.filter((name) => !UNWANTED.includes(name));
const EM = 16, EX = 8; // pixels
const LEAST_SCALE = 0.6; // on a screen, a wider equation scrolls
const TALLEST = 200; // ex

// Commands by which one formula affects another. A text without them reuses earlier pictures.
const LINKING = /\\(def|let|(re)?new|declare|label|(eq)?ref|usetagform|mathtoolsset)/i;
const MOST_KEPT = 5000;
const kept = new Map();

// Takes [latex, is displayed] pairs. Gives an SVG or null for each, and the glyphs that they use.
function typeset(formulas) {
  const pictures = formulas.some(([latex]) => LINKING.test(latex)) ? drawAll(formulas) : reuse(formulas);
  const used = new Set(pictures.join().match(/MJX-[\w-]+/g));
  const outlines = adaptor.childNodes(svg.fontCache.getCache());
  const glyphs = outlines.filter((path) => used.has(adaptor.getAttribute(path, "id")));
  return [pictures, `<defs>${glyphs.map((path) => adaptor.outerHTML(path)).join("")}</defs>`];
}

function reuse(formulas) {
  if (kept.size > MOST_KEPT) kept.clear();
  const key = (formula) => JSON.stringify(formula);
  const fresh = formulas.filter((formula) => !kept.has(key(formula)));
  if (fresh.length) drawAll(fresh).forEach((picture, index) => kept.set(key(fresh[index]), picture));
  return formulas.map((formula) => kept.get(key(formula)));
}

function drawAll(formulas) {
  // A new reader each time, since it holds the macros and labels.
  const tex = new input.tex_ts.TeX({ packages, formatError(_, error) { throw error; } });
  const page = mathjax.document("", {
    InputJax: tex,
    OutputJax: svg,
    compileError(_, item) { item.root = null; },
  });
  const items = formulas.map(([latex, display]) => new page.options.MathItem(lines(latex), tex, display));
  items.forEach((item) => page.math.push(item));
  page.compile(); // all together, so that \eqref finds a later \label
  return items.map((item) => item.root && draw(item, page));
}

// MathJax 3 ignores \\ outside an environment, which would run two equations into one.
function lines(latex) {
  return latex.replace(/\\begin.*\\end/s, "").includes("\\\\") ? `\\displaylines{${latex}\n}` : latex;
}

function draw(item, page) {
  item.setMetrics(EM, EX, 80 * EX, 1e6, 1);
  const picture = adaptor.firstChild(svg.typeset(item, page));
  const height = parseFloat(adaptor.getAttribute(picture, "height"));
  // An equation with a \tag is as wide as the page. With a size of its own, it can shrink to fit.
  const tagged = adaptor.getStyle(picture, "min-width");
  const width = parseFloat(tagged || adaptor.getAttribute(picture, "width"));
  if (tagged) {
    adaptor.setAttribute(picture, "width", `${width}ex`);
    adaptor.setAttribute(picture, "viewBox", `0 0 ${width * EX} ${height * EX}`);
  }
  if (item.display) adaptor.setStyle(picture, "min-width", `${Math.floor(width * LEAST_SCALE)}ex`);
  return height <= TALLEST ? adaptor.outerHTML(picture) : null;
}
