// As add_on.c.
pub mod tables;

use std::cell::RefCell;

thread_local!(static ATTACKS: RefCell<[[u64; 64]; 6]> = RefCell::new([[0; 64]; 6]));

struct Toy([u64; 6]);

impl tables::Board for Toy {
    type Move = [u64; 3];
    fn squares(mv: Self::Move) -> (usize, usize) {
        (mv[0] as usize, mv[1] as usize)
    }
    fn attacks(piece: usize, square: usize, _occupied: u64) -> u64 {
        ATTACKS.with(|it| it.borrow()[piece][square])
    }
    fn piece(&self, square: usize) -> usize {
        self.0.iter().position(|it| (it >> square) & 1 == 1).unwrap()
    }
    fn holds(&self, mv: Self::Move) -> bool {
        mv[2] == 1
    }
}

fn main() {
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let mut numbers = line.split(' ').map(|it| it.parse::<u64>().unwrap());
        let mut next = || numbers.next().unwrap();
        let [count, ours, theirs, black, depth, in_check, lead] = [(); 7].map(|_| next());
        let pieces = [0, 1, 2, 3, 4, 5].map(|piece| {
            let squares = next();
            ATTACKS.with(|it| it.borrow_mut()[piece] = [(); 64].map(|_| next()));
            squares
        });
        let (black, in_check, depth, lead) = (black == 1, in_check == 1, depth as i32, lead as i32 - 1000);
        let node = tables::Node { pieces, ours, theirs, black, depth, in_check, lead };
        let moves: Vec<_> = (0..count).map(|_| [next(), next(), next()]).collect();
        let mut scores = vec![node.node_part(true, false, 0, 2000); moves.len()];
        node.add(&Toy(pieces), &moves, &mut scores, 2000);
        scores.iter().for_each(|score| println!("{score}"));
    }
}
