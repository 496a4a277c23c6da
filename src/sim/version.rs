//! The versions of the behaviors, and which runs each has changed.

use crate::scenario::{Behavior, Plan, Scenario};

/// Changes whenever the same scenario would give another run, or a snapshot another layout.
pub(crate) const BEHAVIOR_VERSION: u32 = 2;

/// Whether `scenario` gives the run that it gave under that version of the behaviors.
pub(crate) fn runs_as_in(version: u32, scenario: &Scenario) -> bool {
    version == BEHAVIOR_VERSION || version == 1 && !has_right_of_way(scenario.plan())
}

/// Whether cells are exclusive and someone may have a goal.
pub(super) fn has_right_of_way(plan: &Plan) -> bool {
    use Behavior::{Custom, Follow, Goto, Tour};
    let has_goal = |part| matches!(part, &Goto { .. } | Tour { .. } | Follow { .. } | Custom(_));
    plan.exclusive && plan.behaviors.iter().flat_map(Behavior::parts).any(has_goal)
}
