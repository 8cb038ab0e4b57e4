"""Run a command and write down what happens: the opposite of replay."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from referee.terminal import Terminal
from referee.transcripts.checkout import PROMPTS
from referee.transcripts.format import Line, Screen, Transcript, parse, render
from referee.transcripts.replay import answer, as_text, files_in, replay, started
from referee.transcripts.screen import Display

# Is shown the lines since the last answer. If the last of them is a prompt, returns what to type.
Player = Callable[[list[str], bool], str]
MOST_OUTPUT = 1 << 20  # bytes between two prompts


class CannotCapture(Exception):
    """The run cannot be written down, for the reason given."""


def capture(plan: Transcript, player: Player) -> Transcript:
    """The plan, with the dialogue or screens, status and files of a real run. It passes."""
    with started(plan) as (terminal, folder):
        if plan.screens:
            result = replace(plan, screens=watch(Display(terminal, plan.size), plan.screens))
        else:
            result = replace(plan, dialogue=converse(terminal, player))
        status = terminal.status()
        if status is None:
            raise CannotCapture("the game did not end")
        files = files_in(folder).items()
    after = {
        name: text for name, text in files if name in plan.after or plan.before.get(name) != text
    }
    result = parse(render(replace(result, status=status, after=after)), plan.path)
    replay(result)
    return result


def converse(terminal: Terminal, player: Player) -> list[Line]:
    dialogue: list[Line] = []
    echo = None
    while True:
        output = read_to_prompt(terminal, echo or b"")
        if echo == b"":  # after Ctrl-C or Ctrl-D it is the program that ends the line
            output = output.removeprefix("\n")
        *lines, prompt = output.split("\n")
        dialogue += map(Line, lines)
        if prompt not in PROMPTS:
            player(lines, False)
            return dialogue
        typed = player([*lines, prompt], True)
        dialogue.append(Line(prompt, typed))
        echo = answer(terminal, typed)


def read_to_prompt(terminal: Terminal, echo: bytes) -> str:
    """The output that follows the echo, up to a prompt or the end."""
    output = b""
    while as_text(output[len(echo) :]).rpartition("\n")[2] not in PROMPTS:
        data = terminal.read()
        if data is None or len(output) > MOST_OUTPUT:
            raise CannotCapture(f"no known prompt came after {as_text(output[-200:])!r}")
        if not data:
            break
        output += data
    return as_text(output[len(echo) :])


def watch(display: Display, plan: list[Screen]) -> list[Screen]:
    screens = []
    for screen in plan:
        if display.ended:
            raise CannotCapture("the game now ends before its last keys")
        display.press(screen.keys)
        display.settle()
        screens.append(Screen(screen.keys, display.rows(), display.styled()))
    return screens
