//! Load tests and sweeps, through the program. No verdict here hangs on the machine's speed.

mod budget;
mod checks;
mod limits;
mod outputs;
mod population;
mod protocols;
mod recordings;
mod shipped;
mod stored;
mod support;
mod sweeps;
mod tracks;
mod traffic;
