from dataclasses import replace
from pathlib import Path

import pytest
from helpers import EVERY_GAME

from manpan.games.registry import find_game
from manpan.players.spec import parse_player
from manpan.players.strategy_file import read_strategy_file, strategy_file


@pytest.mark.parametrize("game", EVERY_GAME)
def test_a_written_file_reads_back(game):
    found, base = find_game(game), 'C:\\봇 "🎴"\x7f.py:bot'
    chart = {each.name: [{axis.name: [1, 31] for axis in each.axes}] * 2 for each in found.charts}
    player = replace(parse_player(found, "heuristic"), chart=chart)
    Path("s.toml").write_text(strategy_file(found, player, "Two\nlines", base), encoding="utf-8")
    assert read_strategy_file(found, Path("s.toml")) == (base, None, player.parameters, chart)
