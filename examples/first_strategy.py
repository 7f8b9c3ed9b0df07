"""evenhand record three-groups examples/first_strategy.py"""

from evenhand import Give, Situation


def strategy(now: Situation) -> Give | None:
    """Whoever has least gets the resource that comes nearest to filling their need."""
    neediest = min(now.receivers, key=lambda receiver: receiver.satisfaction)
    need = 1 - neediest.satisfaction
    return Give(min(now.resources, key=lambda resource: abs(resource.value - need)), neediest)
