"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const [rival, feature] = ["rival", "feature"].map((id) => document.getElementById(id));

// Plotly reads some HTML in its labels.
const plain = (text) => text.replace(/[&<>%$]/g, (letter) => `&#${letter.charCodeAt(0)};`);

function describe(row) {
  const { dataset, rows, attributes, classes } = data.problems[row];
  const scores = data.learners.map((learner, column) => {
    const line = `${plain(learner)}: ${data.scores[row][column].toFixed(3)}`;
    return [data.name, data.rivals[rival.value]].includes(learner) ? `<b>${line}</b>` : line;
  });
  const size = `${rows} rows, ${attributes} attributes, ${classes} classes`;
  return [`<b>${plain(dataset)}</b>`, size, ...scores].join("<br>");
}

function draw() {
  const leads = data.leads.map((row) => row[rival.value]);
  const widest = Math.max(...leads.map(Math.abs)) || 1;
  const outcomes = [
    [1, `${plain(data.name)} leads`, "triangle-up", data.colours[0]],
    [0, "A tie", "circle-open", "#555"],
    [-1, `${plain(data.rivals[rival.value])} leads`, "triangle-down", data.colours[1]],
  ];
  const traces = (x, y, size) =>
    outcomes.map(([sign, name, symbol, color]) => {
      const rows = [...leads.keys()].filter((row) => Math.sign(leads[row]) === sign);
      const marker = { symbol, color, size: rows.map(size), opacity: 0.9 };
      const hover = { hovertext: rows.map(describe), hoverinfo: "text" };
      return { x: rows.map(x), y: rows.map(y), mode: "markers", name: `${name} (${rows.length})`, marker, ...hover };
    });
  const show = (id, traces, xaxis, yaxis) => {
    const layout = { xaxis, yaxis, height: 460, margin: { t: 30, r: 10 }, hovermode: "closest" };
    const look = { legend: { orientation: "h", y: -0.2 }, hoverlabel: { bgcolor: "white", align: "left" } };
    const modeBarButtons = [["toImage", "zoom2d", "pan2d", "resetScale2d"]];
    Plotly.react(id, traces, { ...layout, ...look }, { responsive: true, displaylogo: false, modeBarButtons });
  };
  const of = (key) => (row) => data.problems[row][key];

  const { pc1: x, pc2: y } = data.backdrop;
  const backdrop = { x, y, mode: "markers", name: "Generated", hoverinfo: "skip", marker: { size: 4, color: "#ddd" } };
  const placed = traces(of("pc1"), of("pc2"), (row) => 9 + (14 * Math.abs(leads[row])) / widest);
  show("map", [backdrop, ...placed], ...data.axes.map((text) => ({ title: { text }, zeroline: false })));

  const [key, title] = data.features[feature.value];
  const values = data.problems.map((problem) => problem[key]).filter((value) => value !== null);
  const span = Math.min(...values) > 0 ? Math.max(...values) / Math.min(...values) : 1;
  const logarithmic = { type: "log", minorloglabels: "complete", dtick: span > 1000 ? 1 : "D2" };
  show(
    "leads",
    traces(of(key), (row) => leads[row], () => 10),
    { title: { text: title }, zeroline: false, ...(span > 12 ? logarithmic : { type: "linear" }) },
    { title: { text: `Lead in ${plain(data.metric)}` } },
  );
}

rival.append(...data.rivals.map((name, at) => new Option(name, at)));
feature.append(...data.features.map(([, title], at) => new Option(title, at)));
for (const select of [rival, feature]) select.addEventListener("change", draw);
addEventListener("pageshow", draw);
draw();
