"""Steps from cell to cell, for the kernels that follow a match through its grid."""

from ..aot import helper
from ..model.directions import STEPS

# Two bits for each direction. To index STEPS would compile to a jump that is hard to foresee.
DOWN, ACROSS = (sum(step[axis] + 1 << 2 * at for at, step in enumerate(STEPS)) for axis in (0, 1))


@helper
def steps_of(direction: int) -> tuple[int, int]:
    return (DOWN >> 2 * direction & 3) - 1, (ACROSS >> 2 * direction & 3) - 1


@helper
def step_round(place: int, step: int, size: int) -> int:
    """One step along a row or column, which comes back in at the opposite edge."""
    place += step
    return size - 1 if place < 0 else 0 if place == size else place
