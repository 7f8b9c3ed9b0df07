// A level's scene in an element. Unless the camera travels, the scenery is drawn once, on a canvas behind the figures.
import { middleOf, sizeOf } from "./boxes.js";
import { add, cover } from "./dom.js";
import { HAS_GPU, Painter, lensOf } from "./painter.js";

/** @typedef {import("./boxes.js").Box} Box */
/** @typedef {import("./painter.js").Part} Part */
/** @typedef {{name: string, group: string, colour: string, symbol: string, note: string}} Receiver */
/** @typedef {{name: string, look: number, sort: number, arrives: number}} Ball */
/** @typedef {{name: string} & Pick<Look, "letter" | "size" | "pattern">} Sort Balls that a tally counts together. */
/**
 * @typedef {object} Look
 * @property {string} label
 * @property {string} letter A name that is short enough to stand on the ball, or nothing.
 * @property {number} size As a share of the largest.
 * @property {{path: string, ink: string} | null} pattern
 * @property {{gain: string, share: number}[]} worths Its worth to each receiver. Empty if a ball's size already shows that.
 */
/**
 * @typedef {object} Staged
 * @property {number[]} sky
 * @property {(Part & {pose: number[]})[]} scenery
 * @property {(Part & {hat: number | null})[]} parts
 * @property {Receiver[]} receivers
 * @property {Ball[]} balls
 * @property {Look[]} looks
 * @property {Sort[]} sorts
 * @property {number} limit
 * @typedef {Staged & import("./painter.js").Meshes} Scene
 */

// A canvas's pixels to one of the page. With a GPU, the screen's own ratio is used, up to 2.
const WITHOUT_A_GPU = { scenery: 2, figures: 1.5 };

export class Stage {
  /** @type {import("./clips.js").Poses} */
  poses = {};
  /** The page's pixels to one of the camera's. */
  scale = 1;
  /** Where the camera's centre is, before any pan. */
  origin = [0, 0];
  size = [0, 0];
  home = [0, 0];
  /** @type {Box} What the figures' canvas covers. */
  area = [0, 0, 0, 0];
  painted = "";

  /**
   * @param {HTMLElement} element
   * @param {Scene} scene
   * @param {number[] | null} pan How far the picture may shift, or null for a camera that travels.
   * @param {() => void} redraw Called when the browser drops what was drawn, as a locked phone does, and when it can draw again.
   * @param {Painter} [shared] A painter that other stages use too. What it paints is then copied.
   */
  constructor(element, scene, pan, redraw, shared) {
    this.element = element;
    this.scene = scene;
    this.pan = pan;
    /** All that is in here moves with the picture. */
    this.world = add(element, "div", "world");
    this.backdrop = add(this.world, "canvas");
    this.ground = add(this.world, "div");
    this.painter = shared ?? new Painter();
    this.copy = shared && document.createElement("canvas");
    this.world.append(this.canvas);
    this.scenery = scene.scenery.map((part) => ({ part, pose: part.pose, opacity: part.pose[12] }));
    for (const canvas of [this.backdrop, this.copy]) canvas?.addEventListener("contextrestored", redraw);
    this.painter.watchers.push(redraw);
  }

  /** The one that shows the figures. */
  get canvas() {
    return this.copy ?? this.painter.canvas;
  }

  /** Whether nothing can be drawn for now. The painter is trying to mend that. */
  get isLost() {
    return this.painter.isLost;
  }

  get pixelsPerMetre() {
    return (this.scale * this.poses.camera[14]) / this.poses.camera[15];
  }

  /**
   * Choose the scale and the origin. `poses` must hold the camera at its home.
   * @param {Box} frame The part of the camera's picture that must be seen.
   * @param {Box} room Where in the element it may be.
   */
  fit(frame, room, largest = Infinity) {
    const scales = [0, 1].map((k) => Math.max(room[k + 2] - room[k], 1) / (frame[k + 2] - frame[k]));
    this.scale = Math.min(...scales, largest);
    this.origin = middleOf(room).map((middle, k) => middle - this.scale * middleOf(frame)[k]);
    this.size = [this.element.clientWidth, this.element.clientHeight];
    this.home = [...this.poses.camera.subarray(12, 14)];
  }

