//! What the names that level editors' users choose say about walls.

const COLLISION_WORDS: [&str; 9] =
    ["collision", "collid", "colis", "kollision", "коллиз", "碰撞", "衝突", "当たり判定", "충돌"];
const WALL_WORDS: [&str; 13] = [
    "wall", "block", "solid", "obstac", "obstruct", "barrier", "impass", "unpass", "unwalk",
    "nowalk", "hitbox", "boundar", "bounds",
];
const PASSAGE_WORDS: [&str; 6] =
    ["walkable", "passable", "traversable", "canwalk", "canpass", "navigable"];
/// Words that only happen to hold one of the above.
const UNRELATED: [&str; 6] = ["coliseu", "wallet", "wallpaper", "swallow", "consolidat", "unblock"];
const DENIALS: [&str; 4] = ["no", "non", "not", "without"];

/// The name in lower case, with a space wherever one word ends and another starts.
fn spaced(name: &str) -> String {
    let mut words = String::from(" ");
    let mut follows_lower = false;
    for letter in name.chars() {
        let is_break = !letter.is_alphabetic() || (follows_lower && letter.is_uppercase());
        if is_break && !words.ends_with(' ') {
            words.push(' ');
        }
        words.extend(letter.to_lowercase().filter(|_| letter.is_alphabetic()));
        follows_lower = letter.is_lowercase();
    }
    UNRELATED.iter().fold(words, |words, unrelated| words.replace(unrelated, " "))
}

/// For each use of one of `words`, whether it stands without a denial such as `no` before it.
fn uses(name: &str, words: &[&str]) -> Vec<bool> {
    let name = spaced(name).replace("can walk", "canwalk").replace("can pass", "canpass");
    let is_plain = |(at, _): (usize, &str)| {
        name[..at].trim_end().rsplit(' ').next().is_none_or(|before| !DENIALS.contains(&before))
    };
    words.iter().flat_map(|word| name.match_indices(word)).map(is_plain).collect()
}

/// Whether it speaks of collisions, as `house-collisions` does and `NoCollision` does not.
pub(super) fn names_collision(name: &str) -> bool {
    uses(name, &COLLISION_WORDS).contains(&true)
}

/// Whether it may mark walls: `Colliders`, `isSolid`, `stone_walls`, `not walkable`.
pub(super) fn suggests_walls(name: &str) -> bool {
    names_collision(name)
        || uses(name, &WALL_WORDS).contains(&true)
        || uses(name, &PASSAGE_WORDS).contains(&false)
}

/// Whether it may mark the cells that are not walls: `walkable`, `canPass`.
pub(super) fn suggests_passage(name: &str) -> bool {
    !suggests_walls(name) && uses(name, &PASSAGE_WORDS).contains(&true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_judged_in_any_case_and_position() {
        let judged = |name| [names_collision, suggests_walls, suggests_passage].map(|is| is(name));
        for name in ["COLLISIONS 2", "house-collisions-over", "myColliders", "piano collision"] {
            assert_eq!(judged(name), [true, true, false], "{name}");
        }
        for name in ["isSolid", "stonewalls", "Obstacles", "BLOCKED", "impassable", "NotWalkable"] {
            assert_eq!(judged(name), [false, true, false], "{name}");
        }
        for name in ["walkable", "can_pass", "isPassable"] {
            assert_eq!(judged(name), [false, false, true], "{name}");
        }
        for name in ["", "Grass", "Wallpaper", "NoCollision", "trees (non-solid)", "nocollide"] {
            assert_eq!(judged(name), [false; 3], "{name}");
        }
    }
}
