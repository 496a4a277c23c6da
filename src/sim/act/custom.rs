//! Behaviors that a program adds.

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::scenario::{self, Custom, Plan};
use crate::sim::entity::Actor;
use crate::sim::error::SimError;
use crate::sim::senses::Senses;
use crate::{Direction, Interest, Map, Pos};

/// A behavior of your own, for `{ custom = "name", with = { ... } }` in a scenario. Register it
/// with [`Builder::behavior`](crate::sim::Builder::behavior).
///
/// The value is one entity's state. It starts as `with`, deserialized, and snapshots save it as
/// JSON. Entities decide in any order and on any thread, so a run stays deterministic as long as
/// `decide` uses only that state and the [`Turn`].
///
/// ```
/// use layersim::sim::{Action, Behavior, Simulation, Turn};
/// use layersim::{Direction, Pos, scenario::Scenario};
///
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct March {
///     steps: u32,
/// }
///
/// impl Behavior for March {
///     fn decide(&mut self, turn: &mut Turn<'_>) -> Action {
///         if self.steps == 0 || turn.nearest("wolf").is_some() {
///             return Action::Done;
///         }
///         self.steps -= 1;
///         Action::Step(Direction::East)
///     }
/// }
///
/// let text = r#"
///     ticks = 9
///     map.size = 8
///     spawn = [{ at = [0, 0], behavior = { custom = "march", with = { steps = 3 } } }]
/// "#;
/// let scenario = Scenario::parse(text, "parade.toml")?;
/// let mut simulation = Simulation::builder(&scenario).behavior::<March>("march").build()?;
/// simulation.run()?;
/// assert_eq!(simulation.interest().position(1), Some(Pos::new(3, 0, 1)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Behavior: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Chooses what to do with one step's credit.
    fn decide(&mut self, turn: &mut Turn<'_>) -> Action;
}

/// What a [`Behavior`] does with a step.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Follows a link. A step that is refused is spent standing.
    Step(Direction),
    /// Takes the first step of a shortest route to a cell, or stands if there is none.
    Towards(Pos),
    /// Spends the step standing.
    Wait,
    /// Announces a message to the entity's watchers.
    Broadcast(String),
    /// Removes the entity.
    Despawn,
    /// Ends the behavior, so that the next of a sequence takes this step.
    Done,
}

/// What a [`Behavior`] knows when it decides.
pub struct Turn<'a> {
    pub(super) plan: &'a Plan,
    pub(super) senses: &'a Senses<'a>,
    pub(super) tick: u64,
    pub(super) actor: Actor<'a>,
}

impl Turn<'_> {
    /// The entity that decides.
    pub fn id(&self) -> u64 {
        self.actor.body.id
    }

    /// Where it stands, after any steps that it has taken in this tick.
    pub fn position(&self) -> Pos {
        self.actor.body.at
    }

    /// The tick that is running.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The map, after this tick's events.
    pub fn map(&self) -> &Map {
        self.interest().map()
    }

    /// The ids in its set at the end of the last tick, in ascending order.
    pub fn sees(&self) -> Vec<u64> {
        let view = self.interest().view(self.actor.body.handle);
        let mut ids: Vec<u64> = view.into_iter().flat_map(|view| view.sees()).collect();
        ids.sort_unstable();
        ids
    }

    /// The name of a living entity.
    pub fn name_of(&self, id: u64) -> Option<&str> {
        let member = self.senses.members[self.interest().handle(id)?.index()];
        Some(self.plan.name(member.group))
    }

    /// Where an entity stood at the end of the last tick.
    pub fn position_of(&self, id: u64) -> Option<Pos> {
        Some(self.interest().view(id)?.position())
    }

    /// The nearest entity of a name that it sees, as `follow` finds it, with its position.
    pub fn nearest(&self, name: &str) -> Option<(u64, Pos)> {
        let group = self.plan.group(name)?;
        let found = self.senses.nearest(self.actor.body, self.actor.role, group)?;
        Some((found.id, found.at))
    }

    /// A random number under `bound`, decided by the seed, the entity and the tick.
    pub fn random(&mut self, bound: u64) -> u64 {
        self.actor.dice.below(bound)
    }

    fn interest(&self) -> &Interest {
        self.senses.interest
    }
}

