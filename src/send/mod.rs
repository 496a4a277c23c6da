//! What to send to each client now, within its budget of bytes. Start at [`Planner`].

mod batch;
mod choice;
mod client;
mod costs;
mod error;
mod facts;
mod flight;
mod marks;
mod packet;
mod pairs;
mod planner;
mod urgency;

pub use costs::Costs;
pub use error::SendError;
pub use flight::Delivery;
pub use packet::Packet;
pub use planner::Planner;
