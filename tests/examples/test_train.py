import sys

import numpy as np

from examples import train
from games.environment import parallel_env


def test_it_learns_a_game_that_the_first_trick_settles():
    env, rng = parallel_env(rules={"target": 1}), np.random.default_rng(0)
    env.reset(seed=0)
    untrained, trained = (
        np.mean([train.play(env, weights, rng)[0] for _ in range(200)])
        for weights in (train.train(env, rng, 0), train.train(env, rng, 600))
    )
    assert untrained < 0.33 and trained > 0.42


def test_it_reports_before_and_after(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["train.py", "--games", "20", "--trials", "5"])
    train.main()
    assert [line.split()[1] for line in capsys.readouterr().out.splitlines()] == ["0", "20"]
