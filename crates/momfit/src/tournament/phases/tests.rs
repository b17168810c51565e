//! Pools small enough to work out on paper. Each part has three rows with target 0, one a block,
//! and the loss is `u^2 / 2`: the player that predicts nearer 0 on two rows wins.

use momfit_norm::L1;

use super::*;

/// Every match is played, nothing is penalized, and no home match can be lost.
const OPEN: Level =
    Level { sparsity: None, blocks: 3, radius: 0.0, norm_radius: 1e9, lambda: 0.0, allowance: 1e9 };

fn player(slopes: &[f64], predictions: [f64; 3]) -> Contestant {
    let showing = || Showing {
        predictions: predictions.to_vec(),
        losses: predictions.iter().map(|u| u * u / 2.0).collect(),
        derivatives: predictions.to_vec(),
    };
    Contestant { slopes: slopes.to_vec(), parts: [showing(), showing(), showing()] }
}

fn on_field<T>(pool: &[Contestant], work: impl Fn(&Field<'_>) -> Result<T, MedianError>) -> T {
    work(&Field { pool, norm: &L1::default(), weights: [&[1.0; 3]; 3], seed: 0 }).unwrap()
}

fn play(pool: &[Contestant], level: Level) -> Round {
    on_field(pool, |field| field.play(&level))
}

#[test]
fn the_referee_stops_a_match_between_close_players() {
    // They are 0.5 apart on the median row, and 2 apart in the norm.
    let pool = [player(&[0.0], [1.0, 1.0, 1.0]), player(&[2.0], [1.5, 1.5, 90.0])];
    assert_eq!(play(&pool, Level { radius: 0.6, ..OPEN }).survivors, [0, 1]);
    assert_eq!(play(&pool, Level { radius: 0.5, ..OPEN }).survivors, [0]);
    assert_eq!(play(&pool, Level { radius: 0.6, norm_radius: 2.0, ..OPEN }).survivors, [0]);
}

#[test]
fn most_blocks_decide_the_elimination_and_the_penalty_counts() {
    // The first leads by 1.5 on two blocks, whatever it loses on the third.
    let pool = [player(&[1.0], [1.0, 1.0, 1e9]), player(&[0.0], [2.0, 2.0, 0.0])];
    assert_eq!(play(&pool, OPEN).eliminations, [Defeat { loser: 1, winner: 0 }]);
    assert_eq!(play(&pool, Level { lambda: 1.4, ..OPEN }).survivors, [0]);
    assert_eq!(play(&pool, Level { lambda: 1.6, ..OPEN }).survivors, [1]);
}

#[test]
fn a_level_admits_only_sparse_players_but_they_meet_everyone() {
    // Without its largest slope, the first has norm 3 and the second 0.5.
    let pool = [player(&[3.0, -4.0], [0.0; 3]), player(&[0.5, 9.0], [1.0; 3])];
    let round = play(&pool, Level { sparsity: Some(1), norm_radius: 1.0, ..OPEN });
    assert_eq!((round.players, round.survivors), (vec![1], vec![]));
}

#[test]
fn the_league_separates_those_that_the_referee_did_not() {
    // At the second player's home the gradient is 2 (1 - 2) = -2, and at the first's 1 (2 - 1) = 1.
    let pool = [player(&[0.0], [1.0; 3]), player(&[0.0], [2.0; 3])];
    let close = Level { radius: 5.0, ..OPEN };
    assert_eq!(play(&pool, Level { allowance: 2.0, ..close }).champions, [0, 1]);
    let round = play(&pool, Level { allowance: 1.9, ..close });
    assert_eq!((round.survivors, round.champions), (vec![0, 1], vec![0]));
    assert_eq!(round.home_defeats, [Defeat { loser: 1, winner: 0 }]);
}

#[test]
fn a_cycle_leaves_nobody_and_the_smallest_worst_defeat_wins() {
    // Losses (0.5, 2, 8), (2, 12.5, 0.5) and (18, 0.5, 2): each beats the next on two blocks.
    let pool = [[1.0, 2.0, 4.0], [2.0, 5.0, 1.0], [6.0, 1.0, 2.0]].map(|u| player(&[0.0], u));
    let round = play(&pool, OPEN);
    let defeats = [(0, 2), (1, 0), (2, 1)].map(|(loser, winner)| Defeat { loser, winner });
    assert_eq!((&round.eliminations[..], round.survivors.len()), (&defeats[..], 0));
    assert_eq!(on_field(&pool, |field| field.worst_defeats(3)), [1.5; 3]);
    assert_eq!(crown(&[round], &[1.5, 1.0, 2.0], 0.0), (1, Verdict::NoChampion));
}

#[test]
fn the_winner_is_a_champion_of_every_level_down_to_the_deepest() {
    let round = |champions: &[usize]| Round { champions: champions.to_vec(), ..Round::default() };
    let defeats = [0.0, 3.0, 2.0, 1.0];
    // The fourth is a champion of the last level only.
    let rounds = [round(&[0, 1, 2]), round(&[1, 2]), round(&[3])];
    let verdict = Verdict::SmallestDefeat { level: 1, finalists: vec![1, 2] };
    assert_eq!(crown(&rounds, &defeats, 0.0), (2, verdict));
    let rounds = [round(&[0, 1, 2]), round(&[1, 3])];
    assert_eq!(crown(&rounds, &defeats, 0.0), (1, Verdict::OnlyChampion { level: 1 }));
}

#[test]
fn rounding_does_not_choose_among_equal_defeats() {
    for defeats in [[2.0, 1.0, 1.0 + 1e-15], [2.0, 1.0 + 1e-15, 1.0]] {
        assert_eq!(crown(&[], &defeats, 1e-10).0, 1);
    }
}
