// F1 against hours or sessions, with intervals.

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [540, 240, 60, 30, 20, 40];
const ROOM = 34; // Between two points' labels.

/** @param {{x: number, f1: number, low?: number, high?: number, tick: string, title: string, isInUse: boolean}[]} points */
export function chart(points, caption) {
  const bounds = points.flatMap(({ f1, low, high }) => [low ?? f1, high ?? f1]);
  const low = Math.max(0, 4 * Math.floor(Math.min(...bounds) / 4 - 0.25));
  const high = Math.min(100, Math.max(low + 4, 4 * Math.ceil(Math.max(...bounds) / 4 + 0.25)));
  const most = Math.max(...points.map((point) => point.x)) || 1;
  const x = (point) => LEFT + (point.x * (WIDTH - LEFT - RIGHT)) / most;
  const y = (f1) => HEIGHT - BOTTOM - ((f1 - low) * (HEIGHT - TOP - BOTTOM)) / (high - low);
  const grid = [0, 1, 2, 3, 4]
    .map((n) => low + (n * (high - low)) / 4)
    .flatMap((f1) => [
      svg("line", { x1: 36, x2: WIDTH, y1: y(f1), y2: y(f1) }),
      svg("text", { x: 16, y: y(f1) + 4 }, f1),
    ]);
  const ordered = [...points].sort((a, b) => a.x - b.x);
  const line = svg("polyline", { points: ordered.map((p) => `${x(p)},${y(p.f1)}`).join(" ") });
  const intervals = points
    .filter((point) => point.high)
    .map((p) =>
      svg("line", { class: "interval", x1: x(p), x2: x(p), y1: y(p.low), y2: y(p.high) }),
    );
  const circles = points.map((p) =>
    svg(
      "circle",
      { cx: x(p), cy: y(p.f1), r: 5, class: p.isInUse ? "in-use" : "" },
      svg("title", {}, p.title),
    ),
  );
  const labelled = [];
  for (const point of [...points].reverse())
    if (labelled.every((other) => Math.abs(x(other) - x(point)) > ROOM)) labelled.push(point);
  const labels = labelled.flatMap((point) => [
    svg("text", { x: x(point), y: y(point.f1) - 10 }, point.f1.toFixed(1)),
    svg("text", { x: x(point), y: HEIGHT - BOTTOM + 18 }, point.tick),
  ]);
  const frame = {
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    class: "chart",
    role: "img",
    "aria-label": caption,
  };
  const under = svg("text", { x: WIDTH / 2, y: HEIGHT - 4 }, caption);
  return svg("svg", frame, ...grid, ...intervals, line, ...circles, ...labels, under);
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
