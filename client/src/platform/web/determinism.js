// The page /determinism. Everything goes in as text, never as markup.

// The largest report file, in bytes. A real report is under 1% of this.
const LIMIT = 16 << 20;

const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

const verdict = (isGood, text) => make("b", { className: isGood ? "good" : "bad" }, text);

export function showReport(json, against) {
  const report = JSON.parse(json);
  (globalThis.bitstep ??= {}).report = report;
  const headline = make("p", { role: "status" });
  const table = make("table");
  const own = report.ok ? "This browser computes the same bits as the reference." : "This browser differs from the reference.";

  // `compared` has a line, whether it says "the same", and the names of the cases that differ.
  function show(compared) {
    const isAtOdds = compared && !compared.isSame;
    const ownVerdict = isAtOdds && report.ok ? own : verdict(report.ok, own);
    headline.replaceChildren(...(compared ? [verdict(compared.isSame, compared.line), make("br")] : []), ownVerdict);
    const row = ({ checksum, name, ok, problem }) => {
      const differs = compared?.cases?.includes(name);
      const cells = [checksum, name, verdict(ok && !differs, problem ?? (differs ? "differs" : "ok"))];
      return make("tr", {}, ...cells.map((cell) => make("td", {}, cell)));
    };
    table.replaceChildren(...report.cases.map(row));
  }

  let latest;
  async function compare(file) {
    latest = file;
    show();
    if (!file) return;
    let compared;
    try {
      if (file.size > LIMIT) throw new Error("it is too large for a report");
      compared = JSON.parse(against(await file.text()));
    } catch (error) {
      compared = { isSame: false, line: `It cannot be read: ${error.message}` };
    }
    if (file === latest) show({ ...compared, line: `${file.name}: ${compared.line}` });
  }

  const chooser = make("input", { type: "file" });
  chooser.onchange = async () => {
    await compare(chooser.files[0]);
    // Otherwise choosing a file of the same name again would fire no change event.
    chooser.value = "";
  };
  const onDrop = (event) => {
    event.preventDefault();
    event.stopPropagation();
    compare(event.dataTransfer.files[0]);
  };
  addEventListener("drop", onDrop, { capture: true });
  addEventListener("dragover", (event) => event.preventDefault());

  const href = URL.createObjectURL(new Blob([json, "\n"], { type: "application/json" }));
  show();
  document.querySelector("main").replaceChildren(
    make("a", { href: globalThis.site ? location.pathname : document.documentElement.dataset.root }, "Back to the game"),
    make("h1", {}, "Determinism"),
    headline,
    make("p", {}, `Platform ${report.platform}, digest `, make("code", {}, report.digest)),
    make("p", {}, make("a", { href, download: "report.json" }, "Save this report"), " for another machine, or for ",
      make("code", {}, "determinism --against report.json")),
    make("p", {}, make("label", {}, "Compare another machine's report: ", chooser)),
    table,
  );
}
