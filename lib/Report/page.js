// Draws the report. The plan's text only ever becomes text nodes.
"use strict";

const PAGE_ROWS = 25;
const TOP_ROWS = 10;
const FULL_LEVEL = 4;
const MAX_CURVE_POINTS = 1000;
const MAX_GRAPH_BLOCKS = 5000;
const LEVEL_COLOURS =
  ["#dfe3e8", "#c6dbef", "#8fc1e3", "#a6dba0", "#fdd06e", "#fc9d59", "#ef7a7a"];

const byId = id => document.getElementById(id);
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const count = number => number.toLocaleString("en-US");
const duration = seconds =>
  seconds < 1 ? `${+(1000 * seconds).toPrecision(3)} ms` : `${seconds.toFixed(2)} s`;
const percent = share =>
  share > 0 && share < 1e-4 ? "under 0.01%" : `${+(100 * share).toPrecision(share < 0.01 ? 1 : 3)}%`;
const files = number => `${count(number)} ${number === 1 ? "file" : "files"}`;
const largest = (items, value) => items.toSorted((a, b) => value(b) - value(a)).slice(0, TOP_ROWS);

function add(parent, tag, attributes = {}, text = "") {
  const child = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  child.textContent = text;
  return parent.appendChild(child);
}

function addKey(legend, colour, text) {
  const key = add(legend, "span");
  add(key, "i", {style: `background: ${colour}`});
  key.append(text);
}

function addRow(body, label, ...numbers) {
  const row = add(byId(body), "tr");
  add(row, "td", {title: label}, label);
  for (const number of numbers) add(row, "td", {class: "number"}, number);
  return row;
}

const plan = JSON.parse(byId("plan").textContent);
const levelNames = byId("plan").dataset.levels.split(",");
const modules = plan.modules.filter(module => module.regions);
const regions = modules.flatMap(module => {
  const demangled = new Map(Object.entries(module.functions ?? {}));
  return module.regions.map(region => Object.assign(region, {
    module,
    name: demangled.get(region.function) ?? region.function,
    location: region.location ?? module.source,
    instructions: region.size.instructions,
    "back-end": region["back-end"] ?? 0,
  }));
});

const totalWeight = sum(regions, region => region.weight) || 1;

/** What the next level that makes a region faster would gain and cost. */
function nextStep(region) {
  const {level, costs} = region, times = region["run-times"];
  const next = times.findIndex((time, at) => at > level && time !== null && time < times[level]);
  if (next < 0 || level >= FULL_LEVEL || region.weight === 0) return "";
  const saved = region.share * (1 - times[next] / times[level]);
  const cost = Math.max(costs[next] - costs[level], 0) * region.module.time.pace;
  return `; level ${next} would save ${percent(saved)} of the run for ${duration(cost)}`;
}

for (const region of regions) {
  region.share = region.weight / totalWeight;
  region.why = region.reason + nextStep(region);
}

function drawTimes() {
  const timed = modules.filter(module => module.measured);
  byId("times").hidden = !timed.length;
  const stages = [["front-end", "front end", "#8a94a1"], ["passes", "passes", "#d9730d"],
                  ["back-end", "back end", "#1f5fa8"]];
  const seconds = module => sum(stages, ([key]) => module.measured[key]);
  const total = sum(timed, seconds), shown = largest(timed, seconds);
  const shares = stages.map(([key, name]) =>
    `${percent(sum(timed, module => module.measured[key]) / (total || 1))} in the ${name}`);
  byId("times-summary").textContent =
    `${files(timed.length)} took ${duration(total)}: ${shares.join(", ")}.` +
    (shown.length < timed.length ? " These are the slowest." : "");
  for (const [, name, colour] of stages) addKey(byId("times-legend"), colour, name);
  for (const module of shown) {
    const row = addRow("time-rows", module.source,
                       ...stages.map(([key]) => duration(module.measured[key])),
                       duration(seconds(module)));
    const bar = add(add(row, "td"), "div", {class: "stages"});
    for (const [key, , colour] of stages) {
      const width = 100 * module.measured[key] / (seconds(shown[0]) || 1);
      add(bar, "span", {style: `width: ${width}%; background: ${colour}`});
    }
  }
}

