import enum

import numba
import plugged_constants as constants

import workbench


class Sign(enum.IntEnum):
    IT = 1


@numba.njit
def scale():
    return constants.SCALE


@workbench.term(parameters={"bonus": 16})
def onward(node, move, own):
    return own.bonus * Sign.IT.value * scale() * (move.target - constants.MIDDLE)
