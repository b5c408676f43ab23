// Each side's health over the fight, with marks to jump to.

const CHART_WIDTH = 1000;
const CHART_HEIGHT = 100;
const MARK_PIXELS = 24;
const MARK_CLASSES = { fall: "fall", broken: "broken", critical: "crit" };
const MOST_MARKS_NAMED = 12;

function shareOf(replay, place) {
  const length = Math.max(1, replay.last - replay.opening);
  return Math.max(0, place - replay.opening) / length;
}

function chartedSides(replay) {
  return [...replay.sides.keys()].filter((side) => !replay.sides[side].marker);
}

// Sides may be measured in different units, so each is scaled to its own best.
function outlineOf(replay, side) {
  const steps = replay.steps.slice(replay.opening);
  const values = steps.map((step) => step.strengths[side] ?? 0);
  const best = values.reduce((most, value) => Math.max(most, value), 1);
  const heightOf = (value) => Math.round(CHART_HEIGHT * (0.98 - (0.92 * value) / best));
  let height = heightOf(values[0]);
  let outline = `M0 ${height}`;
  values.forEach((value, at) => {
    if (heightOf(value) === height) return;
    height = heightOf(value);
    const across = CHART_WIDTH * shareOf(replay, replay.opening + at);
    outline += `H${across.toFixed(1)}V${height}`;
  });
  return `${outline}H${CHART_WIDTH}`;
}

function path(classes, outline) {
  const made = document.createElementNS(byId("chart").namespaceURI, "path");
  made.setAttribute("class", classes);
  made.setAttribute("d", outline);
  return made;
}

function roundLines(replay) {
  const places = [...replay.steps.keys()].filter((at) => replay.stopsAt("round", at));
  if (places.length > CHART_WIDTH / MARK_PIXELS) return "";
  const lineAt = (at) => `M${CHART_WIDTH * shareOf(replay, at)} 0V${CHART_HEIGHT}`;
  return places.map(lineAt).join("");
}

// The marked places, in runs that lie too close together for a button each.
function markedRuns(replay) {
  const width = byId("marks").clientWidth;
  const across = (at) => width * shareOf(replay, at);
  const runs = [];
  for (const at of replay.steps.keys()) {
    if (!replay.steps[at].marks) continue;
    const run = runs.at(-1);
    if (run && across(at) - across(run[0]) < MARK_PIXELS) run.push(at);
    else runs.push([at]);
  }
  return runs;
}

// One shape for each kind of mark in the run, and how many marks there are.
function markButton(replay, places) {
  const steps = places.map((at) => replay.steps[at]);
  const words = steps.flatMap((step) =>
    step.marks.map(([, text]) => `${roundWords(step)}: ${text}`),
  );
  const shapes = Object.keys(MARK_CLASSES)
    .filter((kind) => places.some((at) => replay.stopsAt(kind, at)))
    .map((kind) => element("i", MARK_CLASSES[kind]));
  const count = words.length > 1 ? element("small", "", words.length) : "";
  const button = element("button", "", element("span", "", ...shapes), count);
  const unnamed = words.splice(MOST_MARKS_NAMED).length;
  button.title = [...words, ...(unnamed ? [`and ${unnamed} more`] : [])].join("\n");
  button.setAttribute("aria-label", button.title);
  button.tabIndex = -1; // The keyboard has the buttons for the next of each kind.
  button.dataset.places = places.join(" ");
  button.style.left = `${100 * shareOf(replay, places[0])}%`;
  return button;
}

function drawMarks(replay) {
  const buttons = markedRuns(replay).map((places) => markButton(replay, places));
  byId("marks").replaceChildren(...buttons);
}

function drawTimeline(replay) {
  const paths = chartedSides(replay).flatMap((side) => {
    const outline = outlineOf(replay, side);
    const ink = replay.inkOf(side);
    const area = replay.sides[side].party ? `${outline}V${CHART_HEIGHT}H0z` : "";
    return [path(`area ${ink}`, area), path(ink, outline)];
  });
  byId("chart").replaceChildren(path("rounds", roundLines(replay)), ...paths);
  byId("place").min = replay.opening;
  byId("place").max = replay.last;
  drawMarks(replay);
}

function drawPlace(replay, place) {
  const step = replay.steps[place];
  const strengths = chartedSides(replay).map((number) => {
    const side = replay.sides[number];
    const name = element("bdi", `side ${replay.inkOf(number)}`, side.name);
    const amount = element("strong", "", step.strengths[number] ?? 0);
    return element("span", "", name, " ", amount, ` ${side.unit} `);
  });
  byId("strengths").replaceChildren(...strengths);
  byId("to-come").style.left = `${100 * shareOf(replay, place)}%`;
  const where = `${roundWords(step)}, entry ${place + 1} of ${replay.last + 1}`;
  byId("place").value = place;
  byId("place").setAttribute("aria-valuetext", where);
}
