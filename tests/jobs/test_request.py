"""From flags and config files to a job with a seed and a folder."""

import json
from pathlib import Path

import pytest
from helpers import cli, cli_json, table, write

import manpan


def test_a_run_picks_a_seed_and_a_folder_and_never_overwrites():
    first, second = (cli("run", "--rounds", 10, "--no-report") for _ in range(2))
    folders = sorted(Path("runs").iterdir())
    seeds = {json.loads((folder / "run.json").read_text())["seed"] for folder in folders}
    assert len(seeds) == 2 and all(f"Seed {seed}" in first.stderr + second.stderr for seed in seeds)
    assert "Dealer's win rate" in first.stdout
    assert "never overwrites" in cli("run", "--out", folders[0], code=2).stderr
    Path("mine").mkdir()
    Path("mine/notes.txt").touch()
    cli("run", "--out", "mine", "--resume", "--rounds", 1, code=2)
    assert [item.name for item in Path("mine").iterdir()] == ["notes.txt"]


def test_flags_override_a_config_whose_paths_are_its_own(tmp_path):
    (tmp_path / "sub").mkdir()
    write(tmp_path / "sub/house.toml", 'preset = "plain"\n[rules]\npibak_limit = 5\ndan_points = 4')
    write(tmp_path / "sub/bot.toml", 'base = "greedy"\nname = "Bot"\n[parameters]\ngoes = 1')
    write(
        tmp_path / "sub/c.toml",
        'preset = "house.toml"\nplayers = ["bot.toml"]\nmatches = 9\nmatch_rounds = 3\nseed = 4\n'
        'out = "here"\n[rules]\ndan_points = 5\ntarget_score = 3',
    )
    found = cli_json("run", "sub/c.toml", "--rounds", 7, "--rule", "target_score=5", "--no-report")
    assert [found[key] for key in ("matches", "match_rounds", "seed")] == [7, 1, 4]
    assert [found["rules"][key] for key in ("push", "pibak_limit", "dan_points", "target_score")] == ["off", 5, 5, 5]
    assert (found["strategies"][0]["parameters"], set(table("sub/here", "seats")["strategy"])) == ({"goes": 1}, {"Bot"})


@pytest.mark.parametrize(("job", "key"), [("tune", "tables"), ("chart", "tables"), ("train", "scheduler")])
def test_a_job_refuses_a_key_that_it_has_no_flag_for(job, key):
    for given in ({key: "none"}, {"config": write(Path("job.toml"), f'{key} = "none"')}):
        with pytest.raises(manpan.InputError, match=f"{job} does not take '{key}'"):
            getattr(manpan, job)(**given)
