//! What Ctrl-C, SIGTERM and a hang-up do: remove every draft, and end the program.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{io, process, thread};

use signal_hook::consts::{SIGINT, SIGTERM};

use super::outcome::Outcome;
use crate::record::Target;

/// `timeout` and a closing terminal send one signal twice. Within this time it counts once.
const ECHO: Duration = Duration::from_millis(50);

static CAN_FINISH: AtomicBool = AtomicBool::new(false);
static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Starts the thread that acts on signals.
pub(super) fn watch() -> io::Result<()> {
    let mut wait = listen()?;
    let act = move || {
        let signal = wait(Duration::ZERO);
        let can_finish = CAN_FINISH.load(Ordering::Relaxed);
        if can_finish {
            IS_INTERRUPTED.store(true, Ordering::Relaxed);
            wait(ECHO);
        }
        Target::abandon_all();
        if !can_finish {
            // Ending by the signal itself also stops the shell's loop that started this.
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
        process::exit(Outcome::Interrupted as i32)
    };
    thread::Builder::new().name("layersim-signals".into()).spawn(act).map(drop)
}

/// From now on a signal only asks the command to finish, and it takes a second one to end it.
pub(super) fn let_finish() {
    CAN_FINISH.store(true, Ordering::Relaxed);
}

pub(super) fn is_asked_to_finish() -> bool {
    IS_INTERRUPTED.load(Ordering::Relaxed)
}

/// Gives a function that waits for a signal, having first ignored them for some time.
#[cfg(unix)]
fn listen() -> io::Result<impl FnMut(Duration) -> c_int> {
    let hang_up = Some(libc::SIGHUP).filter(|&signal| !is_ignored(signal));
    let wanted = [SIGINT, SIGTERM].into_iter().chain(hang_up);
    let mut signals = signal_hook::iterator::Signals::new(wanted)?;
    Ok(move |ignoring: Duration| {
        if !ignoring.is_zero() {
            thread::sleep(ignoring);
            signals.pending().for_each(drop);
        }
        signals.forever().next().unwrap_or(SIGTERM)
    })
}

#[cfg(not(unix))]
fn listen() -> io::Result<impl FnMut(Duration) -> c_int> {
    let caught = std::sync::Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, caught.clone())?;
    }
    Ok(move |_| {
        while !caught.swap(false, Ordering::Relaxed) {
            thread::sleep(ECHO);
        }
        SIGINT
    })
}

/// `nohup` starts a program with the hang-up ignored, and a handler would undo that.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: the struct is plain data, for which zero is valid, and outlives the call. With no
    // new action, the call only reads the present one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
