//! Plays the API server's part around admission and authorization, for the commands that need no cluster.

mod admit;
mod blame;
mod bundle;
pub mod controllers;
mod dropped;
mod endpoint;
mod explain;
mod managed_fields;
mod plugins;
mod question;
pub mod resource_name;
mod static_cluster;
mod storage;
mod stored_objects;
mod submit;
pub mod validation;
mod verdict;

pub use admit::{admit, judge};
pub use blame::Blame;
pub use bundle::Bundle;
pub use dropped::Dropped;
pub use explain::Explanation;
pub use plugins::{ClusterDefaults, MissingClasses};
pub use question::{ResourceQuestion, authorize, is_known_resource, missing_object};
pub use static_cluster::{StaticCluster, is_schema, stored};
pub use storage::{NOW, Write};
pub use stored_objects::StoredObjects;
pub use submit::{Remark, Submission, Submitted, submit, without_object};
pub use verdict::{Cause, Stage, Verdict};
