"""Names and limits that the compiled code and the rest of the product share."""

WHITE, BLACK = 0, 1
EMPTY, PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(7)
PIECE_NAMES = ("pawn", "knight", "bishop", "rook", "queen", "king")
PIECE_VALUES = (0, 100, 320, 330, 500, 900, 0, 0)

INFINITY = 32000
MATE = 31000
MATE_BOUND = 30000  # scores beyond this are mates
MAX_EVALUATION = MATE_BOUND - 1000
EXACT, LOWER, UPPER = range(3)

MIXER = 0x2545F4914F6CDD1D  # a multiplier for hashes

MAX_DEPTH = 64
MAX_PLY = 100
MAX_SCORE = 2**31 - 1  # of a move
MAX_RULES = 60  # of an orderer, and of a search
NO_RULE, HASH_RULE = 62, 63
CUTOFF_INDICES = 16  # the last takes in all later moves

# A node's kind is the sum of these flags, which describe the move that led to it.
TACTICAL_NODE, CHECK_NODE, QUIESCENCE_NODE = 1, 2, 4
MOVE_KINDS = ("quiet", "tactical", "quiet check", "tactical check")

# What the selective search tells terms and rules of, with whether a move comes with it.
EVENTS = {"on_enter": False, "on_table_cutoff": True, "on_research": True, "on_leave": False}
ENTER, TABLE_CUTOFF, RESEARCH, LEAVE = range(len(EVENTS))
