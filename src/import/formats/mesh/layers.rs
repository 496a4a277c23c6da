//! Sharing out the floors among layers. The pass is fast on few, large layers, so ground is flooded
//! from its lowest point for as far as it does not come over itself, and each such sheet goes on
//! the lowest layer that it can. In a column, a higher floor is always on a higher layer.

use std::collections::VecDeque;

use super::columns::{Columns, Site, beside};
use crate::input::InputError;
use crate::map::Direction;

pub(super) fn too_many() -> InputError {
    InputError::new(format!("the mesh needs more than the limit of {} layers", u8::MAX))
        .with_help("in `[map.mesh]`, check `scale` and `up`, or `skip` fine details")
}

/// The layer of each piece that is a floor, and 0 for the others.
pub(super) fn of_floors(columns: &Columns) -> Result<Vec<u8>, InputError> {
    let pieces = &columns.pieces;
    let mut seeds =
        Vec::from_iter((0..pieces.len() as u32).filter(|&it| pieces[it as usize].is_floor()));
    seeds.sort_by_key(|&piece| pieces[piece as usize].floor);
    let (mut layers, mut is_flooded) = (vec![0_u8; pieces.len()], vec![false; pieces.len()]);
    let (mut sheet, mut on_first_layer) = (Vec::new(), 0);
    for seed in seeds.into_iter().map(|seed| seed as usize) {
        if std::mem::replace(&mut is_flooded[seed], true) {
            continue;
        }
        // The layer of the next floor down: 0 if there is none, `None` if it has none yet.
        let layer_under = |site: Site| {
            let under = columns.floors(site.x, site.y).take_while(|&it| it != site).last();
            under.map_or(Some(0), |it| Some(layers[it.piece]).filter(|&layer| layer != 0))
        };
        let mut waiting = VecDeque::from([columns.site(seed)]);
        let (mut highest_under, mut overlooks_ground) = (0, false);
        while let Some(from) = waiting.pop_front() {
            sheet.push(from.piece as u32);
            highest_under = highest_under.max(layer_under(from).unwrap_or(0));
            for direction in Direction::ALL {
                match columns.step(from, direction) {
                    Some(to) if !is_flooded[to.piece] && layer_under(to).is_some() => {
                        is_flooded[to.piece] = true;
                        waiting.push_back(to);
                    }
                    Some(_) => {}
                    None => {
                        let (x, y) = beside(from.x, from.y, direction);
                        overlooks_ground |= columns.floors(x, y).any(|it| layers[it.piece] == 1);
                    }
                }
            }
        }
        // The top of a wall is kept off layer 1, where it would read as ground. The ground round a
        // pit is not.
        let is_raised = overlooks_ground && sheet.len() < on_first_layer;
        let layer = highest_under.max(is_raised.into()).checked_add(1).ok_or_else(too_many)?;
        on_first_layer += if layer == 1 { sheet.len() } else { 0 };
        sheet.drain(..).for_each(|piece| layers[piece as usize] = layer);
    }
    Ok(layers)
}
