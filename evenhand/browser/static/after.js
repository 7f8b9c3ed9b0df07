// A player's pages outside a run. One that waits changes by itself, and a half-written answer survives a reload.
import { keepRefreshing, reloadOnBack } from "./live.js";

if (document.querySelector("[data-live], [data-waiting]")) keepRefreshing(2000);

reloadOnBack();

const answer = document.querySelector("textarea");
if (answer) {
  const key = `answer ${location.pathname} ${answer.dataset.key}`;
  const keep = () => sessionStorage.setItem(key, answer.value);
  answer.value ||= sessionStorage.getItem(key) ?? ""; // on a slow connection, typing can begin before this script arrives
  answer.oninput = keep;
  keep();
}
