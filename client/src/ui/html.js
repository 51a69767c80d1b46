// Shows the program's card and its toast as HTML. All text goes in as text, never as markup.

const canvas = document.querySelector("canvas");
const card = document.getElementById("card");
const [heading, body] = card.children;
const toast = document.getElementById("toast");

let described = { texts: [], buttons: [] };
let press;

// For scripts that drive the page: the texts being shown, and the centre of each button.
Object.defineProperties((globalThis.bitstep ??= {}), {
  texts: { enumerable: true, get: () => described.texts },
  buttons: {
    enumerable: true,
    get: () => [...[...body.querySelectorAll("button")].map((it) => [it.textContent, middle(it)]), ...described.buttons],
  },
});

function middle(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

export function showDescription(json) {
  described = JSON.parse(json);
  setText(toast, described.toast);
  const isNew = described.card && (card.hidden || heading.textContent !== described.card.title);
  const hadFocus = card.contains(document.activeElement);
  card.hidden = !described.card;
  setText(heading, described.card?.title ?? "");
  card.className = described.card?.style ?? "";
  ["left", "top", "width", "height"].forEach((side, index) => {
    card.style[side] = described.card?.place ? `${described.card.place[index]}px` : "";
  });
  if (isNew) {
    card.focus({ preventScroll: true });
    card.scrollTop = 0;
  }
  showRows(described.card?.rows ?? []);
  if (hadFocus && (card.hidden || !card.contains(document.activeElement))) {
    (card.hidden ? canvas : card).focus({ preventScroll: true });
  }
}

// Elements are reused between frames, to preserve a selection, the focus and a held button.
function showRows(rows) {
  const spare = [...body.children];
  const elements = rows.map(({ kind }) => {
    const index = spare.findIndex((element) => element.className === kind);
    return index < 0 ? Object.assign(document.createElement("div"), { className: kind }) : spare.splice(index, 1)[0];
  });
  spare.forEach((element) => element.remove());
  elements.forEach((element, index) => {
    if (body.children[index] !== element) body.insertBefore(element, body.children[index] ?? null);
    fill[rows[index].kind](element, rows[index]);
  });
}

const fill = {
  text(element, { text, colour }) {
    setText(element, text);
    element.dir = "auto";
    element.style.color = colour;
  },

  cells(element, { cells }) {
    children(element, cells.map(() => "span")).forEach((span, index) => fill.text(span, cells[index]));
  },

  buttons(element, { buttons }) {
    children(element, buttons.map(() => "button")).forEach((button, index) => {
      const { label, isMain, isQuiet, isNarrow, colour } = buttons[index];
      setText(button, label);
      button.style.color = colour;
      button.classList.toggle("main", isMain);
      button.classList.toggle("quiet", isQuiet);
      button.classList.toggle("narrow", isNarrow);
      button.classList.toggle("lines", label.includes("\n"));
    });
  },

  stepper(element, { label, value, buttons }) {
    const [name, less, output, more] = children(element, ["span", "button", "output", "button"]);
    setText(name, label);
    setText(less, buttons[0].label);
    setText(output, value);
    setText(more, buttons[1].label);
    less.ariaLabel = `${label}: less`;
    more.ariaLabel = `${label}: more`;
  },

  qr(element, { side, modules }) {
    const [picture] = children(element, ["canvas"]);
    if (picture.dataset.modules === modules) return;
    picture.dataset.modules = modules;
    Object.assign(picture, { width: side, height: side, role: "img", ariaLabel: "The link as a QR code" });
    const pen = picture.getContext("2d");
    [...modules].forEach((it, index) => it === "1" && pen.fillRect(index % side, Math.floor(index / side), 1, 1));
  },

  field(element, { field: { id, label, text, limit } }) {
    const [input] = children(element, ["input"]);
    if (input.dataset.id === String(id)) return;
    input.dataset.id = id;
    Object.assign(input, { value: text, maxLength: limit, ariaLabel: label, dir: "auto" });
    Object.assign(input, { autocomplete: "off", autocapitalize: "off", spellcheck: false });
    // A phone's keyboard would cover the buttons above the field.
    const isUnderButtons = body.querySelector("button, input") !== input;
    if (isUnderButtons && !matchMedia("(pointer: fine)").matches) return;
    input.focus();
    input.select();
  },
};

function children(element, tags) {
  if (element.children.length !== tags.length) {
    element.replaceChildren(...tags.map((tag) => document.createElement(tag)));
  }
  return [...element.children];
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const rowOf = (button) => [...body.children].indexOf(button.parentElement);
const buttonsIn = (row) => [...(body.children[row]?.querySelectorAll("button") ?? [])];

export function takePress() {
  const taken = press && JSON.stringify(press);
  press = undefined;
  return taken;
}

export function focused() {
  const button = document.activeElement;
  if (!button?.matches("#card button")) return [];
  const isStepper = button.parentElement.className === "stepper";
  return [rowOf(button), isStepper ? 0 : buttonsIn(rowOf(button)).indexOf(button)];
}

export const focus = (row, column) => buttonsIn(row)[column]?.focus({ focusVisible: true });
export const fieldText = (id) => body.querySelector(`input[data-id="${id}"]`)?.value;

// WebKit opens a file picker or the keyboard, or copies text, only inside the handler of a tap or key.
// So run two frames at once: one takes the press, and the next shows its result.
function actAtOnce() {
  wasm_exports.frame();
  wasm_exports.frame();
}

// A screen reader may click with no press before it.
let downAt;
card.addEventListener("pointerdown", ({ timeStamp }) => (downAt = timeStamp));

card.addEventListener("click", ({ target, detail, timeStamp, clientX, clientY }) => {
  if (!target.matches("button")) return;
  // `detail` is 0 for a key or a screen reader.
  const held = detail ? Math.max(0, Math.round(performance.now() - (downAt ?? timeStamp))) : 0;
  downAt = undefined;
  press = { row: rowOf(target), label: target.textContent, at: detail ? [clientX, clientY] : null, held };
  actAtOnce();
  press = undefined;
});

// The program reads keys from the canvas, so forward those that the browser does not need here.
card.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input") && !["Enter", "Escape"].includes(event.key);
  const isOnButton = event.target.matches("button") && ["Enter", " "].includes(event.key);
  const isBinding = described.card?.awaitsKey && /^(Control|Alt|F\d+)$/.test(event.key);
  const isShortcut = !isBinding && (event.ctrlKey || event.metaKey || event.altKey || /^F\d/.test(event.key));
  const movesFocus = event.key === "Tab" && !described.card?.awaitsKey;
  if (isTyping || isOnButton || isShortcut || event.isComposing || movesFocus) return;
  canvas.onkeydown(event);
  event.preventDefault();
  if (!event.repeat) actAtOnce();
});

// A key or button that was pressed during play may be released over a card.
card.addEventListener("keyup", (event) => canvas.onkeyup(event));
card.addEventListener("mouseup", (event) => canvas.onmouseup(event));
// gl.js would capture every paste for the canvas.
card.addEventListener("paste", (event) => event.stopPropagation());
