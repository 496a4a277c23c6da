//! Load tests and sweeps, through the program. No verdict here hangs on the machine's speed.

mod budget;
mod checks;
mod outputs;
mod population;
mod shipped;
mod stored;
mod support;
mod sweeps;
mod traffic;
