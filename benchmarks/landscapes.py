"""Made-up tuning problems whose best values are known. A seed gives 30 of them, six of each kind.

| kind | each value that matters |
|---|---|
| slopes | costs more the further it is from its best, in a line or in a parabola |
| valleys | is a slope too, but the slopes are turned, so that the best of one value depends on the others |
| stairs | changes the cost only at a few edges, which lie within a thousandth of its range up to all of it |
| windows | gains only in a window: at the edge of a cliff, as in engines, or on an island in a plain |
| mixed | is any of a slope, stairs and a window |

A problem has 1 to 30 values that matter, and up to three that do not. A range is 20 to 3,000,000 wide. Each position
has luck of its own, which changes whenever a value comes to another stair, as a real search's nodes do. A third of the
problems have no luck at all.
"""

import bisect
import math
import random
import zlib
from dataclasses import dataclass, field, replace

import numpy as np

from workbench import Count

SIZES = (1, 2, 4, 8, 16, 30)  # the values that matter, in the six problems of a kind
LUCKS = (0, 0.02, 0.08)  # the standard deviation of a position's log nodes
MOST_COST = 0.5  # of one value, as a log of nodes
NORMALS = np.random.default_rng(0).normal(size=100_003)


@dataclass(frozen=True)
class Slope:
    start: int
    high: int
    best: int
    gain: float
    power: int

    def stair(self, value):
        return value

    def cost(self, value):
        return min(self.gain * abs((value - self.best) / (self.start - self.best)) ** self.power, MOST_COST)


@dataclass(frozen=True)
class Stairs:
    start: int
    high: int
    edges: list[int]  # the first value of each stair but the lowest
    costs: list[float]  # of each stair

    def stair(self, value):
        return bisect.bisect_right(self.edges, value)

    def cost(self, value):
        return self.costs[self.stair(value)]


def _width(chance):
    return round(10 ** chance.uniform(1.3, 6.5))


def _start_and_goal(chance, high):
    """Two values of a range that lie at least a tenth of it apart."""
    while True:
        start, goal = (round(high * chance.uniform(0.1, 0.9)) for _ in range(2))
        if abs(start - goal) >= high / 10:
            return start, goal


def slope(chance, gain):
    high = _width(chance)
    start, best = _start_and_goal(chance, high)
    return Slope(start, high, best, gain, chance.choice([1, 2]))


def _maybe_mirrored(chance, rising):
    """Half of the time, turn the range around."""
    if chance.random() < 0.5:
        return rising
    edges = [rising.high + 1 - edge for edge in reversed(rising.edges)]
    return Stairs(rising.high - rising.start, rising.high, edges, rising.costs[::-1])


def stairs(chance, gain):
    """From the start, the stairs go down to the best one, and then up more steeply."""
    high = _width(chance)
    start, first_edge = sorted(_start_and_goal(chance, high))
    zone = max(round((high - first_edge) * 10 ** chance.uniform(-3, 0)), min(8, high - first_edge))
    edges = sorted({first_edge + chance.randrange(zone) for _ in range(chance.randint(3, 12))})
    best = chance.randint(1, len(edges))
    rise = gain * chance.uniform(0.5, 2)
    down = [gain * (best - stair) / best for stair in range(best + 1)]
    up = [min(rise * stair, MOST_COST) for stair in range(1, len(edges) - best + 1)]
    return _maybe_mirrored(chance, Stairs(start, high, edges, down + up))


def window(chance, gain):
    high = _width(chance)
    start, edge = sorted(_start_and_goal(chance, high))
    is_island = chance.random() < 0.25
    share = chance.uniform(0.03, 0.1) if is_island else 10 ** chance.uniform(-5.5, -1)
    beyond = gain if is_island else gain + chance.uniform(0.03, 0.3)
    edges = [edge, edge + math.ceil(share * high)]
    return _maybe_mirrored(chance, Stairs(start, high, edges, [gain, 0, beyond]))


def any_shape(chance, gain):
    return chance.choice([slope, stairs, window])(chance, gain)


KINDS = {"slopes": slope, "valleys": slope, "stairs": stairs, "windows": window, "mixed": any_shape}


@dataclass(frozen=True)
class Landscape:
    """A searcher for `workbench.tune`. Its `cost` is 0 at the best values."""

    name: str
    kind: str
    shapes: dict[str, Slope | Stairs]
    luck: float
    gain: float  # the cost at the start
    turn: np.ndarray | None = field(default=None, repr=False)  # of a valley, from the slopes to its own directions
    parameters: dict[str, int] = field(default_factory=dict)
    exact_search = "made up"

    @property
    def ranges(self):
        return {name: [0, shape.high] for name, shape in self.shapes.items()}

    def with_parameters(self, values):
        return replace(self, parameters=self.parameters | values)

    def _height_in_valley(self, values):
        slopes = {name: shape for name, shape in self.shapes.items() if isinstance(shape, Slope)}
        offsets = [(values[name] - shape.best) / shape.high for name, shape in slopes.items()]
        return float(np.square(self.turn @ offsets).sum())

    @property
    def cost(self):
        if self.turn is None:
            return sum(shape.cost(self.parameters[name]) for name, shape in self.shapes.items())
        starts = {name: shape.start for name, shape in self.shapes.items()}
        return min(self.gain * self._height_in_valley(self.parameters) / self._height_in_valley(starts), 2)

    def search(self, positions, depth, stop):
        seeds = np.array([zlib.crc32(f"{position.fen} {depth}".encode()) for position in positions], np.int64)
        logs = math.log(1e6) + self.cost + NORMALS[seeds % len(NORMALS)]
        for name, shape in self.shapes.items():
            stair = zlib.crc32(f"{name} {shape.stair(self.parameters[name])}".encode())
            logs += self.luck / math.sqrt(len(self.shapes)) * NORMALS[(seeds ^ stair) % len(NORMALS)]
        return [Count(round(nodes), seconds=1) for nodes in np.exp(logs)]


def _turn(chance, size):
    """A random rotation, after which the steepest direction is five times as steep as the flattest."""
    rotation, _ = np.linalg.qr(np.random.default_rng(chance.getrandbits(32)).normal(size=(size, size)))
    return np.geomspace(1, 5, size)[:, None] * rotation


def landscape(name, kind, size, luck, chance):
    gain = chance.uniform(0.03, 0.06) * size**0.35
    weights = [chance.expovariate(1) + 0.1 for _ in range(size)]
    shapes = [KINDS[kind](chance, gain * weight / sum(weights)) for weight in weights]
    shapes += [Stairs(50, 100, [], [0]) for _ in range(chance.randint(0, 3))]
    chance.shuffle(shapes)
    named = {f"x{number}": shape for number, shape in enumerate(shapes)}
    turn = _turn(chance, size) if kind == "valleys" else None
    return Landscape(name, kind, named, luck, gain, turn, {name: shape.start for name, shape in named.items()})


def landscapes(seed):
    chance = random.Random(seed)
    found = []
    for kind in KINDS:
        lucks = chance.sample(LUCKS * 2, len(SIZES))
        for size, luck in zip(SIZES, lucks, strict=True):
            found.append(landscape(f"{kind}-{size}", kind, size, luck, chance))
    return found
