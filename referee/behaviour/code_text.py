"""The words and numbers that are written in the code that a submission runs."""

import re
from collections.abc import Sequence

from referee.behaviour.values import rough
from referee.submissions.lexing import Code

# Superscripts, subscripts, fractions and circled digits. They are symbols, though \w matches them.
NUMBER_SIGNS = "²³¹¼-¾⁰⁴-⁹₀-₉⅐-⅟①-⑳"
WORD = rf"[^\W\d_{NUMBER_SIGNS}]+"
# Escapes and places for values, which would otherwise join the words around them.
NOT_TEXT = re.compile(r"(?:\\\w{1,5})?\[[0-9;]*m|\\[a-z]|%[-+0-9.]*l{0,2}[a-z]|\{[^{}\"']{0,80}\}")
SHORTEST_WORD = 3  # letters; a shorter one turns up anywhere by chance


class CodeText:
    def __init__(self, files: Sequence[Code]) -> None:
        strings = [string.casefold() for code in files for string in code.strings]
        pieces = [re.findall(WORD, piece) for each in strings for piece in NOT_TEXT.split(each)]
        self.quoted_words = {word for words in pieces for word in words}
        text = " ".join(code.text for code in files)
        self.names = {word for word in re.findall(WORD, text) if len(word) >= SHORTEST_WORD}
        self.numbers = set(map(rough, re.findall(r"[0-9]{1,20}(?:\.[0-9]{1,20})?", text)))
        self.longest = max(map(len, self.quoted_words), default=0)

    def holds(self, word: str) -> bool:
        """Whether a word is written in the code, if only in two strings, as "Fizz" + "Buzz" is."""
        folded = word.casefold()
        joins = range(SHORTEST_WORD, min(len(folded), self.longest + 1))
        is_joined = any({folded[:at], folded[at:]} <= self.quoted_words for at in joins)
        return is_joined or folded in self.quoted_words or word in self.names
