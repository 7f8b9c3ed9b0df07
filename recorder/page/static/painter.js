// WebGL with one shader: unlit parts, with the shading already in their vertices' colours.
import { numbersOf } from "./tables.js";

/** @typedef {import("./tables.js").Table} Table */
/** @typedef {{mesh: number, texture: number | null, flat: boolean, translucent: boolean}} Part */
/** @typedef {{part: Part, pose: ArrayLike<number>, opacity: number}} Posed */
/**
 * @typedef {object} Meshes
 * @property {{points: Table, colours: Table, triangles: Table}[]} meshes
 * @property {{width: number, pixels: Table}[]} textures
 */

const VERTEX_SHADER = `
  attribute vec3 point; attribute vec2 texel; attribute vec4 colour;
  uniform vec3 pose[4]; uniform mat4 lens; uniform float opacity;
  varying vec2 at; varying vec4 ink;
  void main() {
    gl_Position = lens * vec4(mat3(pose[0], pose[1], pose[2]) * point + pose[3], 1.0);
    at = texel;
    ink = vec4(colour.rgb, colour.a * opacity);
  }`;
const FRAGMENT_SHADER = `
  precision mediump float;
  uniform sampler2D picture; uniform bool textured;
  varying vec2 at; varying vec4 ink;
  void main() {
    vec4 seen = ink;
    if (textured) seen *= texture2D(picture, at);
    gl_FragColor = vec4(seen.rgb * seen.a, seen.a);
  }`;

export class NoWebGL extends Error {}

/** Without a GPU, it is quicker to smooth edges by drawing a larger picture than by WebGL's antialiasing. */
export const HAS_GPU = (() => {
  const gl = document.createElement("canvas").getContext("webgl", { antialias: false });
  const about = gl?.getExtension("WEBGL_debug_renderer_info");
  const driver = about ? gl?.getParameter(about.UNMASKED_RENDERER_WEBGL) : "";
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return !/swiftshader|llvmpipe|software|basic render/i.test(driver);
})();

const WAIT_FOR_CONTEXT = 2000; // milliseconds to wait for a lost context. iOS may never give it back

/** One WebGL context, which it keeps alive. Several stages can share it, since a phone allows only a few. */
export class Painter {
  /** @type {(() => void)[]} Called when the context is lost, and when it is back. */
  watchers = [];
  timer = 0;

  constructor() {
    this.kit = kitOn(this.#newCanvas());
  }

  get canvas() {
    return /** @type {HTMLCanvasElement} */ (this.kit.gl.canvas);
  }

  get isLost() {
    return Boolean(this.timer) || this.kit.gl.isContextLost();
  }

  #newCanvas() {
    const canvas = document.createElement("canvas");
    canvas.addEventListener("webglcontextlost", (event) => {
      if (canvas !== this.canvas || this.timer) return;
      event.preventDefault(); // else the browser would never restore it
      this.timer = setInterval(() => document.hidden || this.#recover(this.#newCanvas()), WAIT_FOR_CONTEXT);
      for (const watcher of this.watchers) watcher();
    });
    canvas.addEventListener("webglcontextrestored", () => canvas === this.canvas && this.#recover(canvas));
    return canvas;
  }

  /** @param {HTMLCanvasElement} canvas */
  #recover(canvas) {
    const old = this.canvas;
    try {
      this.kit = kitOn(canvas);
    } catch (error) {
      if (error instanceof NoWebGL) return; // the timer tries again
      throw error;
    }
    if (canvas !== old) old.replaceWith(canvas);
    clearInterval(this.timer);
    this.timer = 0;
    for (const watcher of this.watchers) watcher();
  }

  /**
   * Fill the canvas.
   * @param {Meshes} scene
   * @param {Posed[]} parts
   * @param {number[]} lens
   * @param {number[]} background
   */
  paint(scene, parts, lens, [red, green, blue, alpha] = [0, 0, 0, 0]) {
    const { gl, uniforms, attributes, loaded } = this.kit;
    const [point, texel, colour] = attributes;
    const { meshes, textures } = loaded.get(scene) ?? load(gl, scene);
    loaded.set(scene, { meshes, textures });
    const axes = new Float32Array(12);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clearColor(red, green, blue, alpha);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniformMatrix4fv(uniforms.lens, false, lens);
    for (const { part, pose, opacity } of parts) {
      const mesh = meshes[part.mesh];
      gl[part.flat ? "disable" : "enable"](gl.DEPTH_TEST);
      gl[part.translucent ? "enable" : "disable"](gl.BLEND);
      gl.uniform3fv(uniforms.pose, axes.map((_, k) => pose[k]));
      gl.uniform1f(uniforms.opacity, opacity);
      gl.uniform1i(uniforms.textured, Number(part.texture !== null));
      if (part.texture !== null) gl.bindTexture(gl.TEXTURE_2D, textures[part.texture]);
      gl.bindBuffer(gl.ARRAY_BUFFER, mesh.points);
      gl.vertexAttribPointer(point, 3, gl.FLOAT, false, 20, 0);
      gl.vertexAttribPointer(texel, 2, gl.FLOAT, false, 20, 12);
      gl.bindBuffer(gl.ARRAY_BUFFER, mesh.colours);
      gl.vertexAttribPointer(colour, 4, gl.FLOAT, false, 0, 0);
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, mesh.triangles);
      gl.drawElements(gl.TRIANGLES, mesh.corners, gl.UNSIGNED_INT, 0);
    }
  }
}

