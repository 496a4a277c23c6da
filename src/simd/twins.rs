//! Each vector operation of each level that this processor has, against its plain twin.

use std::array::from_fn;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use super::{Columns, Lanes, Level, Picked, Portable, Simd, Viewer, with_lanes};
use crate::sight::{Caster, MaskLine, Quadrant, Tier};

/// Runs `$body` for `$rounds` rounds on each vector level, with seeded dice.
macro_rules! on_each_level {
    ($rounds:expr, |$lanes:ident, $dice:ident, $round:ident| $body:block) => {
        for simd in Simd::available().skip(1) {
            println!("{simd}");
            let $dice = &mut Xoshiro256PlusPlus::seed_from_u64(1);
            for $round in 0..$rounds {
                with_lanes!(Level::at_most(simd), $lanes => $body);
            }
        }
    };
}

/// By `round`: full, empty, and from three quarters of the bits set to one in 256.
fn word(dice: &mut impl Rng, round: usize) -> u64 {
    match round % 11 {
        0 => dice.next_u64() | dice.next_u64(),
        9 => 0,
        10 => u64::MAX,
        thinning => (0..thinning).fold(u64::MAX, |word, _| word & dice.next_u64()),
    }
}

#[test]
fn deposit() {
    on_each_level!(3000, |lanes, dice, round| {
        let (bits, places) = (word(dice, round / 11), word(dice, round));
        assert_eq!(lanes.deposit(bits, places), Portable.deposit(bits, places), "{places:x}");
    });
}

#[test]
fn split() {
    on_each_level!(20, |lanes, dice, _round| {
        let words = from_fn(|_| dice.next_u64());
        assert_eq!(lanes.split(&words), Portable.split(&words));
    });
}

#[test]
fn comparisons() {
    on_each_level!(256, |lanes, dice, round| {
        let value = round as u8;
        let bytes = from_fn(|_| value ^ word(dice, round) as u8);
        assert_eq!(lanes.equal(&bytes, value), Portable.equal(&bytes, value), "{value}");
        let bytes = from_fn(|_| word(dice, round) as u8);
        assert_eq!(lanes.having(&bytes, value), Portable.having(&bytes, value), "{value}");
        let limit = 257 * u16::from(value);
        let values = from_fn(|_| limit ^ word(dice, round) as u16);
        assert_eq!(lanes.at_most(&values, limit), Portable.at_most(&values, limit), "{limit}");
    });
}

#[test]
fn sums_above() {
    on_each_level!(256, |lanes, dice, round| {
        let words: [[[u8; 64]; 2]; 3] = from_fn(|_| from_fn(|_| from_fn(|_| dice.random())));
        let (words, limit) = (words[..round % 4].iter().map(<[_; 2]>::each_ref), round as u8);
        assert_eq!(lanes.sum_above(words.clone(), limit), Portable.sum_above(words, limit));
    });
}

#[test]
fn distances() {
    on_each_level!(100, |lanes, dice, _round| {
        let columns = Columns { x: from_fn(|_| dice.random()), y: from_fn(|_| dice.random()) };
        let (x, y) = dice.random();
        assert_eq!(lanes.distances(&columns, x, y), Portable.distances(&columns, x, y));
    });
}

#[test]
fn seeing_at_every_range_of_every_tier() {
    let tiers = [Tier::R16, Tier::R32, Tier::R48, Tier::R64];
    let ranges = tiers.map(|tier| (0..=tier.radius() as u8).map(move |range| (tier, range)));
    let ranges: Vec<_> = ranges.into_iter().flatten().collect();
    on_each_level!(3 * ranges.len(), |lanes, dice, round| {
        let (tier, range) = ranges[round / 3];
        let lines = if round % 3 == 0 { 0 } else { tier.lines() };
        let mask: Vec<_> = (0..lines).map(|_| MaskLine(from_fn(|_| dice.random()))).collect();
        let (x, y) = dice.random();
        let viewer = Viewer { x, y, range, tier, mask: &mask };
        // Most are about the disc, and some as far away as a candidate can be.
        let columns: [Columns; 12] = from_fn(|word| {
            let reach = if word < 10 { range + 1 } else { 127 };
            let mut around = |own: u8| {
                from_fn(|_| {
                    dice.random_range(own.saturating_sub(reach)..=own.saturating_add(reach))
                })
            };
            Columns { x: around(x), y: around(y) }
        });
        let among: [u64; 12] = from_fn(|_| word(dice, 0));
        let [mut quick, mut plain] = [from_fn::<u64, 12, _>(|_| word(dice, 4)); 2];
        lanes.see(viewer, &columns, &among, &mut quick);
        Portable.see(viewer, &columns, &among, &mut plain);
        assert_eq!(quick, plain, "{tier:?}, range {range}, {lines} lines");
    });
}

#[test]
fn unpacking() {
    on_each_level!(120, |lanes, dice, round| {
        let words = round % 31;
        let items: Vec<[u32; 64]> = (0..words).map(|_| from_fn(|_| dice.random())).collect();
        let plus: Vec<_> = (0..words).map(|_| word(dice, round)).collect();
        let minus: Vec<_> = (0..words).map(|_| word(dice, 2)).collect();
        let picked = Picked { items: &items, plus: &plus, minus: &minus[..round % 2 * words] };
        let (mut appended, mut plain) = (vec![7], vec![7]);
        Portable.append_picked(picked, &mut plain);
        lanes.append_picked(picked, &mut appended);
        assert_eq!(appended, plain, "round {round}");
        let mut folded = vec![7];
        lanes.fold_picked([picked; 2], (), |(), item| folded.push(item));
        assert_eq!(folded, [&plain, &plain[1..]].concat(), "round {round}");
        #[cfg(feature = "record")]
        assert_eq!(
            lanes.sum_differing(&items, &plus, &minus),
            Portable.sum_differing(&items, &plus, &minus)
        );
    });
}

#[test]
fn nonzero_words() {
    on_each_level!(170, |lanes, dice, round| {
        let words = Vec::from_iter((0..round % 17 * 4).map(|at| word(dice, at * round)));
        assert_eq!(lanes.nonzero(&words), Portable.nonzero(&words), "round {round}");
    });
}

#[test]
fn high_products() {
    on_each_level!(121, |lanes, dice, round| {
        let [one, other] = [round, round / 11].map(|kind| from_fn(|_| word(dice, kind) as u16));
        assert_eq!(lanes.high_products(one, other), Portable.high_products(one, other));
    });
}

#[test]
fn casting_small_masks() {
    on_each_level!(700, |lanes, dice, round| {
        let rows: [[u64; 16]; 4] = from_fn(|_| from_fn(|_| word(dice, round)));
        let quadrants = from_fn(|number| Quadrant {
            rows: &rows[number],
            second: &[],
            shift: (round + 7 * number) % 32,
        });
        let [mut quick, mut plain] = [[MaskLine([1; 64]); 2]; 2];
        let blocks = lanes.cast_small(quadrants, &mut quick);
        assert_eq!(blocks, Portable.cast_small(quadrants, &mut plain), "round {round}");
        assert_eq!(quick.map(|line| line.0), plain.map(|line| line.0), "round {round}");
    });
}
