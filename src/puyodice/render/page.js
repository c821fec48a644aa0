"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const last = data.steps.length - 1;
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

function element(className, text = "", tag = "div") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function grid(className, columns, cellSize) {
  const box = element(`grid ${className}`);
  box.style.setProperty("--columns", columns);
  box.style.setProperty("--cell", `${cellSize}px`);
  return box;
}

// How far each puyo fell after `step`, by the cell where it landed.
function drops(step) {
  const gone = new Set(step.popping);
  const gaps = new Array(data.width).fill(0);
  const landed = new Map();
  for (let cell = step.cells.length - 1; cell >= 0; cell--) {
    const column = cell % data.width;
    if (gone.has(cell)) gaps[column]++;
    else if (gaps[column]) landed.set(cell + gaps[column] * data.width, gaps[column]);
  }
  return landed;
}

function puyoPainter() {
  const height = data.steps[0].cells.length / data.width;
  const size = clamp(Math.floor(Math.min(680 / data.width, 460 / height)), 20, 40);
  const field = grid("field", data.width, size);
  byId("stage").append(field);

  return (index, previous) => {
    const step = data.steps[index];
    const popping = new Set(step.popping);
    const fallen = index === previous + 1 ? drops(data.steps[previous]) : new Map();
    field.replaceChildren(...Array.from(step.cells, (symbol, cell) => {
      const box = symbol === "." ? element("empty") : element("puyo", symbol);
      box.classList.toggle("hidden", cell < data.hidden * data.width);
      if (symbol === ".") return box;
      box.classList.toggle("garbage", symbol === "#");
      box.classList.toggle("popping", popping.has(cell));
      box.classList.toggle("falling", fallen.has(cell));
      box.style.setProperty("--color", data.colors[symbol]);
      box.style.setProperty("--drop", fallen.get(cell) ?? 0);
      return box;
    }));
  };
}

function dicePainter() {
  const { north, west, height, width } = data.area;
  const binary = atob(data.cells);
  const cells = new Uint8Array(binary.length).map((_, cell) => binary.charCodeAt(cell));
  const offset = ([row, column]) => (row - north) * width + column - west;
  const rows = Math.min(height, data.window);
  const columns = Math.min(width, data.window);
  const map = grid("map", columns + 1, clamp(Math.floor(540 / (Math.max(rows, columns) + 1)), 24, 48));
  const net = element("grid net");
  const faces = data.net.map(([name, [row, column]]) => {
    const face = net.appendChild(element(""));
    face.dataset.face = name;
    face.style.gridArea = `${row + 1} / ${column + 1}`;
    return face;
  });
  byId("stage").append(map, net);

  // The map is kept at one step; `overwritten` undoes the commands that led there.
  const overwritten = [];
  function seek(index) {
    while (overwritten.length < index) {
      const step = data.steps[overwritten.length + 1];
      overwritten.push(cells[offset(step.at)]);
      if (step.rolled) cells[offset(step.at)] = step.cell;
    }
    while (overwritten.length > index) {
      const step = data.steps[overwritten.length];
      cells[offset(step.at)] = overwritten.pop();
    }
  }

  function showPrinted(index) {
    const rolls = data.steps.slice(0, index + 1).filter((step) => step.rolled);
    const tops = rolls.slice(-24).map((step) => step.faces[0]);
    const fresh = data.steps[index].rolled ? element("", tops.pop(), "b") : "";
    const cut = rolls.length > 24 ? "… " : "";
    byId("printed").replaceChildren(`Output: ${rolls.length ? cut : "none"}${tops.join(" ")} `, fresh);
  }

  return (index) => {
    seek(index);
    const step = data.steps[index];
    const from = step.rolled ? offset(data.steps[index - 1].at) : -1;
    const top = clamp(step.at[0] - data.window / 2, north, north + height - rows);
    const left = clamp(step.at[1] - data.window / 2, west, west + width - columns);
    const boxes = [element("index")];
    let largest = 0;
    for (let column = left; column < left + columns; column++) {
      const crowded = column > 999 && column % 2 === 1;
      boxes.push(element("index", crowded ? "" : column));
    }
    for (let row = top; row < top + rows; row++) {
      boxes.push(element("index", row));
      for (let column = left; column < left + columns; column++) {
        const cell = offset([row, column]);
        const box = element("cell", cells[cell]);
        box.classList.toggle("filled", cells[cell] > 0);
        box.classList.toggle("die", cell === offset(step.at));
        box.classList.toggle("from", cell === from);
        largest = Math.max(largest, cells[cell]);
        boxes.push(box);
      }
    }
    map.style.setProperty("--type", largest > 99 ? 0.36 : 0.48);
    map.replaceChildren(...boxes);
    faces.forEach((face, side) => { face.textContent = step.faces[side]; });
    showPrinted(index);
  };
}

const paint = data.kind === "puyo" ? puyoPainter() : dicePainter();
const pace = data.kind === "puyo" ? 900 : 600;
// Chains count from 1; commands do too, but the start comes before them.
const firstNumber = data.kind === "puyo" ? 1 : 0;
let current = 0;
let timer = null;

function show(wanted) {
  const previous = current;
  current = clamp(wanted, 0, last);
  paint(current, previous);
  [byId("heading").textContent, byId("detail").textContent] = data.steps[current].caption;
  byId("count").textContent = `${current + firstNumber} / ${last + firstNumber}`;
  byId("seek").value = current;
  byId("back").setAttribute("aria-disabled", current === 0);
  byId("next").setAttribute("aria-disabled", current === last);
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function playOrPause() {
  if (timer !== null || last === 0) return pause();
  if (current === last) show(0);
  byId("play").textContent = "Pause";
  timer = setInterval(() => {
    show(current + 1);
    if (current === last) pause();
  }, pace);
}

function go(index) {
  pause();
  show(index);
}

const keys = new Map([
  ["ArrowLeft", () => go(current - 1)],
  ["ArrowRight", () => go(current + 1)],
  ["Home", () => go(0)],
  ["End", () => go(last)],
  [" ", playOrPause],
]);

document.addEventListener("keydown", (event) => {
  if (!keys.has(event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
  // Space presses a button that the keyboard has reached.
  if (event.key === " " && event.target.matches("button")) return;
  event.preventDefault();
  keys.get(event.key)();
});
for (const button of document.querySelectorAll("button")) {
  // A click must not take the focus, or Space would repeat it instead of playing.
  button.addEventListener("mousedown", (event) => event.preventDefault());
}
byId("back").addEventListener("click", keys.get("ArrowLeft"));
byId("next").addEventListener("click", keys.get("ArrowRight"));
byId("play").addEventListener("click", playOrPause);
byId("seek").addEventListener("input", (event) => go(event.target.valueAsNumber));
byId("seek").max = last;
show(0);
