// The twin of search.c and main.c.
mod probe;

fn after(key: u64, mv: u32) -> u64 {
    (key * 48271 + u64::from(mv) * 7919 + 1) % 2147483647
}

fn search(nodes: &mut u64, key: u64, depth: i32, beta: i32) -> i32 {
    let (value, moves, mut best) = ((key % 201) as i32 - 100, 1 + (key % 23) as u32, -1000);
    *nodes += 1;
    if depth <= 0 {
        return value;
    }
    if probe::may_leave(key) && value - 70 >= beta {
        if let Some(audit) = probe::audit_exit(depth, key, *nodes) {
            let missed = search(nodes, key, depth, beta) < beta;
            *nodes = audit.end(missed.then_some("standing"));
        }
        return beta;
    }
    let mut node = probe::Node::new(*nodes);
    for mv in 0..moves {
        if depth == 1 && mv == 5 {
            node.skip_quiets("late moves");
            break;
        }
        if mv == 2 {
            node.shortcut(mv, "futility");
            continue;
        }
        node.searches(*nodes);
        if mv > 2 && depth > 1 && -search(nodes, after(key, mv), depth - 2, 1 - beta) < beta {
            node.shortcut(mv, "reduction");
            continue;
        }
        best = best.max(-search(nodes, after(key, mv), depth - 1, 1 - beta));
        if best >= beta {
            node.cutoff(depth, if mv == 0 { "first" } else { ["even", "an \"odd\"\\\nérror"][mv as usize % 2] });
            break;
        }
    }
    if let Some(audit) = probe::audit_moves(depth, best >= beta, key, *nodes) {
        let culprit = (0..moves).find_map(|mv| {
            node.suspect(mv, mv > 4).filter(|_| -search(nodes, after(key, mv), depth - 1, 1 - beta) >= beta)
        });
        *nodes = audit.end(culprit);
    }
    best
}

fn main() {
    for line in std::io::stdin().lines().map_while(Result::ok) {
        if probe::command(&line) || line != "go" {
            continue;
        }
        let mut nodes = 0;
        for key in 1..=300 {
            search(&mut nodes, key as u64 * 1000003, 1 + key % 7, key % 181 - 90);
        }
        probe::report();
        println!("nodes {nodes}");
    }
}
