//! What one run of a policy keeps track of. Each part has one job, and none of them evaluates anything.

mod context;
mod defaults;
mod guarantees;
mod hazards;
mod logic;
mod notes;
mod places;
mod presence;
mod terms;
mod text;

pub use context::{Context, Expression, Params, Premise};
pub use defaults::{Defaults, Stage};
pub use guarantees::{Guarantees, short_name};
pub use hazards::{Cause, Hazard, Hazards};
pub use logic::{Assignment, Cond, Logic};
pub use notes::{NotedCall, Notes, Observation, Verdict};
pub use places::{Layout, Place, Places, Step};
pub use presence::Presence;
pub use terms::{Case, Member, Site, Term, TermId, Terms, Value, is_fixed};