function drawFit() {
  const size = module => module.size.instructions;
  const unknown = module => size(module) * (1 - (module.fit?.known ?? 0));
  const stale = module => module.fit?.stale ?? 0;
  const total = sum(modules, size) || 1;
  if (!modules.some(module => module.fit)) {
    byId("fit").textContent = "There was no profile, so shares of the run are estimates.";
    return;
  }
  // An inline function is in many files, so the files' stale shares may overlap.
  byId("fit").textContent =
    `It has counts for ${percent(1 - sum(modules, unknown) / total)} of the code. ` +
    `${percent(Math.min(sum(modules, stale), 1))} of its counts are for functions ` +
    "that have changed since.";
  const misfit = module => stale(module) + unknown(module) / total;
  for (const module of largest(modules.filter(misfit), misfit))
    addRow("fit-rows", module.source, `${percent(module.fit?.known ?? 0)} known`,
           `${percent(stale(module))} stale`);
}

function drawWeakCode() {
  const weak = regions.filter(region => region.level < FULL_LEVEL && region.share > 0);
  byId("weak").textContent =
    `${percent(sum(weak, region => region.share))} of the run is in code below level ${FULL_LEVEL}.`;
  for (const region of largest(weak, region => region.share))
    addRow("weak-rows", region.name, `level ${region.level}`, percent(region.share));
}

function drawSummary() {
  const options = Object.entries(plan.options).map(option => option.join("="));
  const cost = sum(modules, ({time}) => time.total - time.base);
  const host = sum(modules, ({time}) => time.host);
  byId("summary").textContent =
    `${count(regions.length)} regions in ${files(modules.length)}, with ` +
    `${options.join(", ") || "the default options"}.` +
    (host > 0 ? ` By the cost model, ${Math.max(100 * cost / host, 0).toFixed(0)}% ` +
                `of the host's ${duration(host)} of optimiser time.` : "");
}

/** Running totals over the regions, hottest first, against their share of all blocks. */
function runningTotals(ordered, seconds) {
  const blocks = sum(ordered, region => region.size.blocks) || 1;
  const points = [[0, 0]];
  let x = 0, y = 0;
  for (const region of ordered) {
    x += region.size.blocks / blocks;
    y += seconds(region);
    if (x - points.at(-1)[0] > 1 / MAX_CURVE_POINTS) points.push([x, y]);
  }
  return [...points, [x, y]];
}

function drawCurve() {
  const heat = region => region["run-times"].at(-1) / (region.instructions || 1);
  const ordered = modules.length > 1 ? regions.toSorted((a, b) => heat(b) - heat(a)) : regions;
  const predicted = runningTotals(ordered, r => r.predicted * r.module.time.pace);
  const total = predicted.at(-1)[1];
  const target = Math.max(total + sum(modules, ({time}) => time.left * time.pace), 0);
  const [code, time] = byId("plan").dataset.pivot.split(",").map(Number);
  const lines = [
    ["target, bent at the pivot", "#8a94a1", [[0, 0], [code, time * target], [1, target]], "5 4"],
    ["passes and back end, predicted", "#1f5fa8", predicted, "none"],
    [regions.some(r => r["back-end"]) ? "passes and back end, measured" : "passes alone, measured",
      "#d9730d", runningTotals(ordered, r => r.spent + r["back-end"]), "none"],
  ];

  const svg = byId("curve");
  const top = Math.max(...lines.map(line => line[2].at(-1)[1])) || 1e-3;
  const toX = share => 64 + 476 * share, toY = seconds => 220 - 208 * seconds / top;
  for (const tick of [0, 0.25, 0.5, 0.75, 1]) {
    const y = toY(tick * top);
    add(svg, "path", {d: `M${toX(0)} ${y}H${toX(1)}`, stroke: "#e3e7ec"});
    add(svg, "text", {x: 58, y: y + 4, "text-anchor": "end"}, duration(tick * top));
    add(svg, "text", {x: toX(tick), y: 236, "text-anchor": "middle"}, `${100 * tick}%`);
  }
  add(svg, "text", {x: toX(0.5), y: 254, "text-anchor": "middle"},
      modules.length > 1 ? "blocks compiled, hottest first" : "blocks compiled");
  for (const [name, stroke, points, dashes] of lines) {
    add(svg, "polyline", {
      points: points.map(([x, y]) => `${toX(x)},${toY(y)}`).join(" "),
      stroke, fill: "none", "stroke-width": 2, "stroke-dasharray": dashes,
    });
    addKey(byId("curve-legend"), stroke, name);
  }
}

