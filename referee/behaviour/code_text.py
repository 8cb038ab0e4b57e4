"""The words and numbers that are written in the code that a submission runs.

A printed word that is nowhere in the code must have been computed, so it counts as a value.
"""

import re
from collections.abc import Sequence

from referee.behaviour.lines import WORD
from referee.behaviour.values import lookup_key
from referee.submissions.lexing import Code

# Escapes and places for values, which would otherwise join the words around them.
NOT_TEXT = re.compile(r"(?:\\\w{1,5})?\[[0-9;]*m|\\[a-z]|%[-+0-9.]*l{0,2}[a-z]|\{[^{}\"']{0,80}\}")
NUMBER_IN_CODE = re.compile(r"[0-9]{1,20}(?:\.[0-9]{1,20})?")
SHORTEST_WORD = 3  # letters; a shorter one turns up anywhere by chance


class CodeText:
    def __init__(self, files: Sequence[Code]) -> None:
        self.quoted_words: set[str] = set()  # in its strings, in lower case
        for file in files:
            for string in file.strings:
                self.quoted_words.update(re.findall(WORD, NOT_TEXT.sub(" ", string.casefold())))
        self.longest_quoted_word = max(map(len, self.quoted_words), default=0)
        text = " ".join(file.text for file in files)
        self.words = {word for word in re.findall(WORD, text) if len(word) >= SHORTEST_WORD}
        self.numbers = {lookup_key(number) for number in NUMBER_IN_CODE.findall(text)}

    def holds(self, word: str) -> bool:
        """Whether a word is written in the code, as a name or in one or two strings."""
        lower = word.casefold()
        return word in self.words or lower in self.quoted_words or self.is_two_quoted_words(lower)

    def is_two_quoted_words(self, word: str) -> bool:
        """Whether two words of its strings make up this one, as "fizz" and "buzz" do "fizzbuzz"."""
        for cut in range(SHORTEST_WORD, min(len(word), self.longest_quoted_word + 1)):
            if word[:cut] in self.quoted_words and word[cut:] in self.quoted_words:
                return True
        return False
