"""`make picture`: draw docs/darkroom.svg from a real game of Dark Room."""

from __future__ import annotations

import re
from html import escape

from referee.terminal.driver import Terminal
from referee.transcripts.screen import Display
from tools.checkout import ROOT, launch

COMMAND = "darkroom.py --seed 1 --trail"
WALK = [("right", 10), ("down", 3), ("left", 3), ("down", 5), ("left", 9), ("down", 4)]
SIZE = (66, 20)
CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 18, 14
COLOURS = {"default": "#d0d0d0", "green": "#3fe26b"}


def play() -> Display:
    with Terminal(*launch(COMMAND), ROOT, SIZE) as terminal:
        display = Display(terminal, SIZE)
        display.settle()
        display.press([key for key, count in WALK for _ in range(count)])
        display.settle()
        return display


def drawn(display: Display) -> str:
    """Every symbol has its own place, so the picture looks the same in any font."""
    width, height = SIZE[0] * CELL_WIDTH + 2 * MARGIN, SIZE[1] * CELL_HEIGHT + 2 * MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        ' font-family="monospace" font-size="15">',
        '<rect width="100%" height="100%" rx="6" fill="#111"/>',
    ]
    for row, text in enumerate(display.rows()):
        for word in re.finditer(r"\S+( \w\S*)*", text):
            x, y = MARGIN + word.start() * CELL_WIDTH, 2 * MARGIN + row * CELL_HEIGHT
            colour = COLOURS[display.screen.buffer[row][word.start()].fg]
            lines.append(f'<text x="{x}" y="{y}" fill="{colour}">{escape(word[0])}</text>')
    return "\n".join([*lines, "</svg>\n"])


if __name__ == "__main__":
    (ROOT / "docs/darkroom.svg").write_text(drawn(play()))
