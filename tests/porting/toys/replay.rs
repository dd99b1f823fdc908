// As replay.c.
pub mod reader;

use std::collections::HashMap;

#[derive(Default)]
struct Toy(i64, HashMap<String, i64>);

impl reader::Engine for Toy {
    fn clear(&mut self) {}
    fn root(&mut self, _: &str) {}
    fn play(&mut self, _: &str) {}
    fn given(&mut self, evaluation: i64, see: HashMap<String, i64>) {
        *self = Toy(evaluation, see);
    }
    fn node(&mut self, _: i64, _: i64, _: i64, _: bool, _: &str) {}
    fn entry(&mut self, _: &str, _: i64, _: i64, _: i64) {}
    fn cutoff(&mut self, _: &str, _: &[&str]) {}
    fn new_search(&mut self) {}
    fn score(&mut self, mv: &str, _: bool) -> i64 {
        3 * self.1.get(mv).unwrap_or(&0) + self.0
    }
}

fn main() {
    let played = reader::replay(&mut Toy::default(), &std::io::read_to_string(std::io::stdin()).unwrap());
    std::process::exit(played.inspect_err(|why| eprintln!("{why}")).map_or(2, |wrong| i32::from(wrong > 0)));
}
