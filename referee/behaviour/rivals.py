"""The messages that the solution prints in place of each other, as "Too low" and "Too high"."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from referee.behaviour.messages import Message
from referee.behaviour.replies import ExpectedReply, ReplyId


class Rivals:
    def __init__(
        self,
        cases: Mapping[str, Sequence[ExpectedReply]],
        messages: Mapping[str, Message],
        check_time: Callable[[], None],
    ) -> None:
        self.messages = list(messages.values())
        self.rows = [message for message in self.messages if message.is_a_row]
        self.check_time = check_time
        self.replies_at: dict[tuple[str, str], set[ReplyId]] = defaultdict(set)  # by their place
        for case, replies in cases.items():
            for number, reply in enumerate(replies):
                self.replies_at[reply.place].add(ReplyId(case, number))

    def is_a_rival(self, other: Message, own: Message) -> bool:
        """Whether some recorded reply has the `other` message where `own` could have been."""
        is_alike = bool(other.example.words) and bool(other.sizes & own.sizes)
        always_comes_with_it = other.replies.keys() >= own.replies.keys() and not other.is_a_row
        if other is own or not is_alike or always_comes_with_it:
            return False
        shared_places = own.places & other.places
        for reply, count in other.replies.items():
            is_at_a_shared_place = any(reply in self.replies_at[place] for place in shared_places)
            if is_at_a_shared_place and (reply not in own.replies or count > 1):
                return True
        return False

    def has_a_rival(self, own: Message) -> bool:
        self.check_time()
        is_always_there = all(self.replies_at[place] <= own.replies.keys() for place in own.places)
        # A message that is in every reply at its place can give way only to a further row.
        others = self.rows if is_always_there else self.messages
        return any(self.is_a_rival(other, own) for other in others)
