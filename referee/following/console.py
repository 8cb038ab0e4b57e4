"""Typing answers to one run of a game, and hearing each whole reply."""

from __future__ import annotations

import re
import time

from referee.following.meaning import ParsedReply, in_other_words
from referee.following.pass_state import PassState, RunCutShort
from referee.following.wording import skeleton
from referee.judging import crashes
from referee.judging.findings import EXACT_TEXT
from referee.terminal.driver import Terminal
from referee.terminal.listening import USUAL_REPLY, Cue, End, Listener
from referee.terminal.printable import last_lines

MOST_ASIDES = 3  # in one reply
PRESS_ENTER = re.compile(r"(?i)(?<!and )(?<!then )\b(press|hit)\b.*\b(enter|return|key)\b")


class GameConsole:
    def __init__(self, terminal: Terminal, state: PassState) -> None:
        self.terminal = terminal
        self.state = state
        self.listener = Listener(terminal, state.timing)
        self.log = ""  # the last few thousand characters that the terminal showed
        self.answers = 0
        self.typed: str | None = None
        # The last reply:
        self.output = ""
        self.end = End.WAITS
        self.status: int | None = None

    def reply_to(self, typed: str | None) -> ParsedReply:
        """Type at the prompt, or with None just listen. Asides are answered on the way."""
        self.output = ""
        self.exchange(typed)
        self.typed = typed
        for _ in range(MOST_ASIDES):
            if (answer := self.answer_to_an_aside()) is None:
                break
            self.answer_aside(answer)
        if typed is not None:
            self.answers += 1
        if self.end is End.EXITED:
            self.status = self.terminal.status(self.state.timing.patience)
            return self.state.reader.read(crashes.before_the_trace(self.output))
        return self.state.reader.read(self.output)

    def answer_to_an_aside(self) -> str | None:
        """The answer to a wait for Enter or a question before the game; None for anything else."""
        lines, last, _ = self.state.reader.read(self.output)
        if self.end is not End.WAITS or last.is_exact or not last.raw:
            return None
        wording = self.state.wording
        if wording.meanings(last) or skeleton(last) in wording.not_asides:
            return None
        if PRESS_ENTER.search(last.words):
            return ""
        is_first_prompt = last.text is self.state.reader.prompts[0]
        has_begun = self.typed is not None or is_first_prompt or any(line.values for line in lines)
        return None if has_begun else "y"

    def answer_aside(self, answer: str) -> None:
        asked = self.state.reader.read(self.output).last
        self.exchange(answer)
        is_asked_again = self.state.reader.read(self.output).last.raw == asked.raw
        if answer and is_asked_again and self.end is End.WAITS:
            # So that was the game itself, and the answer may have spoilt it.
            self.state.wording.not_asides.add(skeleton(asked))
            raise RunCutShort(EXACT_TEXT)

    def exchange(self, typed: str | None) -> None:
        self.state.timing.check_deadline()
        start = time.monotonic()
        if typed is not None:
            self.terminal.type_line(typed)
            self.log += typed + "\n"
        output, self.end = self.listener.listen(self.cue)
        self.state.note_reply(self.end, time.monotonic() - start)
        if self.end is End.FLOOD:
            output = output[:USUAL_REPLY]
        text = output.decode(errors="replace")
        self.output += "\n" + text if self.output else text
        self.log = (self.log + text)[-4000:]

    def cue(self, output: bytes) -> Cue:
        reader = self.state.reader
        lines, last, _ = reader.read(output[-USUAL_REPLY:].decode(errors="replace"))
        if last.text and last.raw == last.text.template and last.is_prompt:
            return Cue.PROMPT
        for ending in reader.endings:
            if any(line.text is ending or in_other_words(line, ending) for line in lines):
                return Cue.ENDING
        return Cue.UNKNOWN

    def crash_or_hang(self) -> str:
        """How the program crashed or hung, if it did."""
        return crashes.crash_or_hang(self.output, self.end, self.status)

    def passed_over_the_answer(self) -> bool:
        """Whether an empty answer got no reply, as with scanf. The prompt then still stands."""
        return self.typed == "" and self.end is End.WAITS and not self.output.strip()

    def shown(self) -> str:
        return last_lines(self.log)
