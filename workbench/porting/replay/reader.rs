// Plays the script of `workbench export --to replay` to your orderer.
//
// Implement `Engine`, and call `replay`. Moves are in UCI notation, and "-" is no move.

use std::collections::HashMap;

pub trait Engine {
    /// Empty the orderer's memory.
    fn clear(&mut self);
    /// Make this the node, at ply 0, and empty the hash table.
    fn root(&mut self, fen: &str);
    /// Go one ply down.
    fn play(&mut self, mv: &str);
    /// Let your orderer take these for the node, in place of your engine's. A move that is not listed has an SEE of 0.
    /// Then the script proves the port, whatever your piece values are.
    fn given(&mut self, evaluation: i64, see: HashMap<String, i64>);
    fn node(&mut self, depth: i64, alpha: i64, beta: i64, cut_node: bool, hash_move: &str);
    /// Store an entry for the node after the move, or for this one. The bound is 0 exact, 1 lower or 2 upper.
    fn entry(&mut self, mv: &str, depth: i64, score: i64, bound: i64);
    fn cutoff(&mut self, mv: &str, failed: &[&str]);
    fn new_search(&mut self);
    fn score(&mut self, mv: &str, past_horizon: bool) -> i64;
    /// Without these two, their lines are skipped.
    fn history(&mut self, _mv: &str) -> Option<i64> {
        None
    }
    /// The moves as your picker gives them.
    fn order(&mut self) -> Option<Vec<String>> {
        None
    }
}

/// Whether the line is met, and what was found. `Some(None)` if it expects nothing, and `None` if it is bad.
fn play_line(engine: &mut impl Engine, words: &[&str]) -> Option<Option<(bool, String)>> {
    let number = |word: &str| word.parse::<i64>().ok();
    let expect = |found: Option<i64>, wanted: &str| {
        number(wanted).map(|wanted| found.map(|found| (found == wanted, found.to_string())))
    };
    match *words {
        [] | ["replay", "1"] => (),
        ["clear"] => engine.clear(),
        ["root", ref fen @ ..] => engine.root(&fen.join(" ")),
        ["play", mv] => engine.play(mv),
        ["given", evaluation, ref rest @ ..] => {
            let see = rest.chunks(2).map(|pair| Some((pair[0].to_string(), number(pair.get(1)?)?)));
            engine.given(number(evaluation)?, see.collect::<Option<_>>()?)
        }
        ["node", depth, alpha, beta, cut, hash] => {
            engine.node(number(depth)?, number(alpha)?, number(beta)?, cut == "1", hash)
        }
        ["entry", mv, depth, score, bound] => engine.entry(mv, number(depth)?, number(score)?, number(bound)?),
        ["cutoff", mv, ref failed @ ..] => engine.cutoff(mv, failed),
        ["new_search"] => engine.new_search(),
        [kind @ ("score" | "horizon"), mv, wanted] => return expect(Some(engine.score(mv, kind == "horizon")), wanted),
        ["history", mv, wanted] => return expect(engine.history(mv), wanted),
        ["order", ref wanted @ ..] => {
            return Some(engine.order().map(|found| (found.iter().take(wanted.len()).eq(wanted), found.join(" "))));
        }
        _ => return None,
    }
    Some(None)
}

/// Prints each line that is not met, and returns how many there were.
pub fn replay(engine: &mut impl Engine, script: &str) -> Result<usize, String> {
    let (mut expected, mut wrong) = (0, 0);
    for (number, line) in (1..).zip(script.lines()) {
        let text = if line.starts_with("#given ") { &line[1..] } else { line };
        let words: Vec<_> = text.split_whitespace().take_while(|word| !word.starts_with('#')).collect();
        let played = play_line(engine, &words).ok_or(format!("line {number}: not a line of format 1 here: {line}"))?;
        if let Some((is_met, found)) = played {
            expected += 1;
            if !is_met {
                wrong += 1;
                println!("line {number}: found {found}: {line}");
            }
        }
    }
    if expected == 0 {
        return Err("the script expects nothing".into());
    }
    println!("{} of {expected} expectations met", expected - wrong);
    Ok(wrong)
}
