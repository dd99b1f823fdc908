"""The sampler `coordinate`: move one value a step either way, keep what helps, and shorten the step if nothing does.

This is how the author of the engine ViperMate tuned his capture table.
"""

from collections.abc import Sequence

from workbench.tuning.methods.walker import Proposal, Proposals, Walker, loss
from workbench.tuning.spaces.space import Space

SHARES = (1 / 4, 1 / 12, 1 / 24)  # of each range, where no steps are given


class CoordinateSampler(Walker):
    def __init__(self, space: Space, steps: Sequence[float] = ()) -> None:
        super().__init__(space)
        self.steps = steps

    def walk(self) -> Proposals:
        [best] = yield [Proposal(self.space.start)]
        tried = {tuple(self.space.start.values())}
        for step in self.steps or SHARES:
            before = None
            while best is not before:
                before = best
                for name, axis in self.space.axes.items():
                    centre = self.space.start | best.params
                    for value in axis.neighbours(centre[name], step, relative=not self.steps):
                        point = centre | {name: value}
                        if tuple(point.values()) not in tried:
                            tried.add(tuple(point.values()))
                            [trial] = yield [Proposal(point)]
                            best = min(best, trial, key=loss)
