import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import evenhand
from game.audit import audit
from game.controls.player import Player
from game.controls.pointing import target_at
from game.view.cameras import Crane
from game.view.live import Live
from game.view.live_camera import LiveCamera
from game.view.playback import Playback
from game.view.staging import Staging
from levels.court import court_of
from levels.files import BUILT_IN

FOUR = evenhand.load_level("3-receivers")


def hold(player, direction, ticks):
    for _ in range(ticks):
        player.tick(direction)


def run_errands(player):
    while (player.errands or player.game.busy) and not player.game.ended:
        player.tick()


def test_the_clock_stands_until_the_first_move():
    player = Player(FOUR)
    hold(player, (0, 0), 600)
    assert player.game.tick == 0
    player.tick((0, 1))
    hold(player, (0, 0), 59)
    assert player.game.tick == 60


@pytest.mark.parametrize("direction", [(0, 1), (1, 1), (-3, 0)])
def test_a_second_of_walking_covers_the_levels_speed_in_one_pose(direction):
    player = Player(FOUR)
    hold(player, direction, 60)
    assert math.dist(player.game.position, FOUR.start) == pytest.approx(FOUR.speed, abs=0.01)
    player.finish()
    player.tick()
    assert [pose.action for pose in player.game.result().track] == ["walk", "stand"]


def test_it_slides_round_a_receiver_and_along_the_kerb():
    player, middle = Player(FOUR), min(FOUR.receivers, key=lambda r: abs(r.position[0]))
    hold(player, (1, 0), 6)
    hold(player, (0, 1), 600)
    assert player.game.position[1] > middle.position[1] + 1
    assert 0.85 < court_of(FOUR).reach(player.game.position) < 1


moves = st.one_of(
    st.tuples(st.just("walk"), st.tuples(st.integers(-1, 1), st.integers(-1, 1)), st.integers(1, 150)),
    st.tuples(st.just("act"), st.none(), st.integers(0, 60)),
    st.tuples(st.just("thing"), st.integers(0, 40), st.integers(0, 200)),
    st.tuples(st.just("place"), st.tuples(st.floats(-30, 30), st.floats(-30, 30)), st.integers(0, 200)),
)


@given(st.sampled_from(BUILT_IN), st.lists(moves, max_size=25))
def test_whatever_a_person_does_the_run_is_valid_and_its_track_is_where_they_were(name, session):
    level = evenhand.load_level(name)
    player, court, were = Player(level), court_of(level), {}
    for kind, what, ticks in session:
        things = [*player.game.ground.values(), *level.receivers]
        if kind == "act" and (offer := player.offer()):
            player.act(offer)
        elif kind in ("thing", "place"):
            player.send(things[what % len(things)] if kind == "thing" else what)
        for _ in range(ticks):
            player.tick(what if kind == "walk" else (0, 0))
            were[player.game.tick] = player.game.position
    player.finish()
    hold(player, (0, 0), 150 if level.full_time else 50)
    run = player.game.result()
    audit(run)
    playback = Playback(run)
    for (_, before), (tick, here) in itertools.pairwise(were.items()):
        assert math.dist(before, here) <= level.speed / 60 + 1e-3
        assert court.reach(here) < 1 and min(math.dist(here, r.position) for r in level.receivers) > 0.85
        assert math.dist(playback.positions(tick / 60), here) < 1e-3


@pytest.mark.parametrize("name", BUILT_IN)
def test_clicking_keeps_up_with_a_script(name):
    level, script = (
        evenhand.load_level(name),
        evenhand.run(name, "best:min" if name == "short-of-time" else "round-robin"),
    )
    player, named = Player(level), {thing.name: thing for thing in (*level.resources, *level.receivers)}
    for delivery in script.deliveries:
        assert player.send(named[delivery.resource]) and player.send(named[delivery.receiver])
    run_errands(player)
    assert [(d.resource, d.receiver) for d in player.game.deliveries] == [
        (d.resource, d.receiver) for d in script.deliveries
    ]
    assert 0.9 < player.game.deliveries[-1].time / script.deliveries[-1].time < 1.01


