//! Recording a world.

use std::ffi::c_char;
use std::path::Path;

use layersim::record::Recorder;
use layersim_bindings::numbers::whole;

use crate::handles::{change_world, layersim_world};
use crate::pointers::{Out, text};
use crate::status::layersim_status;
use crate::values::{flag, layersim_setting, options_from};

/// Starts a recording that `layersim view` and the other commands read. `tick_rate` is the ticks
/// in a second.
///
/// The options are the flags "compact", to leave the sets out, and "lossless", to wait for a slow
/// disk and drop no tick; "keyframe_every" in ticks; and "backlog" in bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_start_recording(
    world: *mut layersim_world,
    path: *const c_char,
    tick_rate: f64,
    options: *const layersim_setting,
    count: usize,
) -> layersim_status {
    change_world(world, |world| {
        let known = ["compact", "lossless", "keyframe_every", "backlog"];
        let [compact, lossless, keyframe_every, backlog] = options_from(options, count, known)?;
        let mut builder = Recorder::builder().tick_rate(tick_rate);
        builder = builder.compact(flag("compact", compact)?).lossless(flag("lossless", lossless)?);
        if let Some(ticks) = keyframe_every {
            builder = builder.keyframe_every(whole("a number of ticks", ticks)?);
        }
        if let Some(bytes) = backlog {
            builder = builder.backlog(whole("a backlog", bytes)?);
        }
        world.start_recording(Path::new(text(path, "path")?), builder)
    })
}

/// Records the last update under a tick number that rises. Call it before the next change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_record(world: *mut layersim_world, tick: u64) -> layersim_status {
    change_world(world, |world| world.record(tick))
}

/// Waits for the disk, ends the file, and gives its size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_finish_recording(
    world: *mut layersim_world,
    bytes: *mut u64,
) -> layersim_status {
    change_world(world, |world| Out::new(bytes, "bytes")?.put(world.finish_recording()?))
}
