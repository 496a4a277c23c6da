//! `behavior = ...`.

use super::resolver::{Resolver, Result, span};
use crate::Direction;
use crate::import::PosValue;
use crate::input::{OptionalKey, Span, Spanned, choose, same_name};
use crate::scenario::behavior::{Behavior, Custom, Goal, Stops, WalkStep};
use crate::scenario::file::{BehaviorTable, BehaviorValue, WORDS, Word};
use crate::scenario::ids::BehaviorId;

/// Each level costs every entity a note, and a `repeat` may double the work of a decision.
const MAX_DEPTH: usize = 16;

/// Behaviors that need a value, each with an example for when it is written as a word.
const TABLES: [(&str, &str); 8] = [
    ("walk", r#""EES""#),
    ("goto", "[3, 4]"),
    ("patrol", "[[3, 4], [9, 4]]"),
    ("follow", r#""name""#),
    ("flee", r#""name""#),
    ("hotspots", "[{ at = [3, 4] }, { at = [9, 4], weight = 2 }]"),
    ("wait", "10"),
    ("shoot", r#"{ target = "name" }"#),
];

impl Resolver<'_> {
    pub(super) fn add_behavior(&mut self, value: &Spanned<BehaviorValue>) -> Result<BehaviorId> {
        let behavior = self.behavior(value)?;
        if behavior.depth() > MAX_DEPTH {
            return Err(self.error(&value.span, format!("behaviors nest at most {MAX_DEPTH} deep")));
        }
        self.plan.behaviors.push(behavior);
        Ok(self.plan.behaviors.len() as BehaviorId - 1)
    }

    fn behavior(&mut self, value: &Spanned<BehaviorValue>) -> Result<Behavior> {
        match &value.value {
            BehaviorValue::Word(word) => self.word(word, &value.span),
            BehaviorValue::Sequence(parts) => {
                self.not_empty(parts, &value.span)?;
                let parts = parts.iter().map(|part| self.behavior(part));
                parts.collect::<Result<_>>().map(Behavior::Sequence)
            }
            BehaviorValue::Table(table) => {
                self.check_keys(table, &value.span)?;
                let body = self.table(table)?;
                let ticks = self.at_least_one(&table.duration)?;
                Ok(match (ticks, self.optional_group(&table.until_sees)?) {
                    (None, None) => body,
                    (ticks, until_sees) => Behavior::Limit { ticks, until_sees, body: body.into() },
                })
            }
        }
    }

    fn word(&mut self, word: &str, place: &Span) -> Result<Behavior> {
        if let Some((name, example)) = TABLES.iter().find(|(name, _)| same_name(name, word)) {
            return Err(self
                .error(place, format!("the behavior `{name}` needs a value"))
                .with_help(format!("write it as {{ {name} = {example} }}")));
        }
        Ok(match choose("behavior", word, &WORDS).map_err(|cause| self.error(place, cause))? {
            Word::Idle => Behavior::Idle,
            Word::Wander => Behavior::Wander,
            Word::Despawn => Behavior::Despawn,
            Word::Waypoints => {
                let stops = Stops::Random(self.ground(place, &None, &None)?);
                Behavior::Tour { stops, within: 0, pause: 0..=0 }
            }
        })
    }

    /// Refuses a table with no behavior or several, or with an option of another behavior.
    fn check_keys(&self, table: &BehaviorTable, place: &Span) -> Result<()> {
        let kinds = [
            ("walk", span(&table.walk)),
            ("goto", span(&table.goto)),
            ("patrol", span(&table.patrol)),
            ("follow", span(&table.follow)),
            ("flee", span(&table.flee)),
            ("waypoints", span(&table.waypoints)),
            ("hotspots", span(&table.hotspots)),
            ("wait", span(&table.wait)),
            ("shoot", span(&table.shoot)),
            ("broadcast", span(&table.broadcast)),
            ("repeat", span(&table.repeat)),
            ("do", span(&table.plain)),
            ("custom", span(&table.custom)),
        ];
        self.exactly_one(place, "a table holds one behavior", &kinds)?;
        let kind = kinds.iter().find_map(|(name, given)| given.and(Some(name)));
        let options: [(&str, _, &[&str]); 5] = [
            ("within", span(&table.within), &["goto", "patrol", "waypoints", "hotspots", "follow"]),
            ("pause", span(&table.pause), &["patrol", "waypoints", "hotspots"]),
            ("otherwise", span(&table.otherwise), &["follow", "flee"]),
            ("times", span(&table.times), &["repeat"]),
            ("with", span(&table.with), &["custom"]),
        ];
        for (option, given, owners) in options {
            if let (Some(given), Some(kind)) = (given, kind)
                && !owners.contains(kind)
            {
                return Err(self
                    .error(given, format!("`{kind}` has no option `{option}`"))
                    .with_help(format!("it goes with `{}`", owners.join("`, `"))));
            }
        }
        Ok(())
    }

    fn table(&mut self, table: &BehaviorTable) -> Result<Behavior> {
        let within = table.within.as_ref().map_or(0, |within| within.value.0);
        Ok(if let Some(letters) = &table.walk {
            Behavior::Walk(self.letters(letters)?)
        } else if let Some(goal) = &table.goto {
            Behavior::Goto { goal: self.goal(goal)?, within }
        } else if let Some(name) = &table.follow {
            let otherwise = self.otherwise(&table.otherwise)?;
            Behavior::Follow { group: self.group(name)?, within, otherwise }
        } else if let Some(name) = &table.flee {
            Behavior::Flee {
                group: self.group(name)?,
                otherwise: self.otherwise(&table.otherwise)?,
            }
        } else if let Some(ticks) = &table.wait {
            Behavior::Wait(self.duration(ticks)?)
        } else if let Some(shoot) = &table.shoot {
            self.forbid(
                &shoot.who,
                "in a behavior the entity itself shoots, so there is no `who`",
            )?;
            Behavior::Shoot(self.shoot(shoot)?)
        } else if let Some(broadcast) = &table.broadcast {
            let cause = "in a behavior the entity itself sends, so there is no `who`";
            self.forbid(&broadcast.who, cause)?;
            Behavior::Broadcast(self.announcement(broadcast)?)
        } else if let Some(body) = &table.repeat {
            let times = self.at_least_one(&table.times)?;
            Behavior::Repeat { times, body: self.behavior(body)?.into() }
        } else if let Some(body) = &table.plain {
            self.behavior(body)?
        } else if let Some(name) = &table.custom {
            let state =
                table.with.as_ref().map_or(serde_json::json!({}), |with| with.value.clone());
            let origin = self.origin(&name.span);
            Behavior::Custom(Custom { name: name.value.clone(), state, origin })
        } else {
            let pause = table.pause.as_ref().map_or(Ok(0..=0), |pause| self.duration(pause))?;
            Behavior::Tour { stops: self.stops(table)?, within, pause }
        })
    }

    fn stops(&mut self, table: &BehaviorTable) -> Result<Stops> {
        if let Some(waypoints) = &table.waypoints {
            let region = self.ground(&waypoints.span, &waypoints.area, &waypoints.layer)?;
            return Ok(Stops::Random(region));
        }
        let (mut goals, mut sums) = (Vec::new(), Vec::new());
        if let Some(points) = &table.patrol {
            self.not_empty(points, &points.span)?;
            goals = points.iter().map(|point| self.goal(point)).collect::<Result<_>>()?;
            return Ok(Stops::InTurn(goals));
        }
        if let Some(spots) = &table.hotspots {
            self.not_empty(spots, &spots.span)?;
            for spot in spots.iter() {
                let weight = spot.weight.as_ref().map_or(1000, |weight| weight.value.0);
                if weight == 0 {
                    self.forbid(&spot.weight, "a weight is at least 0.001")?;
                }
                goals.push(self.goal(&spot.at)?);
                sums.push(sums.last().unwrap_or(&0) + u64::from(weight));
            }
        }
        Ok(Stops::Weighted(goals, sums))
    }

    fn otherwise(&mut self, key: &OptionalKey<BehaviorValue>) -> Result<Box<Behavior>> {
        key.as_ref().map_or(Ok(Behavior::Idle), |value| self.behavior(value)).map(Box::new)
    }

    fn goal(&self, at: &Spanned<PosValue>) -> Result<Goal> {
        Ok(Goal { at: self.footing(at)?, origin: self.origin(&at.span) })
    }

    fn not_empty<T>(&self, list: &[T], place: &Span) -> Result<()> {
        if list.is_empty() { Err(self.error(place, "this list cannot be empty")) } else { Ok(()) }
    }

    fn letters(&self, text: &Spanned<String>) -> Result<Vec<WalkStep>> {
        let letter = |letter: char| match letter.to_ascii_uppercase() {
            'N' => Ok(WalkStep::Step(Direction::North)),
            'E' => Ok(WalkStep::Step(Direction::East)),
            'S' => Ok(WalkStep::Step(Direction::South)),
            'W' => Ok(WalkStep::Step(Direction::West)),
            'U' => Ok(WalkStep::Up),
            'D' => Ok(WalkStep::Down),
            '.' => Ok(WalkStep::Wait),
            _ => Err(self
                .error(&text.span, format!("{letter:?} is not a step"))
                .with_help("the steps are N, E, S, W, U (up), D (down) and . (wait)")),
        };
        text.chars().map(letter).collect()
    }
}
