//! The move-ordering workbench's probe. It counts a search's cutoffs, and prints them as one `info string`.
//! Add `probe = []` to Cargo.toml's `[features]`, and build with `--features probe`; without that, every call is empty.
//! It serves one search thread.
//!
//! `nodes` is the engine's running count, as in `info nodes`. In the main search, not the quiescence search:
//!
//! ```text
//! let mut node = probe::Node::new(nodes);   before the move loop
//! node.searches(nodes);                     before each move that is searched
//! node.cutoff(depth, "killers");            where a move fails high, with the name of the stage that gave it
//! ```
//!
//! and `probe::report();` before `bestmove`.
//!
//! The audit is optional. It searches some nodes again, to find the refutations that pruning and reductions missed:
//!
//! ```text
//! if probe::command(&line) { continue; }    for each line of UCI input; it adds the option `Probe Audit`
//! if !probe::frozen() { ... }               around every write to the table, a history or a killer
//! node.shortcut(mv, "futility");            where a move is skipped, or its reduced search fails low
//! node.skip_quiets("late moves");           where all the quiet moves left are skipped
//! ```
//!
//! After the move loop of a zero-window node, unless beta is a mate score or a move is excluded:
//!
//! ```text
//! if let Some(audit) = probe::audit_moves(depth, best >= beta, key, nodes) {
//!     let culprit = legal_moves.find_map(|mv| {
//!         node.suspect(mv, is_quiet).filter(|_| (its score at depth - 1, not reduced) >= beta)
//!     });
//!     nodes = audit.end(culprit);
//! }
//! ```
//!
//! A rule that leaves such a node with a cutoff before its moves, as the null move does:
//!
//! ```text
//! if probe::may_leave(key) && the rule holds {
//!     if let Some(audit) = probe::audit_exit(depth, key, nodes) {
//!         let missed = search(this node, beta - 1, beta, depth) < beta;
//!         nodes = audit.end(missed.then_some("null move"));
//!     }
//!     return beta;
//! }
//! ```
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

const ON: bool = cfg!(feature = "probe");
const PLACES: i32 = 16; // the last place, and the last depth, take in all further ones
const DEPTHS: i32 = 128;
const DEEPEST_AUDIT: i32 = 6;

type Name = &'static str;

struct Counts {
    cutoffs_by_index: Vec<u64>,
    cutoffs_by_depth: Vec<u64>,
    first_cutoffs_by_depth: Vec<u64>,
    waste_by_depth: Vec<u64>,
    cutoffs_by_stage: BTreeMap<Name, u64>,
    waste_by_stage: BTreeMap<Name, u64>,
    audited_cutoffs: u64,
    missed_by_rule: BTreeMap<Name, u64>,
}

const NOTHING: Counts = Counts {
    cutoffs_by_index: Vec::new(),
    cutoffs_by_depth: Vec::new(),
    first_cutoffs_by_depth: Vec::new(),
    waste_by_depth: Vec::new(),
    cutoffs_by_stage: BTreeMap::new(),
    waste_by_stage: BTreeMap::new(),
    audited_cutoffs: 0,
    missed_by_rule: BTreeMap::new(),
};

static COUNTS: Mutex<Counts> = Mutex::new(NOTHING);
static AUDITS: AtomicBool = AtomicBool::new(false);
static FROZEN: AtomicBool = AtomicBool::new(false);
static AUDITED_KEY: AtomicU64 = AtomicU64::new(0);

fn counts() -> MutexGuard<'static, Counts> {
    COUNTS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn add(cells: &mut Vec<u64>, index: i32, size: i32, amount: u64) {
    let index = index.clamp(0, size - 1) as usize;
    cells.resize(cells.len().max(index + 1), 0);
    cells[index] += amount;
}

/// One node's move loop.
pub struct Node {
    opened: u64,
    waste: u64,
    searched: i32,
    shortcuts: Vec<(u32, Name)>,
    quiets_skipped_by: Option<Name>,
}

impl Node {
    #[inline]
    pub fn new(nodes: u64) -> Self {
        Self { opened: nodes, waste: 0, searched: 0, shortcuts: Vec::new(), quiets_skipped_by: None }
    }

    #[inline]
    pub fn searches(&mut self, nodes: u64) {
        if ON {
            self.waste = nodes - self.opened;
            self.searched += 1;
        }
    }

    #[inline]
    pub fn cutoff(&self, depth: i32, stage: Name) {
        if ON && !frozen() {
            let counts = &mut *counts();
            add(&mut counts.cutoffs_by_index, self.searched - 1, PLACES, 1);
            add(&mut counts.cutoffs_by_depth, depth, DEPTHS, 1);
            add(&mut counts.first_cutoffs_by_depth, depth, DEPTHS, u64::from(self.searched <= 1));
            add(&mut counts.waste_by_depth, depth, DEPTHS, self.waste);
            *counts.cutoffs_by_stage.entry(stage).or_default() += 1;
            *counts.waste_by_stage.entry(stage).or_default() += self.waste;
        }
    }

