//! Who played in a tournament, who survived each phase, and why the winner won.

use std::fmt;

use crate::rows::finite;
use crate::units::Units;

/// The account of a [`Tournament`](super::Tournament). Players are named by their position in
/// `players`, and it displays as a few lines of text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// The pool.
    pub players: Vec<Player>,
    /// One a level, from the least sparse down.
    pub rounds: Vec<Round>,
    /// The winner.
    pub winner: usize,
    /// Why it won.
    pub verdict: Verdict,
    /// The noise scale that was estimated, in the target's units; 1 for labels.
    pub noise_scale: f64,
    /// The number of outliers that the blocks of each phase were to survive.
    pub outliers: usize,
}

/// A member of the pool.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Player {
    /// How it was made.
    pub origin: Origin,
    /// The number of its coefficients that are not zero.
    pub non_zeros: usize,
    /// The most by which another player's median-of-means loss is lower, in the loss's units.
    pub worst_defeat: f64,
}

/// How a player was made. A `share` is its lambda over lambda0, unless the user gave lambda.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// By minmax MOM on the training half.
    Minmax {
        /// The number of blocks.
        blocks: usize,
        /// Its place on the lambda path.
        share: Option<f64>,
    },
    /// By ERM on a random part of the training half.
    Subsample {
        /// The number of its rows.
        rows: usize,
        /// Its place on the lambda path.
        share: Option<f64>,
    },
    /// The user entered it.
    Entered,
}

/// The first three phases at one level.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Round {
    /// The level's number of non-zeros, for a norm that has a hierarchy.
    pub sparsity: Option<usize>,
    /// The number of blocks.
    pub blocks: usize,
    /// Those who are near enough to a vector that sparse.
    pub players: Vec<usize>,
    /// For each of them who lost a match that the referee allowed, one such match.
    pub eliminations: Vec<Defeat>,
    /// Those who lost none.
    pub survivors: Vec<usize>,
    /// For each survivor who lost at home in the champions league, one such match.
    pub home_defeats: Vec<Defeat>,
    /// Those who won every home match.
    pub champions: Vec<usize>,
}

/// A lost match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Defeat {
    /// Who lost.
    pub loser: usize,
    /// Who won.
    pub winner: usize,
}

/// Why the winner won. A `level` is a position in [`Record::rounds`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It alone was a champion of every level down to this one, and nobody went deeper.
    OnlyChampion {
        /// The deepest level.
        level: usize,
    },
    /// Several were, and its worst defeat is the smallest of theirs.
    SmallestDefeat {
        /// The deepest level.
        level: usize,
        /// Those several.
        finalists: Vec<usize>,
    },
    /// The first level had no champion, and its worst defeat is the smallest of the pool.
    NoChampion,
}

impl Record {
    pub(crate) fn restore(&mut self, units: &Units) {
        self.noise_scale = finite(self.noise_scale * units.unit);
        for player in &mut self.players {
            player.worst_defeat = units.restore_loss(player.worst_defeat);
        }
    }
}

impl Origin {
    pub(super) fn share(self) -> Option<f64> {
        match self {
            Self::Minmax { share, .. } | Self::Subsample { share, .. } => share,
            Self::Entered => None,
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Minmax { blocks: 1, .. } => write!(f, "ERM")?,
            Self::Minmax { blocks, .. } => write!(f, "minmax MOM on {blocks} blocks")?,
            Self::Subsample { rows, .. } => write!(f, "ERM on {rows} random rows")?,
            Self::Entered => write!(f, "entered")?,
        }
        self.share().map_or(Ok(()), |share| write!(f, " at {share} lambda0"))
    }
}

/// Players and levels count from 1 here.
impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "level  sparsity  blocks  played  survived  champions")?;
        for (level, round) in (1..).zip(&self.rounds) {
            let sparsity = round.sparsity.map_or("any".to_owned(), |s| s.to_string());
            let champions: Vec<_> = round.champions.iter().map(|f| format!("#{}", f + 1)).collect();
            let champions = if champions.is_empty() { "none".into() } else { champions.join(" ") };
            let (blocks, played, survived) =
                (round.blocks, round.players.len(), round.survivors.len());
            writeln!(
                f,
                "{level:5}  {sparsity:>8}  {blocks:6}  {played:6}  {survived:8}  {champions}"
            )?;
        }
        let (winner, count) = (self.winner + 1, self.players.len());
        write!(f, "Player #{winner} of {count} ({}) won: ", self.players[self.winner].origin)?;
        match &self.verdict {
            Verdict::OnlyChampion { level } => {
                write!(f, "it alone passed down to level {}.", level + 1)
            }
            Verdict::SmallestDefeat { level, finalists } => write!(
                f,
                "of the {} who passed down to level {}, its worst defeat is the smallest.",
                finalists.len(),
                level + 1
            ),
            Verdict::NoChampion => {
                write!(f, "nobody passed level 1, and its worst defeat is the smallest.")
            }
        }
    }
}
