"""The transcript format, read and written. docs/transcripts.md describes it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

from referee.terminal import DEFAULT_SIZE, Size
from referee.transcripts.checkout import PROMPTS

HEADING = "== "
CONTROL_KEYS = {"^C": "\x03", "^D": "\x04"}
# A control character stands in a dialogue as its picture, such as ␛ for Escape.
TO_PICTURES = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n"}
FROM_PICTURES = {picture: code for code, picture in TO_PICTURES.items()}


class Malformed(Exception):
    """A transcript that cannot be read. The message starts with its file and line."""


@dataclass
class Line:
    """A line of dialogue. After a prompt, the rest of it is typed."""

    printed: str
    typed: str | None = None
    number: int = field(default=0, compare=False)

    def __str__(self) -> str:
        return (self.printed + (self.typed or "")).translate(TO_PICTURES)


@dataclass
class Screen:
    """Some keys, and what the full screen then shows."""

    keys: list[str]
    rows: list[str]
    styled: str  # the cells that are not plain, such as "@:green+bold"
    number: int = field(default=0, compare=False)


@dataclass
class Transcript:
    description: str
    command: str = ""
    published: str = ""  # the credit, if this is a published example
    size: Size = DEFAULT_SIZE
    before: dict[str, str] = field(default_factory=dict)
    dialogue: list[Line] = field(default_factory=list)
    screens: list[Screen] = field(default_factory=list)
    status: int = 0
    after: dict[str, str] = field(default_factory=dict)
    path: Path = field(default=Path(), compare=False)
    numbers: dict[str, int] = field(default_factory=dict, compare=False)  # of each heading's line


# Each heading: the form of the rest of its line, and whether lines may follow it.
FILE_NAME = r"\w[\w.-]*"
HEADINGS = {
    "published": (r".+", False),
    "run": (r".+", False),
    "window": (r"[1-9]\d{0,2}x[1-9]\d{0,2}", False),
    "before": (FILE_NAME, True),
    "dialogue": (r"", True),
    "keys": (r".+", False),
    "screen": (r".*", True),
    "status": (r"\d{1,3}", False),
    "after": (FILE_NAME, True),
}


def read(path: Path) -> Transcript:
    data = path.read_bytes()
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        number = data.count(b"\n", 0, error.start) + 1
        raise Malformed(f"{path}:{number}: not UTF-8") from None
    return parse(text, path)


def parse(text: str, path: Path) -> Transcript:
    lines = text.replace("\r\n", "\n").rstrip("\n").split("\n")
    starts = [index for index, line in enumerate(lines) if line.startswith(HEADING)]
    description = "\n".join(lines[: min(starts, default=len(lines))]).strip()
    if not description:
        raise Malformed(f"{path}:1: start with a sentence on what the transcript shows")
    transcript = Transcript(description, path=path)
    keys: list[str] = []  # waiting for their screen
    for start, end in zip(starts, [*starts[1:], len(lines)]):
        try:
            add_section(transcript, keys, lines[start], lines[start + 1 : end], start + 1)
        except ValueError as error:
            raise Malformed(f"{path}:{start + 1}: {error}") from None
    for is_missing, what in [
        ("run" not in transcript.numbers, "'== run COMMAND'"),
        ("status" not in transcript.numbers, "'== status N'"),
        (("dialogue" in transcript.numbers) == bool(transcript.screens), "a dialogue or screens"),
        (bool(keys), "a screen after its last keys"),
    ]:
        if is_missing:
            raise Malformed(f"{path}:{len(lines)}: the transcript needs {what}")
    return transcript


def add_section(
    transcript: Transcript, keys: list[str], heading: str, body: list[str], number: int
) -> None:
    kind, _, value = heading.removeprefix(HEADING).strip().partition(" ")
    if kind not in HEADINGS:
        raise ValueError(f"unknown heading {kind!r}; use one of {', '.join(HEADINGS)}")
    form, has_body = HEADINGS[kind]
    if not re.fullmatch(form, value):
        raise ValueError(f"{value!r} cannot follow '== {kind}'")
    if any(body) and not has_body:
        raise ValueError(f"no lines belong under '== {kind}'")
    name = f"{kind} {value}" if form == FILE_NAME else kind
    if name in transcript.numbers and kind not in ("keys", "screen"):
        raise ValueError(f"a second '== {name}'")
    transcript.numbers[name] = number

    if kind == "published":
        transcript.published = value
    elif kind == "run":
        transcript.command = value
    elif kind == "window":
        columns, rows = value.split("x")
        transcript.size = int(columns), int(rows)
    elif kind == "dialogue":
        transcript.dialogue = [split_line(line, n) for n, line in enumerate(body, number + 1)]
    elif kind == "keys":
        keys += value.split()
    elif kind == "screen":
        transcript.screens.append(Screen(keys[:], body, value, number))
        keys.clear()
    elif kind == "status":
        transcript.status = int(value)
    else:
        files = transcript.before if kind == "before" else transcript.after
        files[value] = "".join(line + "\n" for line in body).translate(FROM_PICTURES)


def split_line(line: str, number: int) -> Line:
    line = line.translate(FROM_PICTURES)
    for prompt in PROMPTS:
        if line.startswith(prompt):
            return Line(prompt, line.removeprefix(prompt), number)
    return Line(line, None, number)


def render(transcript: Transcript) -> str:
    lines = [transcript.description, ""]

    def section(heading: str, *body: object) -> None:
        lines.extend([(HEADING + heading).rstrip(), *map(str, body)])

    if transcript.published:
        section(f"published {transcript.published}")
    section(f"run {transcript.command}")
    if transcript.size != DEFAULT_SIZE:
        section("window {}x{}".format(*transcript.size))
    for name, text in transcript.before.items():
        section(f"before {name}", *text.translate(TO_PICTURES).splitlines())
    if not transcript.screens:
        section("dialogue", *transcript.dialogue)
    for screen in transcript.screens:
        if screen.keys:
            section(f"keys {' '.join(screen.keys)}")
        section(f"screen {screen.styled}", *screen.rows)
    section(f"status {transcript.status}")
    for name, text in transcript.after.items():
        section(f"after {name}", *text.translate(TO_PICTURES).splitlines())
    return "\n".join(lines) + "\n"
