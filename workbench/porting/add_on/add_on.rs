// $title
//
// A bonus for quiet moves, to add to your engine's own history. It keeps no state.
// Squares run from a1 = 0 to h8 = 63. Pieces run from pawn = 0 to king = 5.
//
// Implement `Board`. Then call `Node::add` once for each list of quiet moves, when it holds their histories.
// Skip it unless `Node::pays`.
// A node costs one `attacks` for each enemy piece, and up to four for each of ours that is attacked. A move costs
// one, and a `holds` if only an equal or greater piece attacks its target.

// Make UCI options of these, and tune them by games.
/// The history that e times the odds of a refutation is worth.
pub const SCALE: i32 = $scale;
/// The least depth at which it pays.
pub const DEPTH: i32 = 1;
/// How far below beta it pays, in centipawns for each ply after the first.
pub const MARGIN: i32 = 70;

pub trait Board {
    type Move: Copy;
    /// A move's origin and target. Castling goes to the king's new square.
    fn squares(mv: Self::Move) -> (usize, usize);
    /// The squares that a knight, bishop, rook, queen or king attacks.
    fn attacks(piece: usize, square: usize, occupied: u64) -> u64;
    fn piece(&self, square: usize) -> usize;
    /// Whether the move's exchange value (SEE) is 0 or more.
    fn holds(&self, mv: Self::Move) -> bool;
}

pub struct Node {
    /// Of both colours.
    pub pieces: [u64; 6],
    pub ours: u64,
    pub theirs: u64,
    /// Whether Black is to move.
    pub black: bool,
    /// The plies that are left.
    pub depth: i32,
    pub in_check: bool,
    /// The static evaluation less beta, in centipawns.
    pub lead: i32,
}

// Where each table begins, and their cells. Each is 1000 times a log of the odds that a move refutes.
$tables

fn any(squares: u64) -> usize {
    usize::from(squares != 0)
}

fn each(squares: u64) -> impl Iterator<Item = usize> {
    let rest = |left: &u64| Some(left & (left - 1)).filter(|&it| it != 0);
    std::iter::successors(Some(squares).filter(|&it| it != 0), rest).map(|left| left.trailing_zeros() as usize)
}

fn pawn_attacks(pawns: u64, black: bool) -> u64 {
    let ahead = if black { pawns >> 8 } else { pawns << 8 };
    ((ahead >> 1) & 0x7F7F_7F7F_7F7F_7F7F) | ((ahead << 1) & 0xFEFE_FEFE_FEFE_FEFE)
}

fn scaled(total: i32, scale: i32) -> i32 {
    (i64::from(total) * i64::from(scale) / 1000) as i32
}

impl Node {
    /// In check there is little to order, and far below beta a quiet move hardly ever refutes.
    pub fn pays(&self, least_depth: i32, margin: i32) -> bool {
        !self.in_check && self.depth >= least_depth && self.lead >= -margin * (self.depth - 1)
    }

    fn depth_and_lead(&self) -> (usize, usize) {
        let lead = if self.in_check { 0 } else { ((self.lead + 275) / 25).clamp(1, 15) };
        (self.depth.clamp(1, 5) as usize - 1, lead as usize)
    }

    /// As the mover sees it, with the two wings alike.
    fn half_board(&self, square: usize) -> usize {
        let seen = square ^ (56 * usize::from(self.black)) ^ (7 * ((square >> 2) & 1));
        ((seen >> 1) & 28) | (seen & 3)
    }

    /// Those of these squares that none of our pieces defends.
    fn undefended<B: Board>(&self, squares: u64) -> u64 {
        let [pawns, knights, bishops, rooks, queens, kings] = self.pieces.map(|it| it & self.ours);
        let kinds = [(1, knights), (5, kings), (2, bishops | queens), (3, rooks | queens)];
        each(squares & !pawn_attacks(pawns, self.black))
            .filter(|&at| kinds.iter().all(|&(piece, ours)| B::attacks(piece, at, self.ours | self.theirs) & ours == 0))
            .fold(0, |found, at| found | (1 << at))
    }

    /// Prey is worth more than its attacker, or has no defender. 1 without any; 2 to 5 by its worth; 6 or 7 for a fork.
    fn threat(&self, attacked: u64, prey: u64) -> usize {
        let pieces = prey & !self.pieces[0];
        if prey.count_ones() > 1 {
            return 6 + usize::from(pieces.count_ones() > 1);
        }
        any(attacked) + any(prey) + any(pieces) + any(prey & self.pieces[3]) + 2 * any(prey & self.pieces[4])
    }

