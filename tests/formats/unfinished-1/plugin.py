import workbench

MIDDLE = 4


@workbench.term(parameters={"bonus": workbench.Parameter(16, 0, 64)})
def homeward(node, move, own):
    return own.bonus * abs(move.target // 8 - MIDDLE)
