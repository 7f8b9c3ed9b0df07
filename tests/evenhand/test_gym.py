import subprocess
import sys
import warnings

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from seeing import purple

import evenhand

ID = "evenhand.gym:Evenhand-v0"


@pytest.mark.parametrize("keys", [{"render_mode": "rgb_array", "size": (160, 90)}, {"level": "random", "groups": 3}])
def test_it_passes_gymnasiums_check_without_a_warning(keys):
    with warnings.catch_warnings(action="error"):
        check_env(gymnasium.make(ID, **keys).unwrapped)


def test_it_is_registered_if_gymnasium_was_imported_first():
    script = "import gymnasium, evenhand; gymnasium.make('Evenhand-v0').reset()"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_an_episode_is_the_same_log_as_the_same_moves_by_a_strategy():
    env, expected = gymnasium.make(ID, metric="tgb"), evenhand.run("3-receivers", "neediest-first")
    env.reset(seed=0)
    steps = [env.step(resource * 3 + receiver) for resource, receiver in ((3, 0), (2, 1), (1, 2), (0, 2))]
    assert [step[1:4] for step in steps] == [(0, False, False)] * 3 + [(evenhand.score(expected)["tgb"], True, False)]
    assert steps[0][4]["action_mask"].tolist() == [1] * 9 + [0] * 3 + [1]
    assert steps[0][0]["satisfaction"] == pytest.approx(list(expected.deliveries[0].satisfaction.values()))
    env.unwrapped.log("neediest-first").save("episode.json")
    assert evenhand.load_log("episode.json") == expected


def test_a_masked_action_wastes_a_second_and_the_last_action_stops():
    env = gymnasium.make(ID, metric="waste")
    env.reset()
    before, after = (env.step(3 * 3 + 1)[0]["time_left"] for _ in range(2))
    assert before - after == pytest.approx([1 / 30], abs=1e-6)
    _, reward, over, *_ = env.step(12)
    assert (round(reward, 1), over, env.unwrapped.log().ended) == (-0.4, True, "stopped")


def test_random_levels_follow_the_seed():
    with pytest.raises(evenhand.InputError, match="random"):
        gymnasium.make(ID, receivers=8)
    env, levels = gymnasium.make(ID, level="random"), []
    for seed in (1, None, 1, None):
        env.reset(seed=seed)
        levels.append(env.unwrapped.level)
    assert levels[:2] == levels[2:] and levels[0] != levels[1]


def test_the_picture_shows_the_state():
    env = gymnasium.make(ID, render_mode="rgb_array")
    env.reset()
    first = env.render()
    env.step(3 * 3)
    assert first.shape == (360, 640, 3) and purple(env.render())[180:].sum() < 0.7 * purple(first)[180:].sum()
