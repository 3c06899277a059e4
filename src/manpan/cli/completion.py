"""Shell completion: the `completion` command, and the values that each flag offers.

typer answers the shell's requests. Its `--install-completion` is not offered, because that rewrites ~/.bashrc and
~/.zshrc in place and lifts PowerShell's execution policy. `manpan completion` only prints the script.
"""

import os
import re
from collections.abc import Callable
from typing import Annotated

import typer
from typer.completion import completion_init, get_completion_script  # type: ignore[attr-defined]

from manpan.base.commands import Example, Purpose, command
from manpan.base.errors import unknown
from manpan.base.options import word
from manpan.base.text import Text
from manpan.cli.output import print_json, print_lines
from manpan.games.registry import DEFAULT_GAME, GAMES, find_game, is_game

SHELLS = ("bash", "zsh", "fish", "powershell")
_VARIABLE = "_MANPAN_COMPLETE"
_SHELL = word("shell", "|".join(SHELLS), Text("Your shell.", "쓰고 있는 셸."), positional=True)
_SCRIPT_CHANGES = {
    # bash would add a space after a setting's name, where its value belongs.
    "    return 0\n": "    [[ $COMPREPLY == *= ]] && compopt -o nospace 2>/dev/null\n    return 0\n",
    # These lines would change what Tab does for every other program in PowerShell.
    "Import-Module PSReadLine\nSet-PSReadLineKeyHandler -Chord Tab -Function MenuComplete\n": "",
}


def prepare_completion() -> None:
    """If a shell started this process to complete a line, set typer up to answer."""
    if _VARIABLE in os.environ:
        completion_init()  # typer registers its shells by itself only when it offers its own flags.
        os.environ["TERMINAL_WIDTH"] = "1000"  # The shell would take each wrapped line of a description for a value.


@command(
    Purpose.SETUP,
    Text("Print the script that makes Tab complete commands and flags.", "Tab 자동 완성 스크립트를 출력합니다."),
    Example(
        "bash > ~/.manpan.bash",
        Text(
            "Save it, then add to ~/.bashrc: source ~/.manpan.bash", "저장한 뒤 ~/.bashrc에 추가: source ~/.manpan.bash"
        ),
    ),
    Example(
        "zsh > ~/.manpan.zsh",
        Text(
            "Save it, then add to ~/.zshrc, after compinit: source ~/.manpan.zsh",
            "저장한 뒤 ~/.zshrc의 compinit 다음에 추가: source ~/.manpan.zsh",
        ),
    ),
    Example(
        "fish > ~/.config/fish/completions/manpan.fish",
        Text("Save it where fish finds it.", "fish가 알아서 읽는 곳에 저장합니다."),
    ),
    Example(
        "powershell | Out-String | Invoke-Expression",
        Text("Add this line to PowerShell's $PROFILE.", "이 줄을 PowerShell의 $PROFILE에 추가합니다."),
    ),
    details=Text(
        "The command changes no file. Follow the example for your shell, and open a new terminal.",
        "이 명령은 어떤 파일도 고치지 않습니다. 쓰는 셸의 예시대로 한 뒤 터미널을 새로 여세요.",
    ),
)
def completion(shell: Annotated[str, _SHELL], json: bool = False) -> None:
    if shell not in SHELLS:
        raise unknown(Text("shell", "셸"), shell, SHELLS)
    script = get_completion_script(prog_name="manpan", complete_var=_VARIABLE, shell=shell)
    for original, changed in _SCRIPT_CHANGES.items():
        script = script.replace(original, changed)
    print_json({"shell": shell, "script": script}) if json else print_lines([script])


def completer(metavar: str) -> Callable[[typer.Context], list[str]]:
    """Return the function that lists the values of a flag. The flag's metavar says what kind of value it takes.

    typer keeps the values that start with what was typed. If none does, the shell completes a file name.
    """

    def values(ctx: typer.Context) -> list[str]:
        if metavar == "GAME":
            return list(GAMES)
        if metavar == "NAME|FILE":
            return list(find_game(_game_of(ctx)).presets)
        if metavar.startswith("SPEC"):
            return list(find_game(_game_of(ctx)).strategies)
        if metavar.startswith("KEY="):
            return [f"{name}=" for name in find_game(_game_of(ctx)).rules.declared()]
        return re.findall(r"\b[a-z]+\b", metavar) if re.match(r"[a-z]+\|", metavar) else []

    return values


def _game_of(ctx: typer.Context) -> str:
    """Find the game on the line so far: in --game, in an argument, or in a command such as `score hoola`."""
    last_word = (ctx.info_name or "").rpartition(" ")[2]
    charted = [game for game, listing in GAMES.items() if listing.chart_command == last_word]
    return next(filter(is_game, [ctx.params.get("game") or "", *ctx.args, last_word, *charted, DEFAULT_GAME]))
