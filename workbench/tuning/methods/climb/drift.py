"""The drift, which finds many small gains at once.

All the values are shifted, and then shifted the opposite way, and both points are searched on fresh groups. The values
drift toward the better of the two. The shifts are rows of a Hadamard matrix, so one value's effect does not blur
another's. The result is the mean of the second half of the path.
"""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress

import numpy as np

from workbench.measure.estimates import Floats
from workbench.tuning.methods.probes import Groups, Prober, Sample, Spent
from workbench.tuning.spaces.axes import Range
from workbench.tuning.spaces.space import Point

PACE = 4.0  # sets the length of each step: luck alone moves a value by about this many shifts over the whole drift
PAIR = 20  # positions, for each point of a mirrored pair
TAMED = 3  # no group's difference counts for more than this many times the usual difference
MOST_PAIRS = 1024
MOST_PAIRS_WITH_BUILDS = 32


def _signs(size: int, generator: np.random.Generator) -> Iterator[Floats]:
    """Yield rows of `size` signs without end. Over each block of rows, any two columns agree as often as not."""
    from scipy.linalg import hadamard

    power_of_two = 1 << max(size - 1, 1).bit_length()
    matrix = hadamard(power_of_two)
    while True:
        columns = matrix[:, generator.permutation(len(matrix))[:size]] * generator.choice([-1, 1], size)
        yield from generator.permutation(columns)


def _tamed_mean(logs: Floats, usual: float) -> float:
    """A mean in which no single group outweighs the rest."""
    return float(np.clip(logs, -TAMED * usual, TAMED * usual).mean())


class Drift:
    def __init__(self, prober: Prober, centre: Point, axes: Mapping[str, Range], shifts: Mapping[str, float]) -> None:
        """Each of the `shifts` is a share of its value's range."""
        self.prober = prober
        self.centre = centre
        self.axes = axes
        half_steps = [(axis.step or 0) / axis.span / 2 for axis in axes.values()]
        self.shifts = np.maximum([shifts[name] for name in axes], half_steps)
        self.points: list[Point] = []  # that it has searched

    def _point_at(self, units: Floats) -> Point:
        values = {name: axis.from_unit(unit) for (name, axis), unit in zip(self.axes.items(), units, strict=True)}
        return self.centre | values

    def _number_of_pairs(self, budget: int) -> int:
        groups = self.prober.groups
        groups_per_point = max(round(PAIR * len(groups) / sum(map(len, groups))), 1)
        most = MOST_PAIRS_WITH_BUILDS if self.prober.plan.start.build_seconds else MOST_PAIRS
        return min(budget // (2 * groups_per_point), most)

    def run(self, budget: int, generator: np.random.Generator, fixed_groups: Groups = ()) -> Point:
        """Search up to `budget` groups, and return where the values have drifted to.

        With `fixed_groups`, every pair is searched on those, and on no fresh ones.
        """
        pairs = self._number_of_pairs(budget)
        path = [np.array([axis.to_unit(self.centre[name]) for name, axis in self.axes.items()])]
        spreads = []  # of each pair: how far its two points' costs lie apart in a group
        leads = []  # of each pair: by how much its first point is better
        least_left = self.prober.left - budget
        with suppress(Spent):
            for number, signs in zip(range(pairs), _signs(len(self.axes), generator), strict=False):
                shift = signs * self.shifts
                points = [self._point_at(path[-1] + shift), self._point_at(path[-1] - shift)]
                size = max((self.prober.left - least_left) // (2 * (pairs - number)), 1)
                up, down = self.prober.costs(points, fixed_groups or Sample(self.prober).first(size))
                self.points += points
                gaps = np.nan_to_num(down - up)
                spreads.append(np.abs(gaps).mean())
                leads.append(_tamed_mean(gaps, float(np.mean(spreads))))
                usual_lead = math.sqrt(np.mean(np.square(leads))) or 1
                step = shift * leads[-1] / usual_lead * PACE / math.sqrt(pairs)
                path.append(np.clip(path[-1] + step, 0, 1))
                if self.prober.left <= least_left:
                    break
        return self._point_at(np.mean(path[len(path) // 2 :], axis=0)) if any(leads) else self.centre
