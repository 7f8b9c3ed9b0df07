// Answers that have not been sent survive a reload. They stay in this tab, and go when it closes.
import { part } from "./parts.js";

const form = part(document, "form[data-draft]", HTMLFormElement);
const key = `evenhand-answers ${form.dataset.draft}`;
const keep = () => sessionStorage.setItem(key, JSON.stringify([...new FormData(form)]));

for (const [name, value] of JSON.parse(sessionStorage.getItem(key) ?? "[]")) {
  const field = /** @type {{value: string} | null} */ (form.elements.namedItem(name));
  if (field) field.value ||= value; // on a slow connection, typing can begin before this script arrives
}
form.oninput = keep;
keep();