function drawLevels() {
  for (const [title, field] of
       [["By code", "instructions"], ["By share of the run", "weight"], ["By compile time", "predicted"]]) {
    const amounts = levelNames.map(() => 0);
    for (const region of regions) amounts[region.level] += region[field];
    const total = sum(amounts, amount => amount);
    add(byId("levels"), "div", {}, title);
    const bar = add(byId("levels"), "div", {class: "bar"});
    amounts.forEach((amount, level) => {
      const share = amount / total;
      if (amount > 0)
        add(bar, "span", {
          style: `width: ${100 * share}%; background: ${LEVEL_COLOURS[level]}`,
          title: `level ${level}: ${percent(share)}`,
        }, share >= 0.07 ? `${(100 * share).toFixed(0)}%` : "");
    });
  }
  levelNames.forEach((name, level) =>
    addKey(byId("level-legend"), LEVEL_COLOURS[level], `${level} ${name}`));
}

/** One graph of a function's parts. A part's entry follows the block that calls it. */
function joinParts(parts) {
  const nodes = new Map(parts.map(region =>
    [region.part, (region.graph ?? []).map(block => ({block, region}))]));
  for (const own of nodes.values())
    for (const node of own)
      node.next = [...(node.block.to ?? []).map(index => own[index]),
                   ...(node.block.parts ?? []).flatMap(part => nodes.get(part)?.[0] ?? [])];
  return [...nodes.values()].flat();
}

/** Puts each node in a row below all that lead to it, but for loops' back edges. */
function layOut(nodes) {
  const finished = [];
  for (const root of nodes) {
    const stack = root.row === undefined ? [root] : [];
    while (stack.length) {
      const node = stack.at(-1);
      node.row = 0;
      node.visited ??= 0;
      const next = node.next[node.visited++];
      if (!next) node.finish = finished.push(stack.pop());
      else if (next.row === undefined) stack.push(next);
    }
  }
  const rows = [];
  for (const node of finished.reverse()) {
    (rows[node.row] ??= []).push(node);
    for (const next of node.next)
      if (next.finish < node.finish) next.row = Math.max(next.row, node.row + 1);
  }
  return rows;
}

function drawFunction(chosen) {
  const parts = chosen.module.regions.filter(region => region.function === chosen.function)
                                     .sort((a, b) => a.part - b.part);
  const colour = region => `hsl(${(210 + 137.5 * region.part) % 360} 65% 82%)`;
  const svg = byId("graph"), legend = byId("function-legend");
  svg.replaceChildren();
  legend.replaceChildren();
  byId("function-name").textContent = `Control flow of ${chosen.name}`;
  for (const region of parts)
    addKey(legend, colour(region), `part ${region.part}: level ${region.level}`);

  let nodes = joinParts(parts);
  if (!nodes.length)
    add(legend, "span", {}, "A plan has no graphs; -rbc-report records them.");
  if (nodes.length > MAX_GRAPH_BLOCKS) {
    add(legend, "span", {}, `${count(nodes.length)} blocks are too many to draw.`);
    nodes = [];
  }
  const rows = layOut(nodes), [width, height, across, down] = [92, 22, 104, 44];
  const widest = Math.max(0, ...rows.map(row => row.length));
  svg.setAttribute("width", widest * across + 160);
  svg.setAttribute("height", rows.length * down + 20);
  rows.forEach((row, depth) => row.forEach((node, column) => {
    node.x = 80 + across * (column + (widest - row.length + 1) / 2);
    node.y = 20 + down * depth;
  }));
  for (const from of nodes)
    for (const to of from.next) {
      // An edge that skips rows bows to the left, and a back edge to the right.
      const bow = to.row <= from.row ? 100 : to.row > from.row + 1 ? -100 : 0;
      add(svg, "path", {
        d: `M${from.x} ${from.y + height}C${from.x + bow} ${from.y + height + 14} ` +
           `${to.x + bow} ${to.y - 14} ${to.x} ${to.y}m-3 -5l3 5l3 -5`,
        "stroke-dasharray": from.region === to.region ? "none" : "4 3",
      });
    }
  for (const {x, y, block, region} of nodes) {
    const box = add(svg, "g");
    add(box, "title", {}, `part ${region.part}, level ${region.level}: ${region.why}`);
    add(box, "rect", {x: x - width / 2, y, width, height, rx: 4, fill: colour(region)});
    add(box, "text", {x, y: y + 15, "text-anchor": "middle"},
        block.line ? `line ${block.line} (${block.size})` : `${block.size} instr.`);
  }
  svg.parentNode.scrollTo((svg.getAttribute("width") - svg.parentNode.clientWidth) / 2, 0);
}

