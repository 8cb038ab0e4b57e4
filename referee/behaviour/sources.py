"""What a submission's own files say. A word that they do not hold, it must have computed."""

from __future__ import annotations

import re

from referee.behaviour.values import rough

WORD = r"[^\W\d_]+"
QUOTED = re.compile(
    r'''(?s)""".*?"""|\'\'\'.*?\'\'\'|`[^`]{0,9999}`'''
    r"""|"(?:\\.|[^"\\\n]){0,9999}"|'(?:\\.|[^'\\\n]){0,9999}'"""
)
# Escapes and places for values, which would otherwise join the words around them.
NOT_TEXT = re.compile(r"(?:\\\w{1,5})?\[[0-9;]*m|\\[a-z]|%[-+0-9.]*l{0,2}[a-z]|\{[^{}\"']{0,80}\}")
LANGUAGES_OWN = {"true", "false", "none", "null", "nan", "inf", "infinity"}
SHORTEST_WORD = 3  # letters; a shorter one turns up anywhere by chance
LONGEST_JOIN = 40  # letters in a word that two strings make together


class Sources:
    def __init__(self, code: str, other_text: str = "") -> None:
        strings = [*(found[0] for found in QUOTED.finditer(code)), *other_text.splitlines()]
        self.strings: set[str] = set()  # each piece of each, as its letters alone
        self.quoted_words = set(LANGUAGES_OWN)
        for string in map(str.casefold, strings):
            self.quoted_words.update(re.findall(WORD, string))
            for piece in NOT_TEXT.split(string):
                words = re.findall(WORD, piece)
                self.quoted_words.update(words)
                self.strings.add("".join(words))
        self.bare_words = {word for word in re.findall(WORD, code) if len(word) >= SHORTEST_WORD}
        self.numbers = set(
            map(rough, re.findall(r"[0-9]{1,20}(?:\.[0-9]{1,20})?", code + other_text))
        )

    def hold(self, word: str) -> bool:
        folded = word.casefold()
        if folded in self.quoted_words or word in self.bare_words:
            return True
        # As in "Fizz" + "Buzz", or "apple" + "s".
        joins = range(SHORTEST_WORD, len(folded)) if len(folded) <= LONGEST_JOIN else range(0)
        return any({folded[:at], folded[at:]} <= self.quoted_words for at in joins)
