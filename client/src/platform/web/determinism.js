// The page /determinism. Everything goes in as text, never as markup.

const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

export function showReport(json, against) {
  const report = JSON.parse(json);
  (globalThis.bitstep ??= {}).report = report;
  const verdict = (ok, good, bad) => make("b", { className: ok ? "good" : "bad" }, ok ? good : bad);
  const row = ({ checksum, name, ok, problem }) =>
    make("tr", {}, ...[checksum, name, verdict(ok, "ok", problem)].map((it) => make("td", {}, it)));
  const href = URL.createObjectURL(new Blob([json, "\n"], { type: "application/json" }));
  const compared = make("p");
  const onchange = async ({ target }) => (compared.textContent = against(await target.files[0].text()));

  document.querySelector("main").replaceChildren(
    make("h1", {}, "Determinism"),
    make("p", {}, verdict(report.ok, "This browser computes the same bits as the reference.", "This browser differs.")),
    make("p", {}, `Platform ${report.platform}, digest `, make("code", {}, report.digest)),
    make("p", {}, make("a", { href, download: "report.json" }, "Download this report"), " for ",
      make("code", {}, "determinism --against report.json")),
    make("label", {}, "Or compare it with another machine's here: ", make("input", { type: "file", onchange })),
    compared,
    make("table", {}, ...report.cases.map(row)),
  );
}
