"""`make bench`: speed as ratios, each measured side by side. docs/benchmark.md has the method."""

from __future__ import annotations

import platform
import shutil
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from referee.terminal.driver import Terminal
from referee.transcripts.format import Transcript, read
from referee.transcripts.replay import replay
from referee.transcripts.run_folder import environment
from tools import bench_referee
from tools.checkout import PROGRAMS, TRANSCRIPTS, launch, script_of
from tools.ratios import Job, medians, show, timed

STARTS = [
    ("Shut the Box", "shutbox.py", b"to flip: ", 4.5),
    ("RWX", "RWXGame.py", b"guess: ", 4.5),
    ("Dark Room", "darkroom.py", b"@", 4.5),
    ("Dark Room --plain", "darkroom.py --plain", b"): ", 4.5),
]


def until_prompt(argv: list[str], prompt: bytes, folder: Path) -> float:
    """Timed from the exec, so that our own forking does not flatter the ratio."""
    with Terminal(argv, environment(), folder) as terminal:
        start, output = time.perf_counter(), b""
        while prompt not in output:
            data = terminal.read()
            if not data:
                raise SystemExit(f"{argv} gave no prompt: {output!r}")
            output += data
        return time.perf_counter() - start


def start_up(folder: Path) -> list[bool]:
    # With no packages, since their start-up hooks would slow the baseline and hide our imports.
    venv.create(folder / "bare", symlinks=True)
    python = str(folder / "bare/bin/python")
    shutil.copy(PROGRAMS / "high_scores.txt", folder)
    jobs: list[Job] = [partial(until_prompt, [python, "-c", "print('>')"], b">", folder)]
    for _, command, prompt, _ in STARTS:
        jobs.append(partial(until_prompt, [python, *launch(command)[0][1:]], prompt, folder))
    bare, *games = medians(*jobs)
    print("Start-up to the first prompt")
    show("a bare interpreter", bare, bare)
    return [show(title, took, bare, target) for (title, *_, target), took in zip(STARTS, games)]


@contextmanager
def scratch_folder(transcript: Transcript) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in transcript.before.items():
            Path(folder, name).write_text(text, "utf-8")
        yield Path(folder)


def replayed(transcript: Transcript) -> None:
    replay(transcript, script_of(transcript))


def through_a_pipe(transcript: Transcript) -> None:
    argv, env = launch(transcript.command)
    answers = "".join(f"{line.typed}\n" for line in transcript.dialogue if line.typed is not None)
    with scratch_folder(transcript) as folder:
        subprocess.run(
            argv, env=env, cwd=folder, input=answers.encode(), stdout=subprocess.PIPE, check=True
        )


def replay_cost(example: Transcript) -> bool:
    pipe, ours = medians(timed(partial(through_a_pipe, example)), timed(partial(replayed, example)))
    print("The long RWX example")
    show("answers through a plain pipe", pipe, pipe)
    return show("replay, every byte checked", ours, pipe, 1.5)


def replay_growth(example: Transcript) -> bool:
    """Both are lengthened with refused guesses, so that start-up is not most of the time."""
    first = next(i for i, line in enumerate(example.dialogue) if line.typed is not None)
    refused_guess = example.dialogue[first : first + 2]

    def lengthened(times: int) -> Job:
        dialogue = [*example.dialogue[:first], *refused_guess * times, *example.dialogue[first:]]
        return timed(partial(replayed, replace(example, dialogue=dialogue)))

    short, long = medians(lengthened(1_000), lengthened(10_900), rounds=5)
    print("Replay of a longer dialogue")
    show(f"{len(example.dialogue) + 2 * 1_000} lines", short, short)
    return show(f"{len(example.dialogue) + 2 * 10_900} lines", long, short, 11.0)


def main() -> int:
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}")
    example = read(TRANSCRIPTS / "rwx/published-three-games.txt")
    with tempfile.TemporaryDirectory() as folder:
        results = [*start_up(Path(folder)), replay_cost(example), replay_growth(example)]
        results += bench_referee.measure(Path(folder))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
