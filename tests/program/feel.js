// Wraps the page's frames, to time them, and to see when each move of the mouse is shown and sent.
{
  const feel = (globalThis.feel = { work: [], framesToShow: [], millisToShow: [], millisToSend: [] });
  const [exports, canvas] = [wasm_exports, document.getElementById("glcanvas")];
  let move;
  let frameBegan;
  const isMalletAt = ({ x, y }) => {
    const [pixel, scale] = [new Uint8Array(4), canvas.width / innerWidth];
    gl.readPixels(x * scale, canvas.height - y * scale, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    return Math.abs(pixel[2] - pixel[0]) > 45;
  };
  addEventListener("mousemove", ({ x, y, timeStamp }) => (move = { x, y, timeStamp, frames: 0 }), true);
  wasm_exports = {
    ...exports,
    frame() {
      frameBegan = performance.now();
      exports.frame();
      const ended = performance.now();
      feel.work.push(ended - frameBegan);
      if (!move) return;
      move.frames += 1;
      if (!isMalletAt(move)) return;
      feel.framesToShow.push(move.frames);
      feel.millisToShow.push(ended - move.timeStamp);
      move = undefined;
    },
  };
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    if (frameBegan && typeof message !== "string") feel.millisToSend.push(performance.now() - frameBegan);
    frameBegan = undefined;
    return send.call(this, message);
  };
  feel.take = (name) => {
    const sorted = feel[name].splice(0).sort((a, b) => a - b);
    return sorted.length ? `median ${sorted[sorted.length >> 1].toFixed(1)}, of ${sorted.length}` : "none";
  };
}
