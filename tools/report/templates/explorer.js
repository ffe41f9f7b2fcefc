// Users' names reach the page only as text nodes.
"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const pageRows = 20;
const shapes = ["crossRot", "cross", "star", "rect", "rectRounded", "circle", "circle", "rectRot", "triangle", "triangle"];
const state = { shown: [], page: 0, sortBy: 3, descending: false, picked: null };

function add(parent, tag, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

function rounded(value) {
  if (typeof value !== "number") return value ?? "–";
  return value.toLocaleString("en", Math.abs(value) >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 4 });
}

function measureColumn(name) {
  const measure = data.measures.find((known) => known.name === name);
  return { heading: measure?.heading ?? "", numeric: true, of: (point) => point.values[measure?.index] ?? null };
}

function columns() {
  return [
    { heading: "Design", of: (point) => point.name },
    { heading: "Input", of: (point) => point.axes.input ?? null },
    { heading: "Seed", of: (point) => point.axes.seed ?? null },
    measureColumn(byId("up").value),
    measureColumn(byId("across").value),
    { heading: "Status", of: (point) => point.status },
  ];
}

// A menu of the values that the points have, if they have several.
function menuFilter(name, of) {
  const values = [...new Set(data.points.map(of))].filter((value) => value);
  if (values.length < 2) return () => true;
  const menu = add(add(byId("filters"), "label", name), "select");
  menu.name = name;
  for (const value of ["all", ...values]) add(menu, "option", value);
  return (point) => menu.selectedIndex === 0 || of(point) === values[menu.selectedIndex - 1];
}

const menus = [
  menuFilter("scheme", (point) => point.scheme),
  ...data.axes.map((axis) => menuFilter(axis, (point) => (Object.hasOwn(point.axes, axis) ? point.axes[axis] : ""))),
  menuFilter("status", (point) => point.status),
];

function atMost(id) {
  const limit = byId("most-" + id).valueAsNumber;
  const { of } = measureColumn(byId(id).value);
  return (point) => Number.isNaN(limit) || (of(point) !== null && of(point) <= limit);
}

function pick(point) {
  state.picked = point;
  byId("command").textContent = point.command || point.reason || "It has yet to run.";
  showTable();
}

function showTable() {
  const table = byId("points");
  const all = columns();
  table.tHead.replaceChildren();
  table.tBodies[0].replaceChildren();
  const headings = add(table.tHead, "tr");
  all.forEach((column, index) => {
    const cell = add(headings, "th");
    const arrow = index !== state.sortBy ? "" : state.descending ? " ▼" : " ▲";
    cell.className = column.numeric ? "number" : "";
    add(cell, "button", column.heading + arrow).onclick = () => {
      state.descending = index === state.sortBy && !state.descending;
      state.sortBy = index;
      sort();
    };
  });
  const first = state.page * pageRows;
  const rows = state.shown.slice(first, first + pageRows);
  for (const point of rows) {
    const row = add(table.tBodies[0], "tr");
    row.className = point === state.picked ? "picked" : "";
    row.title = point.reason;
    row.tabIndex = 0;
    row.onclick = () => pick(point);
    row.onkeydown = (event) => event.key === "Enter" && pick(point);
    for (const column of all) add(row, "td", rounded(column.of(point))).className = column.numeric ? "number" : "";
  }
  const range = rows.length ? `; rows ${first + 1} to ${first + rows.length}` : "";
  byId("count").textContent = `${state.shown.length} of ${data.points.length} points${range}.`;
  byId("previous").disabled = state.page === 0;
  byId("next").disabled = first + pageRows >= state.shown.length;
}

// What has no value goes last either way.
function sort() {
  const { of, numeric } = columns()[state.sortBy];
  const compare = numeric ? (left, right) => left - right : new Intl.Collator("en", { numeric: true }).compare;
  state.shown.sort((one, other) => {
    const [left, right] = [of(one), of(other)];
    if (left === null || right === null) return (left === null) - (right === null);
    return state.descending ? compare(right, left) : compare(left, right);
  });
  state.page = 0;
  showTable();
}

const chart = byId("chart") && new Chart(byId("chart"), {
  type: "scatter",
  options: {
    animation: false,
    maintainAspectRatio: false,
    parsing: false,
    locale: "en",
    onClick: (event, [hit]) => hit && pick(chart.data.datasets[hit.datasetIndex].data[hit.index].point),
    interaction: { mode: "nearest" },
    plugins: {
      legend: { position: "right", labels: { usePointStyle: true } },
      tooltip: {
        filter: (item, index) => index < 8,
        callbacks: { label: ({ raw }) => `${raw.point.name} ${raw.point.axes.input ?? ""}: ${rounded(raw.x)}, ${rounded(raw.y)}` },
      },
    },
  },
});

function showChart() {
  const [x, y] = ["across", "up"].map((id) => measureColumn(byId(id).value));
  const placed = state.shown
    .map((point) => ({ x: x.of(point), y: y.of(point), point }))
    .filter((mark) => mark.x !== null && mark.y !== null)
    .sort((left, right) => left.x - right.x);
  const colours = new Map(Object.entries(data.colours));
  for (const { point } of placed) {
    colours.set(point.scheme, colours.get(point.scheme) ?? data.other_colour);
  }
  chart.data.datasets = [...colours]
    .map(([scheme, colour], index) => ({
      label: scheme,
      data: placed.filter((mark) => mark.point.scheme === scheme),
      backgroundColor: colour + "b0",
      borderColor: colour,
      pointStyle: shapes[index % shapes.length],
      rotation: scheme === "meas-v1" ? 180 : 0,
      radius: placed.length > 2000 ? 2 : 4.5,
    }))
    .filter((set) => set.data.length);
  const type = byId("logarithmic").checked ? "logarithmic" : "linear";
  const scale = (column) => ({ type, title: { display: true, text: column.heading } });
  chart.options.scales = { x: scale(x), y: scale(y) };
  chart.update();
}

function update() {
  const phrases = byId("search").value.toLowerCase().split(",");
  const found = (point) => {
    const text = [point.name, point.scheme, ...Object.values(point.axes)].join(" ").toLowerCase();
    return phrases.every((phrase) => text.includes(phrase.trim()));
  };
  const tests = [...menus, atMost("across"), atMost("up"), found];
  state.shown = data.points.filter((point) => tests.every((test) => test(point)));
  sort();
  if (chart) showChart();
}

for (const [id, usual] of [["across", "storage_percent"], ["up", data.speed]]) {
  for (const measure of data.measures) byId(id).add(new Option(measure.heading, measure.name, false, measure.name === usual));
}
for (const [id, step] of [["previous", -1], ["next", 1]]) {
  byId(id).onclick = () => {
    state.page += step;
    showTable();
  };
}
byId("explorer").addEventListener("input", update);
update();
