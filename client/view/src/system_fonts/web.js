// The program's own font for the page's HTML, and the browser's fonts for the program's canvas.

export const addFont = (bytes) => void document.fonts.add(new FontFace("Game", bytes.slice(), { weight: 600 }));

const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
const font = (size) => `600 ${size}px Game, system-ui, sans-serif`;

export function measure(text, size) {
  pen.font = font(size);
  return pen.measureText(text).width;
}

export function draw(text, size, colour, width, height, baseline) {
  Object.assign(pen.canvas, { width, height });
  Object.assign(pen, { font: font(size), fillStyle: `rgb(${colour.join(" ")})` });
  pen.fillText(text, 0, baseline);
  return new Uint8Array(pen.getImageData(0, 0, width, height).data.buffer);
}
