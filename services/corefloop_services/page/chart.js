// Dev F1 by session. The line breaks where the dev set changed, as the scores then do not compare.

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [540, 240, 60, 30, 20, 40];

export function chart(sessions, versionInUse) {
  const scores = sessions.map((session) => session.dev_f1);
  const low = Math.max(0, 4 * Math.floor(Math.min(100, ...scores) / 4 - 0.25));
  const high = Math.max(low + 4, 4 * Math.ceil(Math.max(0, ...scores) / 4 + 0.25));
  const x = (n) => LEFT + (n * (WIDTH - LEFT - RIGHT)) / Math.max(1, sessions.length - 1);
  const y = (f1) => HEIGHT - BOTTOM - ((f1 - low) * (HEIGHT - TOP - BOTTOM)) / (high - low);
  const grid = [0, 1, 2, 3, 4]
    .map((n) => low + (n * (high - low)) / 4)
    .flatMap((f1) => [
      svg("line", { x1: 36, x2: WIDTH, y1: y(f1), y2: y(f1) }),
      svg("text", { x: 16, y: y(f1) + 4 }, f1),
    ]);
  const lines = sessions
    .slice(1)
    .flatMap((session, n) =>
      session.measured_on === sessions[n].measured_on
        ? [svg("polyline", { points: `${x(n)},${y(scores[n])} ${x(n + 1)},${y(scores[n + 1])}` })]
        : [],
    );
  const every = Math.ceil(sessions.length / 12);
  const points = sessions.flatMap(({ name, dev_f1, model_version, measured_on }, n) => [
    svg(
      "circle",
      { cx: x(n), cy: y(dev_f1), r: 5, class: model_version === versionInUse ? "in-use" : "" },
      svg("title", {}, `${name}, version ${model_version}: ${dev_f1.toFixed(1)} on ${measured_on}`),
    ),
    ...(n % every
      ? []
      : [
          svg("text", { x: x(n), y: y(dev_f1) - 10 }, dev_f1.toFixed(1)),
          svg("text", { x: x(n), y: HEIGHT - BOTTOM + 18 }, name.replace("session ", "")),
        ]),
  ]);
  const caption = svg(
    "text",
    { x: WIDTH / 2, y: HEIGHT - 4 },
    "Session. The filled point is the model in use.",
  );
  const frame = {
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    class: "chart",
    role: "img",
    "aria-label": "Dev F1 by session",
  };
  return svg("svg", frame, ...grid, ...lines, ...points, caption);
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
