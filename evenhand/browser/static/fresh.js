// Safari may bring a page back as it was left, although the player is somewhere else by now.

export function reloadOnBack() {
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}