    /// Finds the seven cells that each move reads. Only a direct check counts as one.
    fn find<B: Board>(&self, board: &B, moves: &[B::Move], mut take: impl FnMut(usize, [usize; 7])) {
        let [pawns, knights, bishops, rooks, queens, kings] = self.pieces;
        let (occupied, king) = (self.ours | self.theirs, self.theirs & kings);
        let mut up_to = [pawn_attacks(pawns & self.theirs, !self.black); 6];
        for piece in 1..6 {
            let theirs = each(self.pieces[piece] & self.theirs);
            up_to[piece] = theirs.fold(up_to[piece - 1], |found, at| found | B::attacks(piece, at, occupied));
        }
        let (attacked, lesser) = (up_to[5], [0, up_to[0], up_to[0], up_to[2], up_to[3], up_to[4]]);
        let greater = [!pawns, rooks | queens, rooks | queens, queens, 0, 0];
        let prey = greater.map(|it| (self.theirs ^ king) & (it | !attacked));
        let loose = self.undefended::<B>(self.ours & attacked);
        let zone = B::attacks(5, king.trailing_zeros() as usize, occupied);
        let mut in_danger = (0..5).map(|piece| (piece + 1, self.ours & self.pieces[piece] & (lesser[piece] | loose)));
        let (hanging, hung) = in_danger.rfind(|it| it.1 != 0).unwrap_or((0, 0));
        let phase = (knights | bishops).count_ones() + 2 * rooks.count_ones() + 4 * queens.count_ones();
        let (stage, (depth, lead)) = (if phase <= 8 { 6 } else { 0 }, self.depth_and_lead());

        for (i, &mv) in moves.iter().enumerate() {
            let (origin, target) = B::squares(mv);
            let (piece, from, to) = (board.piece(origin), 1 << origin, 1 << target);
            let attacks = if piece > 0 { B::attacks(piece, target, occupied) } else { pawn_attacks(to, self.black) };
            let (met, cheap, check) = (any(attacked & to), any(lesser[piece] & to), any(attacks & king));
            let lost = usize::from(cheap > 0 || (met > 0 && !board.holds(mv)));
            let leaves = any(attacked & from) + any((loose | lesser[piece]) & from) + any(lesser[piece] & from);
            let threat = self.threat(attacks & self.theirs, attacks & prey[piece]);
            let cells = [
                URGENCY + 2 * (3 * ((16 * depth + lead) / 2) + (2 * check).max(usize::from(threat > 1))) + lost,
                ARRIVAL + 32 * (stage + piece) + self.half_board(target),
                DEPARTURE + 32 * (stage + piece) + self.half_board(origin),
                SAFETY + 4 * (4 * piece + leaves) + met + lost + cheap,
                THREAT + 2 * (8 * piece + threat) + lost,
                KING_ZONE + 4 * (2 * (stage + piece) + check) + (attacks & zone).count_ones().min(3) as usize,
                HANGING + 2 * (4 * hanging + 2 * any(hung & from) + any(hung & attacks)) + check,
            ];
            take(i, cells);
        }
    }

    /// Adds each move's own part to its score.
    pub fn add<B: Board>(&self, board: &B, moves: &[B::Move], scores: &mut [i32], scale: i32) {
        self.find(board, moves, |i, cells| scores[i] += scaled(cells.iter().map(|&at| i32::from(CELLS[at])).sum(), scale));
    }

    /// The part that all of a node's moves share. It changes no order, so add it only where history prunes or reduces.
    /// `after` is 0 after a null move, 1 after a quiet move and 2 after a capture.
    pub fn node_part(&self, cut_node: bool, hash_move: bool, after: usize, scale: i32) -> i32 {
        let (depth, lead) = self.depth_and_lead();
        let cell = OUTLOOK + 16 * (3 * (4 * depth + 2 * usize::from(cut_node) + usize::from(hash_move)) + after) + lead;
        scaled($bias + i32::from(CELLS[cell]), scale)
    }

    /// For `workbench train`: prints a zero-window node's quiet moves, with your history of each, and whether it holds beta.
    pub fn sample<B: Board>(&self, board: &B, moves: &[B::Move], history: &[i32], refutes: &[bool]) {
        print!("info string workbench-sample 1");
        self.find(board, moves, |i, cells| {
            print!(" {} {}", u8::from(refutes[i]), history[i]);
            cells.iter().for_each(|cell| print!(" {cell}"));
        });
        println!();
    }
}