  /**
   * Draw the scenery. Call it after `fit`.
   * @param {Box} [reach] The part of the camera's picture in which figures can be, if that is known.
   */
  paintScenery(reach) {
    if (this.isLost) return;
    const [across, down] = (this.pan ?? [0, 0]).map((pixels) => Math.ceil(pixels * this.scale));
    const whole = [-across, -down, this.size[0] + across, this.size[1] + down];
    if (this.pan) {
      this.#resize(whole, WITHOUT_A_GPU.scenery);
      this.#paint(this.scenery, this.scene.sky);
      const [width, height] = sizeOf(whole, Math.min(devicePixelRatio, 3)); // so that it is not scaled at each frame
      Object.assign(this.backdrop, { width, height });
      this.backdrop.getContext("2d", { alpha: false })?.drawImage(this.canvas, 0, 0, width, height);
      cover(this.backdrop, whole);
    }
    const wanted = reach ? this.onPage(reach) : whole;
    this.#resize(wanted.map((edge, k) => (k < 2 ? Math.max : Math.min)(Math.round(edge), whole[k])), WITHOUT_A_GPU.figures);
    this.painted = "";
  }

  /**
   * Draw the figures, unless they would look as they already do.
   * @param {number[]} satisfaction
   * @param {unknown} posed Any value whose text changes whenever `poses` changes.
   */
  paintFigures(satisfaction, posed) {
    const hats = satisfaction.map((value) => Math.round(255 * value) / 255);
    if (this.isLost || this.painted === String([posed, hats])) return;
    this.painted = String([posed, hats]);
    const { camera } = this.poses;
    const parts = this.scene.parts
      .map((part, index) => ({ part, pose: this.poses[`part ${index}`] }))
      .filter(({ pose }) => pose[12])
      .map(({ part, pose }) => ({ part, pose, opacity: part.hat === null ? pose[12] : hats[part.hat] }));
    /** @param {import("./painter.js").Posed} one */
    const nearness = ({ part, pose }) =>
      part.translucent && !part.flat ? 1 / Math.hypot(...[9, 10, 11].map((k) => pose[k] - camera[k])) : 0;
    parts.sort((one, other) => nearness(one) - nearness(other));
    const shift = this.home.map((rest, k) => (camera[12 + k] - rest) * this.scale);
    if (this.pan) {
      this.world.style.translate = `${shift[0]}px ${shift[1]}px`;
      this.#paint(parts);
    } else {
      this.origin = this.origin.map((place, k) => place + shift[k]);
      this.home = [...camera.subarray(12, 14)];
      const all = [...this.scenery, ...parts];
      this.#paint([...all.filter(({ part }) => part.flat), ...all.filter(({ part }) => !part.flat)], this.scene.sky);
    }
  }

  /**
   * A box of the camera's picture, in the pixels of `world`.
   * @param {ArrayLike<number>} box
   */
  onPage(box) {
    return [0, 1, 2, 3].map((k) => this.origin[k % 2] + this.scale * box[k]);
  }

  /**
   * @param {"hat" | "body" | "ball"} what
   * @param {number} index
   */
  box(what, index) {
    return this.onPage(this.poses[`${what} ${index}`]);
  }

  /**
   * @param {Box} area
   * @param {number} withoutAGpu
   */
  #resize(area, withoutAGpu) {
    const [width, height] = sizeOf(area, HAS_GPU ? Math.min(devicePixelRatio, 2) : withoutAGpu);
    Object.assign(this.canvas, { width, height });
    cover(this.canvas, (this.area = area));
  }

  /**
   * @param {import("./painter.js").Posed[]} parts
   * @param {number[]} [background]
   */
  #paint(parts, background) {
    const seen = this.area.map((edge, k) => (edge - this.origin[k % 2]) / this.scale);
    const [{ width, height }, { canvas }] = [this.canvas, this.painter];
    // Panels differ by a pixel or two, and a new size at each frame would be slow.
    if (Math.abs(canvas.width - width) + Math.abs(canvas.height - height) > 6) Object.assign(canvas, { width, height });
    this.painter.paint(this.scene, parts, lensOf(this.poses.camera, seen), background);
    const pen = this.copy?.getContext("2d");
    pen?.clearRect(0, 0, width, height);
    pen?.drawImage(canvas, 0, 0, width, height);
  }
}
