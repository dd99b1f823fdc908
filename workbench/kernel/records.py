"""All of a search's state, as NumPy records. Compiled code passes them by address and never allocates.

A bitboard is a signed 64-bit integer, since Numba turns a mix of signed and unsigned ones into floats.
"""

from typing import TYPE_CHECKING, Any, TypeAlias

import numba
import numpy as np

from workbench.kernel.constants import CUTOFF_INDICES, EVENTS, HASH_RULE, MAX_DEPTH, MAX_PLY, MAX_RULES
from workbench.kernel.native import pointer_to

MAX_MOVES = 448  # fifteen queens' moves, their captures once more, and padding for the sort
MAX_CAPTURES = 128
PAWN_SLOTS = 2**12
RULE_HOOKS = ("window", "correct", "exit", "lower", "skip", "extend", "reduce", "search_again", "horizon_skip")
MAX_PLAYED = 100  # no earlier position can recur before the fifty-move rule ends the game


def record(**fields: Any) -> Any:
    return np.dtype(list(fields.items()), align=True)


if TYPE_CHECKING:
    Board: TypeAlias = Any
    Frame: TypeAlias = Any
    State: TypeAlias = Any
    Entry: TypeAlias = Any
else:
    Board = record(
        pieces=("i8", 7),  # by type, both colours
        ours="i8",  # the pieces of the side to move
        theirs="i8",
        key="i8",
        checkers="i8",
        squares=("u1", 64),  # piece types
        material="i4",  # for the side to move
        placement="i4",  # likewise, without the kings
        halfmoves="i4",
        side="i1",
        rights="i1",
        en_passant="i1",  # 0 unless a pawn stands ready to take
    )

    # One node on the path from the root.
    Frame = record(
        board=Board,
        ply="i8",
        depth="i8",  # 0 at the horizon and past it
        alpha="i8",
        beta="i8",
        move="i8",  # that led here; 0 at the root and after a null move
        moved="i8",  # the piece that made it
        taken="i8",
        hash_move="i8",
        cut_node="?",  # a zero-window node that is expected to fail high
        sound="?",  # the listed moves are known not to lose material
        knows_checks="?",
        knows_threats="?",
        knows_exchanges="?",
        best_exchange="i8",
        sound_captures="i8",
        check_squares=("i8", 7),  # from where each piece type would give check
        discoverers="i8",
        threats=("i8", 7),  # the squares attacked by enemy pieces of each type or a lower one
        stage="i8",
        size="i8",
        tried="i8",
        sort_at="i8",
        wasted_at_first="i8",  # `state.wasted` as the first move was taken, and as the latest was
        wasted_at_latest="i8",
        moves=("i8", MAX_MOVES),  # plain moves when generated, sort keys once scored
        evaluated_key="i8",  # the position that the tapered evaluation last saw here
        evaluated="i8",
        # For the selective search.
        raw="i8",  # the evaluation, as the table keeps it; -INFINITY in check
        static="i8",  # the same, corrected by the rules
        estimate="i8",  # the same, corrected by the table
        principal="?",
        improving="?",
        excluded="i8",
        history_of="i8",  # the move whose history was last asked for
        history="i8",
        best="i8",  # the score so far
        best_move="i8",  # the last that raised alpha
        move_score="i8",  # of the move that was searched last
        reduction="i8",  # of the search that is under way below
        asked_without="i8",  # the last search without a move that a rule asked for, and its score
        score_without="i8",
        knows_captures="?",
        capture_count="i8",
        captures=("i2", MAX_CAPTURES),
        line_length="i8",
        rule="i8",  # the index of the rule that spoke last
        full_depth="i8",  # before any rule lowered it
        left_by="i8",  # the rules that left the node, lowered its depth and cut off its quiet moves
        lowered_by="i8",
        quiets_cut_by="i8",
        shortened="i8",
        shortcuts=("i4", 256),  # each move that was skipped, or searched only at a reduced depth, above its rule
    )

    Entry = record(key="i8", move="i2", score="i2", depth="i1", bound="i1", generation="i2")

    # To add a counter, name it here and count in it. Results then show it, by rule or stage if it ends so.
    Counters = record(
        uses_by_rule=("i8", MAX_RULES),  # how often each of a search's rules took effect
        cutoffs_by_depth=("i8", MAX_DEPTH + 1),
        first_cutoffs_by_depth=("i8", MAX_DEPTH + 1),
        waste_by_depth=("i8", MAX_DEPTH + 1),  # the nodes under the moves that were tried before a cutoff
        waste_by_stage=("i8", HASH_RULE + 1),  # the same, by the orderer's rule of the move that cut off
        collisions="i8",  # entries of another position that a short key let through
    )

    State = record(
        # Hooks: addresses of compiled functions (state, frame, number) -> number; 0 for none.
        score="i8",  # turn the moves from this index on into sort keys
        score_horizon="i8",
        at_once="i8",  # whether this node scores all its moves together
        on_cutoff="i8",
        history="i8",  # of this move, for reductions
        evaluate="i8",
        rules=record(**dict.fromkeys(RULE_HOOKS, "i8")),
        listeners=("i8", (len(EVENTS), 2)),  # the orderer's and the rules'
        aside="i8",  # searches for a rule
        audit="i8",  # is shown each zero-window node's score
        # The orderer.
        storage="i8",  # the address of its numbers and memory
        observer="i8",  # the address of whatever a hook that wraps the orderer's needs
        line="i8",  # the last line that a plug-in reached
        hash_first="?",
        staged="?",
        stage_floor="i8",
        tie_seed="i8",
        # Settings.
        selective="?",
        constants="i8",  # the address of the rules' numbers
        pvs="?",
        mtdf="?",
        aspiration_window="i8",
        root_order="i8",
        iid_depth="i8",  # past any depth where there is no internal deepening
        iid_reduction="i8",
        iid_everywhere="?",
        quiescence="?",
        piece_squares="?",
        null_move="?",
        lmr="?",
        null_reductions=("i8", MAX_DEPTH + 1),  # by depth; -1 for no null move
        reductions=("i1", (2, MAX_DEPTH + 1, 256)),  # by principal variation, depth and move number
        lmr_history="i8",
        lmr_history_relief="i8",
        max_nodes="i8",
        until_mate="?",  # go no deeper than a mate that is found
        # The table.
        table="i8",
        table_mask="i8",  # 0 for no table
        key_mask="i8",  # the bits of an entry's key that must match
        short_key="i8",  # those that `key_bits` leaves of them; 0 for whole keys
        generation="i8",
        oldest="i8",
        frozen="?",  # search without changing the table or the orderer's memory
        # Results.
        stop="i8",  # the address of a flag
        checkpoint="i8",
        nodes="i8",
        wasted="i8",  # of those, the ones under a move that was tried before another cut off
        path_draws="i8",
        root_move="i8",
        best_move="i8",
        best_score="i8",
        reached="i8",  # the depth of the last whole iteration
        reached_score="i8",
        root_marks=("i8", MAX_MOVES),  # the count as each root move's search began
        root_scores=("i8", MAX_MOVES),
        root_known="i8",  # the root's moves that have been searched, what orders them, and the last best one
        root_moves=("i8", MAX_MOVES),
        root_values=("i8", MAX_MOVES),
        root_leader="i8",
        nodes_by_ply=("i8", (MAX_PLY + 2, 8)),  # and by kind
        cutoffs_by_index=("i8", CUTOFF_INDICES),
        cutoffs_by_rule=("i8", HASH_RULE + 1),
        counters=Counters,
        # The path.
        played="i8",
        keys=("i8", MAX_PLAYED + MAX_PLY + 2),
        frames=(Frame, MAX_PLY + 3),
        spare=("i8", MAX_MOVES),
        # For the selective search.
        root_depth="i8",
        failures="i8",  # of the root's window, in this iteration
        asked=record(depth="i8", alpha="i8", beta="i8", move="i8"),
        lines=("i2", (MAX_PLY + 2, MAX_PLY + 2)),  # the principal variation from each ply on
        best_line=("i2", MAX_PLY + 2),
        best_length="i8",
        auditor="i8",  # the address of what the audit needs
        # What the tapered evaluation found for some pawns and kings.
        pawn_table=(record(white="i8", black="i8", kings="i8", lead="i8"), PAWN_SLOTS),
    )

HOOK = numba.int64(numba.from_dtype(State), numba.from_dtype(Frame), numba.int64)
state_at = pointer_to(State)
entry_at = pointer_to(Entry)


def hook_address(dispatcher: Any) -> int:
    """Compile a function as a hook. The address is good for as long as the process runs."""
    dispatcher.compile(HOOK)
    compiled = dispatcher.overloads[HOOK.args]
    return compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
