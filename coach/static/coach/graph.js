// Each seat's chance of winning across the game. Lines differ in dashes as well as in colour.
import { percent } from "./figures.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [36, 12, 12, 22];

export function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat());
  return node;
}

export class Graph {
  #state = null;

  /** `points` has each seat's chance at each step, `rounds` the steps that deal, and `marks` {index, seat}. */
  constructor(element, { points, rounds, marks, onSeek }) {
    Object.assign(this, { element, points, rounds, marks });
    const seek = (event) => {
      const share = (event.clientX - element.getBoundingClientRect().left - LEFT) / (element.clientWidth - LEFT - RIGHT);
      onSeek(Math.round(share * (points.length - 1)));
    };
    element.addEventListener("click", seek);
    element.addEventListener("pointermove", (event) => event.buttons === 1 && event.pointerType === "mouse" && seek(event));
    // Drawn to the pixel, so that its lettering is the same size on any screen.
    new ResizeObserver(() => this.#state && this.draw(...this.#state)).observe(element);
  }

  draw(index, focus, label) {
    this.#state = [index, focus, label];
    const { clientWidth: width, clientHeight: height } = this.element;
    const x = (step) => LEFT + (step / (this.points.length - 1)) * (width - LEFT - RIGHT);
    const y = (chance) => TOP + (1 - chance) * (height - TOP - BOTTOM);
    const path = (seat) => this.points.map((chances, step) => `${x(step).toFixed(1)},${y(chances[seat]).toFixed(1)}`).join(" ");
    const others = [...this.points[0].keys()].filter((seat) => seat !== focus);

    const levels = [0, 0.25, 0.5, 0.75, 1].flatMap((chance) => [
      svg("line", { class: "level", x1: LEFT, x2: width - RIGHT, y1: y(chance), y2: y(chance) }),
      svg("text", { x: LEFT - 4, y: y(chance) + 4, "text-anchor": "end" }, percent(chance)),
    ]);
    const rounds = this.rounds.flatMap((step, round) => [
      svg("line", { class: "level", x1: x(step), x2: x(step), y1: TOP, y2: height - BOTTOM + 14 }),
      svg("text", { x: x(step) + 3, y: height - BOTTOM + 14 }, round + 1),
    ]);
    const marks = this.marks.map(({ index: step, seat }, number) => {
      const at = `translate(${x(step)} ${y(this.points[step][seat])})`;
      return svg("g", { class: "mark", transform: at }, svg("circle", { r: 9 }), svg("text", { y: 4, "text-anchor": "middle" }, "ABC"[number]));
    });
    this.element.replaceChildren(
      svg(
        "svg",
        { width, height, role: "img", "aria-label": label },
        levels,
        rounds,
        svg("polygon", { class: `area series-${focus}`, points: `${x(0)},${y(0)} ${path(focus)} ${width - RIGHT},${y(0)}` }),
        svg("line", { class: "cursor", x1: x(index), x2: x(index), y1: TOP - 6, y2: height - BOTTOM }),
        others.map((seat) => svg("polyline", { class: `line series-${seat}`, points: path(seat) })),
        svg("polyline", { class: `line focus series-${focus}`, points: path(focus) }),
        svg("circle", { class: `dot series-${focus}`, cx: x(index), cy: y(this.points[index][focus]), r: 5 }),
        marks,
      ),
    );
  }
}
