//! What the stages share: the job, its crates, where each goes, and what cargo decides for them.

pub mod conditions;
pub mod constants;
mod crates;
mod job;
mod layout;
mod live;
pub mod local_only;
pub mod predicates;
mod refusals;

pub use crates::{Crate, CrateId, Role, Switches, crate_at, is_users_code, loaded_as};
pub use job::{Job, Minify, Options, Product};
pub use layout::{Layout, Omitted};
pub use live::Live;
pub use refusals::{Refusal, Refusals};
