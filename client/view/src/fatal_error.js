export function showFatalError(message) {
  console.error(message);
  document.querySelector("main").hidden = false;
  document.getElementById("status").textContent =
    `The game has stopped. Reload the page to go on. (${message})`;
}
