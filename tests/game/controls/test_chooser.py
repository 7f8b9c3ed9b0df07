from hypothesis import given
from hypothesis import strategies as st

import evenhand
from game.audit import audit
from game.controls.chooser import Chooser
from game.promises import deliver

FRUIT = evenhand.load_level("grapefruit-and-avocado")
SIX = evenhand.load_level("herreiner-puppe-5")


def test_the_choice_stays_on_a_heap_until_it_is_gone_and_returns_to_a_ball_that_is_taken_back():
    chooser, (jones, smith) = Chooser(FRUIT), FRUIT.receivers
    chooser.send(FRUIT.resources[-1])
    for _ in range(13):
        chooser.send(smith)
    assert [ball.kind for ball, _ in chooser.promised] == ["avocado"] * 12 + ["grapefruit"]
    chooser.take_back(FRUIT.resources[-1])
    assert chooser.chosen == FRUIT.resources[-1]
    chooser.promise_the_rest(jones)
    assert len(chooser.promised) == 24 and not chooser.send(jones)


def test_a_promise_changes_no_hat_until_it_is_carried_there():
    chooser, ann = Chooser(SIX), SIX.receivers[0]
    chooser.send(ann)
    assert chooser.game.satisfaction["Ann"] == 0
    chooser.game.pick_up(SIX.resources[2])
    chooser.send(ann)
    for _ in range(600):
        chooser.tick()
    assert chooser.pairs == [("A", "Ann"), ("C", "Ann")] and chooser.game.satisfaction["Ann"] == SIX.worth("C", "Ann")


def test_a_ball_on_its_way_is_promised_at_every_moment():
    chooser, (ann, bo, cy) = Chooser(SIX), SIX.receivers
    chooser.game.pick_up(SIX.resources[2])
    chooser.send(ann)
    chooser.take_back(SIX.resources[2])
    assert chooser.pairs == []
    chooser.send(bo)
    chooser.send(cy)
    for _ in range(600):
        assert sorted(chooser.pairs) == [("A", "Cy"), ("C", "Bo")]
        chooser.tick()
    assert chooser.game.handed == {"C": "Bo"}


def test_all_the_rest_includes_the_ball_in_hand():
    chooser = Chooser(SIX)
    chooser.game.pick_up(SIX.resources[2])
    chooser.promise_the_rest(SIX.receivers[0])
    assert sorted(chooser.pairs) == [(ball, "Ann") for ball in "ABCDEF"]


STEPS = st.tuples(st.sampled_from(["ball", "receiver", "rest", "back", "act", "walk"]), st.integers(0, 11))


@given(st.lists(STEPS, max_size=30))
def test_whatever_the_mouse_and_the_keys_do_no_ball_is_lost_and_the_log_is_the_promises(steps):
    chooser = Chooser(SIX)
    for kind, number in steps:
        if kind == "ball" and chooser.free:
            chooser.send(chooser.free[number % len(chooser.free)])
        elif kind == "receiver":
            chooser.send(SIX.receivers[number % 3])
        elif kind == "rest":
            chooser.promise_the_rest(SIX.receivers[number % 3])
        elif kind == "back" and chooser.promised:
            chooser.take_back(chooser.promised[number % len(chooser.promised)].resource)
        elif kind == "act" and (offer := chooser.offer()):
            chooser.act(offer)
        for _ in range(4 * number):
            chooser.tick((0, 1 if number % 3 == 0 else -1) if kind == "walk" else (0, 0))
    game = chooser.game
    assert sorted([*game.ground, *game.promised, *([game.carried.name] if game.carried else [])]) == list("ABCDEF")
    run = deliver(SIX, chooser.pairs, 0)
    audit(run)
    assert not game.ended and [(d.resource, d.receiver) for d in run.deliveries] == chooser.pairs
