"use strict";

const [rival, feature, chart, pointed] = ["rival", "feature", "leads", "pointed"].map((id) => document.getElementById(id));
const data = JSON.parse(document.getElementById("data").textContent);
const shapes = { 1: "l6 10h-12z", 0: "m-4 2h8v8h-8z", "-1": "m-6 2h12l-6 10z" };

function add(kind, attributes, text = "") {
  const element = chart.appendChild(document.createElementNS(chart.namespaceURI, kind));
  for (const pair of Object.entries(attributes)) element.setAttribute(...pair);
  element.textContent = text;
  return element;
}

// From values to pixels, with round ticks. Values that span over tenfold get a logarithmic axis.
function axis(values, from, to) {
  const logarithmic = Math.min(...values) > 0 && Math.max(...values) > 12 * Math.min(...values);
  const warp = logarithmic ? Math.log10 : (value) => value;
  const [low, high] = [Math.min, Math.max].map((end) => warp(end(...values)));
  const span = high - low || 1;
  const unit = 10 ** Math.floor(Math.log10(span / 5));
  const step = logarithmic ? Math.ceil(span / 5) : unit * [1, 2, 5, 10].find((times) => span / (unit * times) <= 6);
  const ticks = [];
  for (let at = Math.floor(low / step); at <= high / step; at++) {
    ticks.push(...(logarithmic ? (span < 2 ? [1, 2, 5] : [1]).map((times) => times * 10 ** (at * step)) : [at * step]));
  }
  return {
    ticks: ticks.map((tick) => +tick.toPrecision(6)).filter((tick) => warp(tick) >= low && warp(tick) <= high),
    place: (value) => from + ((warp(value) - low) / span) * (to - from),
  };
}

function describe(row) {
  const { dataset, rows, attributes, classes } = data.problems[row];
  const scores = data.learners.map((learner, column) => `${learner} ${data.scores[row][column].toFixed(3)}`);
  pointed.textContent = `${dataset}: ${rows} rows, ${attributes} attributes, ${classes} classes. ${scores.join(", ")}.`;
}

function draw() {
  const [key, title] = data.features[feature.value];
  const { width, height } = chart.getBoundingClientRect();
  const points = data.problems.map((problem, row) => [problem[key], data.leads[row][rival.value], row]).filter(([x]) => x !== null);
  const x = axis(points.map(([value]) => value), 62, width - 20);
  const y = axis([0, ...points.map(([, lead]) => lead)], height - 52, 34);
  chart.replaceChildren();
  add("text", { x: 0, y: 16 }, `Lead of ${data.name} in ${data.metric}`);
  add("text", { x: width / 2, y: height - 6, "text-anchor": "middle" }, title);
  for (const tick of x.ticks) add("text", { x: x.place(tick), y: height - 26, "text-anchor": "middle" }, tick);
  for (const tick of y.ticks) {
    add("line", { x1: 50, x2: width, y1: y.place(tick), y2: y.place(tick), stroke: tick ? "#eee" : "#888" });
    add("text", { x: 45, y: y.place(tick) + 4, "text-anchor": "end" }, tick);
  }
  for (const [value, lead, row] of points) {
    const d = `M${x.place(value)} ${y.place(lead) - 6}${shapes[Math.sign(lead)]}`;
    const mark = add("path", { d, fill: data.colours[1 - Math.sign(lead)], tabindex: 0 });
    for (const event of ["pointerenter", "focus"]) mark.addEventListener(event, () => describe(row));
  }
}

rival.append(...data.rivals.map((name, at) => new Option(name, at)));
feature.append(...data.features.map(([, title], at) => new Option(title, at)));
for (const event of ["change", "resize", "pageshow"]) addEventListener(event, draw);
draw();
