//! A broadcast reaches exactly the sender's watchers, or everyone near with a clear line.

use layersim::Channel;
use layersim::sim::Simulation;

use crate::random;
use crate::support::{drawn, each_tick, finished, scenario};

/// Who hears the crier, who has id 1 and stands on [3, 0]. The others' ids are in their names.
fn recipients(keys: &str) -> Vec<u64> {
    let rest = format!(
        "spawn = [{{ name = 'crier', at = [3, 0], range = 1 }}, \
         {{ name = '2 is behind the wall', at = [0, 0] }}, \
         {{ name = '3 watches nothing', at = [2, 0], range = 0 }}, \
         {{ name = '4 is behind the window', at = [5, 0] }}, \
         {{ name = '5 is behind the bush too', at = [7, 0] }}]\n\
         event = [{{ tick = 0, broadcast = {{ who = 'crier', message = 'Oyez', {keys} }} }}]"
    );
    let end = finished(&drawn(&[".#..=.*."], 0, &rest));
    let [sent] = end.broadcasts() else { panic!("{:?}", end.broadcasts()) };
    assert_eq!((sent.sender, sent.message.as_str()), (1, "Oyez"));
    assert_eq!(end.tally().deliveries(), sent.recipients.len() as u64);
    sent.recipients.clone()
}

#[test]
fn each_kind_of_broadcast_reaches_its_own_audience() {
    assert_eq!(recipients(""), [4]);
    assert_eq!(recipients("radius = 4"), [3, 4, 5]);
    assert_eq!(recipients("radius = 3"), [3, 4]);
    assert_eq!(recipients("radius = 4, channel = 'sight'"), [3, 4]);
    assert_eq!(recipients("radius = 4, channel = 'projectile'"), [3]);
}

#[test]
#[ignore = "slow without optimisation"]
fn deliveries_agree_with_the_sets_and_lines_in_random_scenarios() {
    let mut deliveries = [0, 0];
    for seed in 400..412 {
        each_tick(&random::scenario(seed), |now| {
            let (interest, groups) = (now.interest(), now.scenario().groups());
            let mut everyone: Vec<u64> =
                groups.iter().flat_map(|group| now.members(group.name())).collect();
            everyone.sort_unstable();
            for sent in now.broadcasts() {
                let hears = |&id: &u64| {
                    let view = interest.view(id).unwrap();
                    let line =
                        interest.map().line(sent.at, view.position(), Channel::SOUND).unwrap();
                    match sent.channel {
                        Some(_) => {
                            sent.at.distance_squared(view.position()) <= 36 && line.is_clear()
                        }
                        None => view.sees().any(|seen| seen == sent.sender),
                    }
                };
                let others = everyone.iter().copied().filter(|&id| id != sent.sender);
                assert_eq!(
                    sent.recipients,
                    others.filter(hears).collect::<Vec<_>>(),
                    "seed {seed}"
                );
                deliveries[usize::from(sent.channel.is_some())] += sent.recipients.len();
            }
        });
    }
    assert!(deliveries.iter().all(|&count| count > 20), "{deliveries:?}");
}

/// The error that ends a run of one tick in which `count` entities, all on one cell, have `keys`.
pub fn refusal(count: u32, keys: &str, event: &str) -> String {
    let spawn = format!("{{ name = 'ant', count = {count}, at = [0, 0], range = 0, {keys} }}");
    let text = drawn(&[".."], 1, &format!("spawn = [{spawn}]\nevent = [{event}]"));
    Simulation::new(&scenario(&text)).unwrap().run().unwrap_err().to_string()
}

#[test]
#[ignore = "takes 2 GiB"]
fn a_tick_with_too_much_to_send_is_refused_by_name() {
    let long = format!("message = '{}'", "a".repeat(1 << 20));
    let event = |keys: &str| format!("{{ tick = 1, broadcast = {{ who = 'ant', {keys} }} }}");
    let chatter = "speed = 1000, behavior.repeat.broadcast.message = ''";
    let bytes = "1073741824 bytes of messages";
    for (error, limit) in [
        (refusal(100_000, "", &event(&long)), bytes),
        (refusal(100_000, &format!("behavior.broadcast.{long}"), ""), bytes),
        (refusal(100_000, chatter, ""), "8388608 broadcasts"),
        (refusal(100_000, "", &event("radius = 1")), "268435456 recipients of broadcasts"),
    ] {
        assert_eq!(error, format!("tick 1 would pass the limit of {limit} in one tick"));
    }
}
