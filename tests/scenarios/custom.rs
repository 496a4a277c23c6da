//! Behaviors that a program registers.

use layersim::Direction;
use layersim::sim::{Action, Behavior, Builder, Simulation, Turn};
use serde::{Deserialize, Serialize};

use crate::support::{folder_with, layersim, open, scenario, state, watch};

/// Walks east for some steps.
#[derive(Serialize, Deserialize)]
struct March {
    steps: u32,
}

impl Behavior for March {
    fn decide(&mut self, _: &mut Turn<'_>) -> Action {
        let Some(left) = self.steps.checked_sub(1) else { return Action::Done };
        self.steps = left;
        Action::Step(Direction::East)
    }
}

/// Goes up to the nearest ant, and says whom it sees.
#[derive(Serialize, Deserialize)]
struct Greet;

impl Behavior for Greet {
    fn decide(&mut self, turn: &mut Turn<'_>) -> Action {
        match turn.nearest("ant") {
            Some((_, at)) if at != turn.position() => Action::Towards(at),
            _ => {
                let names: Vec<_> = turn.sees().iter().filter_map(|&id| turn.name_of(id)).collect();
                Action::Broadcast(names.join(", "))
            }
        }
    }
}

fn parade(with: &str) -> String {
    let spawns = format!(
        "spawn = [{{ name = 'ant', at = [0, 0], behavior = [{{ custom = 'march', with = {with} }}, \
         {{ walk = 'S' }}] }}, {{ at = [3, 5], behavior = {{ custom = 'greet' }} }}]"
    );
    open(8, 9, &spawns)
}

fn registered(text: &str) -> Builder {
    Simulation::builder(&scenario(text)).behavior::<March>("march").behavior::<Greet>("greet")
}

#[test]
fn custom_behaviors_move_end_and_speak() {
    let ticks = watch(registered(&parade("{ steps = 3 }")).build().unwrap(), |now| {
        let at = now.interest().position(1).unwrap();
        ((at.x, at.y), now.broadcasts().first().map(|sent| sent.message.clone()))
    });
    let track: Vec<_> = ticks[..6].iter().map(|tick| tick.0).collect();
    assert_eq!(track, [(0, 0), (1, 0), (2, 0), (3, 0), (3, 1), (3, 1)]);
    assert_eq!([ticks[1].1.as_deref(), ticks[9].1.as_deref()], [None, Some("ant")]);
}

#[test]
fn what_they_say_can_be_expected() {
    let expect = "expect = [{ tick = 9, deliveries = { message = 'ant', is = 1 } }]";
    let text = format!("{}\n{expect}", parade("{ steps = 3 }"));
    assert_eq!(watch(registered(&text).build().unwrap(), Simulation::tally)[9].passed(), 1);
}

#[test]
fn a_snapshot_keeps_their_state() {
    let builder = registered(&parade("{ steps = 5 }"));
    let whole =
        watch(builder.clone().build().unwrap(), |now| (state(now), now.snapshot().unwrap()));
    let resumed = watch(builder.restore(&whole[2].1).unwrap(), state);
    assert!(resumed.iter().eq(whole[3..].iter().map(|tick| &tick.0)));
}

#[test]
fn unsuitable_options_are_refused_before_the_run() {
    let error = registered(&parade("{ steps = 'many' }")).build().unwrap_err().to_string();
    assert!(error.starts_with("test.toml:3: `with` does not suit the custom behavior `march`"));
}

#[test]
fn a_file_that_needs_an_unregistered_one_is_refused_by_that_name() {
    let folder = folder_with(&[("parade.toml", &parade("{}"))]);
    let ran = layersim(folder.path(), &["run", "parade.toml"]);
    assert_eq!(ran.code, 2);
    assert!(ran.err.contains("parade.toml:3: the custom behavior `march` is not registered"));
}
