"""What can be decided."""

from enum import StrEnum
from typing import NamedTuple


class Action(StrEnum):
    """From the most promising to the least."""

    USE = "use it"
    DEEPEN = "try other depths"
    PLAY = "play a match"
    TEST = "test it on unseen positions"
    FINISH = "raise max_nodes"
    KEEP = "keep the original"
    MEND = "mend it"


class Ruling(NamedTuple):
    action: Action
    worse: bool = False  # a loss is shown
    trust: str = ""
    advice: str = ""  # where it says more than the action does