    #[inline]
    pub fn shortcut(&mut self, mv: u32, rule: Name) {
        if is_watching() {
            self.shortcuts.push((mv, rule));
        }
    }

    #[inline]
    pub fn skip_quiets(&mut self, rule: Name) {
        self.quiets_skipped_by = Some(rule);
    }

    /// The rule that kept this move from a search at the full depth.
    pub fn suspect(&self, mv: u32, is_quiet: bool) -> Option<Name> {
        let own = self.shortcuts.iter().find(|(shortened, _)| *shortened == mv);
        own.map(|(_, rule)| *rule).or(self.quiets_skipped_by.filter(|_| is_quiet))
    }
}

// ---- The audit

/// Whether the line was the probe's own.
#[inline]
pub fn command(line: &str) -> bool {
    if ON && line.trim() == "uci" {
        println!("option name Probe Audit type check default false");
    }
    let value = line.strip_prefix("setoption name Probe Audit value ").filter(|_| ON);
    value.map(|value| AUDITS.store(value.trim() == "true", Relaxed)).is_some()
}

#[inline]
pub fn frozen() -> bool {
    ON && FROZEN.load(Relaxed)
}

#[inline]
pub fn may_leave(key: u64) -> bool {
    !frozen() || AUDITED_KEY.load(Relaxed) != key
}

#[inline]
fn is_watching() -> bool {
    ON && AUDITS.load(Relaxed) && !frozen()
}

fn mix(word: u64) -> u64 {
    const MIXER: u64 = 0x2545_F491_4F6C_DD1D;
    let word = word.wrapping_mul(MIXER);
    (word ^ (word >> 32)).wrapping_mul(MIXER)
}

/// The search is frozen for as long as this lives.
#[must_use]
pub struct Audit {
    one_in: u64,
    nodes: u64,
}

impl Audit {
    /// A deep node is dear, but rare.
    fn draw(depth: i32, key: u64, nodes: u64) -> Option<Self> {
        let one_in = 16 >> depth.min(3);
        if (mix(mix(nodes) ^ key) >> 32) & (one_in - 1) != 0 {
            return None;
        }
        AUDITED_KEY.store(key, Relaxed);
        FROZEN.store(true, Relaxed);
        Some(Self { one_in, nodes })
    }

    /// Takes the rule that missed a refutation, if one did. Returns the count of nodes as it was before the audit.
    pub fn end(self, culprit: Option<Name>) -> u64 {
        if let Some(rule) = culprit {
            *counts().missed_by_rule.entry(rule).or_default() += self.one_in;
        }
        self.nodes
    }
}

impl Drop for Audit {
    fn drop(&mut self) {
        FROZEN.store(false, Relaxed);
    }
}

#[inline]
fn may_audit(depth: i32, failed_high: bool) -> bool {
    let may = is_watching() && (1..=DEEPEST_AUDIT).contains(&depth);
    if may && failed_high {
        counts().audited_cutoffs += 1;
    }
    may
}

#[inline]
pub fn audit_moves(depth: i32, failed_high: bool, key: u64, nodes: u64) -> Option<Audit> {
    (may_audit(depth, failed_high) && !failed_high).then(|| Audit::draw(depth, key, nodes))?
}

#[inline]
pub fn audit_exit(depth: i32, key: u64, nodes: u64) -> Option<Audit> {
    may_audit(depth, true).then(|| Audit::draw(depth, key, nodes))?
}

// ---- The report, which is JSON

fn named(cells: &BTreeMap<Name, u64>) -> String {
    let spell = |letter: char| match letter {
        '\0'..='\x1f' | '"' | '\\' => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.to_string(),
    };
    let pair = |(name, count): (&Name, &u64)| format!("\"{}\":{count}", name.chars().map(spell).collect::<String>());
    format!("{{{}}}", cells.iter().map(pair).collect::<Vec<_>>().join(","))
}

/// Prints the counts since the last report.
#[inline]
pub fn report() {
    if !ON {
        return;
    }
    let counts = std::mem::replace(&mut *counts(), NOTHING);
    let mut parts = vec![
        format!("\"cutoffs_by_index\":{:?}", counts.cutoffs_by_index),
        format!("\"cutoffs_by_depth\":{:?}", counts.cutoffs_by_depth),
        format!("\"first_cutoffs_by_depth\":{:?}", counts.first_cutoffs_by_depth),
        format!("\"waste_by_depth\":{:?}", counts.waste_by_depth),
        format!("\"cutoffs_by_stage\":{}", named(&counts.cutoffs_by_stage)),
        format!("\"waste_by_stage\":{}", named(&counts.waste_by_stage)),
    ];
    if AUDITS.load(Relaxed) {
        parts.push(format!("\"audited_cutoffs\":{}", counts.audited_cutoffs));
        parts.push(format!("\"missed_by_rule\":{}", named(&counts.missed_by_rule)));
    }
    println!("info string workbench-probe {{\"format\":1,{}}}", parts.join(","));
}