trait AnyBehavior: Send + Sync {
    fn decide(&mut self, turn: &mut Turn<'_>) -> Action;
    fn save(&self) -> serde_json::Result<String>;
}

impl<B: Behavior> AnyBehavior for B {
    fn decide(&mut self, turn: &mut Turn<'_>) -> Action {
        Behavior::decide(self, turn)
    }

    fn save(&self) -> serde_json::Result<String> {
        serde_json::to_string(self)
    }
}

/// One entity's custom behavior.
pub(in crate::sim) struct Running {
    name: String,
    state: Box<dyn AnyBehavior>,
}

impl Running {
    pub(super) fn decide(&mut self, turn: &mut Turn<'_>) -> Action {
        self.state.decide(turn)
    }

    /// Its name, and its state as JSON.
    pub(in crate::sim) fn save(&self) -> Result<(String, String), SimError> {
        let name = self.name.clone();
        match self.state.save() {
            Ok(state) => Ok((name, state)),
            Err(cause) => Err(SimError::BehaviorState { name, cause: cause.to_string() }),
        }
    }
}

#[derive(Clone, Copy)]
struct Makers {
    start: fn(&Value) -> serde_json::Result<Box<dyn AnyBehavior>>,
    restore: fn(&str) -> serde_json::Result<Box<dyn AnyBehavior>>,
}

#[derive(Clone, Default)]
pub(in crate::sim) struct Registry(FxHashMap<String, Makers>);

impl Registry {
    pub(in crate::sim) fn add<B: Behavior>(&mut self, name: &str) {
        let makers = Makers {
            start: |with| {
                // A unit struct reads null, where a struct with defaults reads an empty table.
                let is_empty = with.as_object().is_some_and(|keys| keys.is_empty());
                let unit = is_empty.then(|| B::deserialize(&Value::Null).ok()).flatten();
                Ok(Box::new(unit.map_or_else(|| B::deserialize(with), Ok)?))
            },
            restore: |saved| Ok(Box::new(serde_json::from_str::<B>(saved)?)),
        };
        self.0.insert(name.into(), makers);
    }

    /// Refuses a plan with a behavior that cannot start.
    pub(in crate::sim) fn check(&self, plan: &Plan) -> Result<(), SimError> {
        plan.behaviors.iter().flat_map(scenario::Behavior::parts).try_for_each(|part| match part {
            scenario::Behavior::Custom(custom) => self.start(custom).map(drop),
            _ => Ok(()),
        })
    }

    pub(super) fn start(
        &self,
        Custom { name, state, origin }: &Custom,
    ) -> Result<Box<Running>, SimError> {
        let (name, place) = (name.clone(), || origin.to_string());
        match self.0.get(&name).map(|makers| (makers.start)(state)) {
            Some(Ok(state)) => Ok(Box::new(Running { name, state })),
            Some(Err(cause)) => {
                Err(SimError::BehaviorOptions { name, place: place(), cause: cause.to_string() })
            }
            None => Err(SimError::UnknownBehavior { name, place: place() }),
        }
    }

    pub(in crate::sim) fn restore(
        &self,
        name: &str,
        saved: &str,
    ) -> Result<Box<Running>, SimError> {
        let unknown = SimError::BadSnapshot("it names a behavior that the scenario does not");
        let (makers, name) = (self.0.get(name).ok_or(unknown)?, name.to_owned());
        match (makers.restore)(saved) {
            Ok(state) => Ok(Box::new(Running { name, state })),
            Err(cause) => Err(SimError::BehaviorState { name, cause: cause.to_string() }),
        }
    }
}
