"""A strategy with memory: evenhand run minority examples/take_turns.py"""

from evenhand import Give, Situation


def strategy(now: Situation) -> Give | None:
    """The groups take turns, in an order drawn by lot, and each serves its neediest."""
    if not now.memory.get("queue"):
        now.memory["queue"] = list(now.rng.permutation(now.level.groups))
    group = now.memory["queue"].pop()
    members = [receiver for receiver in now.receivers if receiver.group == group]
    return Give(max(now.resources, key=lambda r: r.value), min(members, key=lambda r: r.satisfaction))
