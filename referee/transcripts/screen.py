"""What a full-screen program shows, rendered by pyte."""

from collections.abc import Callable

from referee.terminal.driver import DEFAULT_SIZE, PATIENCE, Size, Terminal
from referee.terminal.listening import Cue, End, Listener
from referee.terminal.timing import Stopwatch, Timing
from referee.transcripts.format import CONTROL_KEYS

KEYS = {"up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D", **CONTROL_KEYS}
MOST_DRAWING = 1 << 20  # bytes for one screen


class Display:
    """A terminal's screen. pyte understands TERM=linux, and only part of xterm."""

    def __init__(self, terminal: Terminal, size: Size = DEFAULT_SIZE) -> None:
        import pyte  # slow to load, and few exercises have screens

        self.terminal = terminal
        self.screen = pyte.Screen(*size)
        self.stream = pyte.ByteStream(self.screen)
        self.ended = False

    def press(self, keys: list[str]) -> None:
        """Press keys by name. Any other word is typed as it stands."""
        self.terminal.press("".join(KEYS.get(key, key) for key in keys))

    def rows(self) -> list[str]:
        """The text, without the blanks to its right and below it."""
        return "\n".join(row.rstrip() for row in self.screen.display).rstrip().splitlines()

    def styled(self) -> str:
        """Each cell that is not plain, such as "@:green+bold"."""
        found = []
        for _, row in sorted(self.screen.buffer.items()):
            for _, cell in sorted(row.items()):
                looks = [colour for colour in (cell.fg, cell.bg) if colour != "default"]
                looks += [name for name in ("bold", "reverse", "underscore") if getattr(cell, name)]
                if looks:
                    found.append(f"{cell.data}:{'+'.join(looks)}")
        return " ".join(found)

    def take_output(self, patience: float) -> bool:
        data = self.terminal.read(patience)
        self.ended = data == b""
        self.stream.feed(data or b"")
        return bool(data)

    def wait_for(self, condition: Callable[[], object], patience: float = PATIENCE) -> bool:
        """Read output until the condition holds. Returns False if that never happens in time."""
        stopwatch = Stopwatch(self.terminal.pid)
        deadline = stopwatch.now() + patience
        while not condition():
            if self.ended or stopwatch.now() > deadline:
                return False
            self.take_output(deadline - stopwatch.now())
        return True

    def settle(self) -> None:
        """Read until the program has drawn something and is waiting, or has ended."""
        self.wait_for(self.rows)
        if not self.ended:
            reply = Listener(self.terminal, Timing()).listen(lambda _: Cue.DRAWING, MOST_DRAWING)
            self.stream.feed(reply.output)
            self.ended = reply.end is End.EXITED