/**
 * The matrix that fills a canvas with one part of the camera's picture.
 * @param {Float32Array} camera As stage.py lays it out.
 * @param {import("./boxes.js").Box} seen In pixels from the view's centre.
 */
export function lensOf(camera, [left, top, right, bottom]) {
  const [focal, distance] = camera.subarray(14);
  const [near, far] = [0.25 * distance, 200 * distance];
  const [across, down, ahead] = [0, 3, 6].map((start) => {
    const axis = camera.subarray(start, start + 3);
    return [...axis, -axis.reduce((sum, length, k) => sum + length * camera[9 + k], 0)];
  });
  return [0, 1, 2, 3].flatMap((k) => {
    const depth = ahead[k] / focal;
    return [
      (2 * across[k] - (left + right) * depth) / (right - left),
      (2 * down[k] - (top + bottom) * depth) / (top - bottom),
      (depth * (far + near) - (k === 3 ? 2 * far * near : 0)) / (far - near),
      depth,
    ];
  });
}

/** @param {HTMLCanvasElement} canvas */
function kitOn(canvas) {
  const gl = canvas.getContext("webgl", { antialias: HAS_GPU });
  if (!gl?.getExtension("OES_element_index_uint")) throw new NoWebGL();
  const program = programFor(gl);
  const attributes = ["point", "texel", "colour"].map((name) => gl.getAttribLocation(program, name));
  const uniforms = ["pose", "lens", "opacity", "textured"].map((name) => [name, gl.getUniformLocation(program, name)]);
  for (const attribute of attributes) gl.enableVertexAttribArray(attribute);
  gl.enable(gl.CULL_FACE);
  gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  /** @type {Map<Meshes, ReturnType<typeof load>>} */
  const loaded = new Map();
  return { gl, attributes, uniforms: Object.fromEntries(uniforms), loaded };
}

/**
 * @param {WebGLRenderingContext} gl
 * @param {Meshes} scene
 */
function load(gl, scene) {
  const meshes = scene.meshes.map(({ points, colours, triangles }) => ({
    points: bufferOf(gl, gl.ARRAY_BUFFER, numbersOf(points)),
    colours: bufferOf(gl, gl.ARRAY_BUFFER, numbersOf(colours)),
    triangles: bufferOf(gl, gl.ELEMENT_ARRAY_BUFFER, new Uint32Array(numbersOf(triangles))),
    corners: 3 * triangles.rows,
  }));
  const textures = scene.textures.map(({ width, pixels }) => textureOf(gl, width, new Uint8Array(numbersOf(pixels))));
  return { meshes, textures };
}

/** @param {WebGLRenderingContext} gl */
function programFor(gl) {
  const program = gl.createProgram();
  for (const source of [VERTEX_SHADER, FRAGMENT_SHADER]) {
    const shader = gl.createShader(source === VERTEX_SHADER ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
    if (!shader) throw new NoWebGL();
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new NoWebGL();
  gl.useProgram(program);
  return program;
}

/**
 * @param {WebGLRenderingContext} gl
 * @param {number} kind
 * @param {AllowSharedBufferSource} numbers
 */
function bufferOf(gl, kind, numbers) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(kind, buffer);
  gl.bufferData(kind, numbers, gl.STATIC_DRAW);
  return buffer;
}

/**
 * @param {WebGLRenderingContext} gl
 * @param {number} width
 * @param {Uint8Array} pixels
 */
function textureOf(gl, width, pixels) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, pixels.length / 4 / width, 0, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, wrap, gl.CLAMP_TO_EDGE);
  return texture;
}