def test_the_key_gives_only_within_reach_and_a_near_miss_does_not_drop_the_ball():
    player, offers = Player(FOUR), []
    assert not player.send(FOUR.receivers[0])
    player.send(FOUR.resources[1])
    run_errands(player)
    player.send((0.0, FOUR.start[1]))
    run_errands(player)
    for _ in range(150):
        player.tick((0, 1))
        offers.append(player.offer())
        if offers[-1] and offers[-1].action == "step-closer":
            player.act(offers[-1])
            assert not player.game.busy
    assert [action for action, _ in itertools.groupby(o.action for o in offers)] == [
        "put-down",
        "step-closer",
        "hand-over",
    ]
    player.act(offers[-1])
    run_errands(player)
    assert [(d.resource, d.receiver) for d in player.game.deliveries] == [("ball-2", "blue-1")]


def test_clicking_another_ball_puts_the_first_down_where_it_can_be_fetched_again():
    player = Player(FOUR)
    for name in ("ball-1", "ball-4", "ball-1"):
        assert player.send(player.game.ground[name])
        run_errands(player)
        assert player.game.carried.name == name
    assert len(player.game.ground) == 3


@pytest.mark.parametrize("chasing", [False, True])
def test_a_click_finds_what_is_under_it(chasing):
    level, size = evenhand.load_level("5-receivers"), (1280, 720)
    view = LiveCamera(level, chasing=chasing, calm=False).view(Crane(level, size), size)
    staging = Staging(level, Live(Player(level).game).moment(0), view)
    for thing, height in [*((r, 0.2) for r in level.resources), *((r, 1.2) for r in level.receivers)]:
        assert target_at(staging, view.project([*thing.position, height]), []) == thing
    assert target_at(staging, view.project([3.0, 0.5, 0]), []) == pytest.approx((3.0, 0.5))


def test_a_player_can_fetch_a_ball_before_it_lands_hurry_the_wait_and_sees_the_full_time_out():
    receivers = [{"group": "red", "satisfaction": 0.5}] * 2
    level = evenhand.Level(
        receivers=receivers, resources=[{"value": 0.5, "arrives": 300}], time_limit=900, full_time=True
    )
    player, calls = Player(level), 0
    assert player.send(level.resources[0]) and player.send(level.receivers[0])
    for _ in range(120):
        player.tick()
    assert player.game.tick == 120 and not player.game.carried
    player.wait()
    while not player.game.ended:
        player.tick()
        calls += 1
    run = player.game.result()
    assert next(pose.time for pose in run.track if pose.action == "pick-up") == 300
    assert (run.ended, run.duration, len(run.deliveries)) == ("time-up", 900, 1) and calls < 600


def queued(*names):
    player, parts = Player(FOUR), {part.name: part for part in (*FOUR.resources, *FOUR.receivers)}
    assert all(player.send(parts[name]) for name in names)
    return player


def pairs(player):
    return [(ball.name, receiver.name) for ball, receiver in player.promised]


def test_a_queued_pair_can_be_cancelled_also_while_its_ball_is_carried():
    player = queued("ball-1", "red-1", "ball-2", "red-2", "ball-3", "blue-1")
    player.take_back(FOUR.resources[1])
    while not player.game.carried:
        player.tick()
    assert pairs(player) == [("ball-1", "red-1"), ("ball-3", "blue-1")]
    player.take_back(FOUR.resources[0])
    run_errands(player)
    assert [(d.resource, d.receiver) for d in player.game.deliveries] == [("ball-3", "blue-1")]


@pytest.mark.parametrize(("first", "delivered"), [(True, ["ball-1", "ball-2"]), (False, [])])
def test_finishing_delivers_the_queued_pairs_if_asked_to(first, delivered):
    player = queued("ball-1", "red-1", "ball-2", "red-2", "ball-3")
    player.finish(deliver_first=first)
    hold(player, (0, 0), 1200)
    assert (player.game.ended, [d.resource for d in player.game.deliveries]) == ("stopped", delivered)


def test_a_click_on_a_ball_that_is_spoken_for_takes_another_of_its_heap():
    level = evenhand.load_level("need-or-merit")
    player = Player(level)
    assert all(player.send(target) for target in [level.resources[0], level.receivers[0]] * 2)
    assert len({ball.name for ball, _ in player.promised}) == 2