// The title, the field, and for a number how to show it.
const COLUMNS = [
  ["Function", "name"],
  ["Part", "part", String],
  ["Source", "location"],
  ["Level", "level", String],
  ["Instructions", "instructions", count],
  ["Share of the run", "share", percent],
  ["Predicted", "predicted", duration],
  ["Passes took", "spent", duration],
  ["Back end took", "back-end", seconds => seconds ? duration(seconds) : ""],
  ["Reason", "why"],
];
const table = {matches: regions, start: 0, field: null, descending: false};

function drawRows() {
  const {matches, start} = table, shown = matches.slice(start, start + PAGE_ROWS);
  byId("rows").replaceChildren();
  for (const region of shown) {
    const row = add(byId("rows"), "tr");
    for (const [, field, format] of COLUMNS) {
      const value = region[field];
      const cell = format ? add(row, "td", {class: "number"}, format(value))
                          : add(row, "td", {title: value}, field === "name" ? "" : value);
      if (field === "level") cell.style.background = LEVEL_COLOURS[value];
      if (field === "name")
        add(cell, "button", {}, value || "(no name)").onclick = () => {
          drawFunction(region);
          byId("function").scrollIntoView();
        };
    }
  }
  byId("position").textContent = shown.length
    ? `${count(start + 1)} to ${count(start + shown.length)} of ${count(matches.length)}`
    : "No regions";
  byId("previous").disabled = start === 0;
  byId("next").disabled = start + PAGE_ROWS >= matches.length;
}

function selectRows() {
  const wanted = byId("filter").value.toLowerCase(), {field, descending} = table;
  table.matches = regions
    .filter(r => `${r.name}\n${r.location}\n${r.why}`.toLowerCase().includes(wanted))
    .sort((a, b) => ((a[field] > b[field]) - (a[field] < b[field])) * (descending ? -1 : 1));
  table.start = 0;
  drawRows();
}

function drawTable() {
  for (const [title, field, format] of COLUMNS) {
    const header = add(byId("columns"), "th", format ? {class: "number"} : {});
    add(header, "button", {id: `sort-${field}`}, title).onclick = () => {
      table.descending = table.field === field ? !table.descending : Boolean(format);
      table.field = field;
      document.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
      header.setAttribute("aria-sort", table.descending ? "descending" : "ascending");
      selectRows();
    };
  }
  byId("filter").oninput = selectRows;
  for (const [id, step] of [["previous", -PAGE_ROWS], ["next", PAGE_ROWS]])
    byId(id).onclick = () => {
      table.start += step;
      drawRows();
    };
  byId("sort-predicted").click();
}

drawSummary();
drawTimes();
drawFit();
drawWeakCode();
drawCurve();
drawLevels();
drawTable();
byId("function").hidden = !regions.length;
if (regions.length) drawFunction(table.matches[0]);
