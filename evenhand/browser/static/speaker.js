// The game's sounds. They are off until the player turns them on, since a room may be full of phones.
import { find } from "../../../recorder/page/static/dom.js";

class Speaker {
  /** @type {AudioContext | undefined} */
  context = undefined;
  /** @type {Map<string, Promise<AudioBuffer>>} */
  sounds = new Map();

  /** @param {HTMLInputElement} checkbox */
  constructor(checkbox) {
    this.checkbox = checkbox;
    // Browsers only allow sound that a tap has started.
    document.addEventListener("click", () => checkbox.checked && (this.context ??= new AudioContext()).resume());
  }

  /** @param {string} name */
  play(name) {
    const { context } = this;
    if (!context || !this.checkbox.checked) return;
    const load = async () => context.decodeAudioData(await (await fetch(`static/${name}.wav`)).arrayBuffer());
    const sound = this.sounds.get(name) ?? load();
    this.sounds.set(name, sound);
    sound.then(
      (buffer) => {
        const source = new AudioBufferSourceNode(context, { buffer });
        source.connect(context.destination);
        source.start();
      },
      () => this.sounds.delete(name),
    );
  }
}

export const speaker = new Speaker(/** @type {HTMLInputElement} */ (find("#sound")));
