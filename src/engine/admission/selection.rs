//! The part of the policies that one of celadon's webhooks runs.

/// Which of the matching policies run. A webhook is registered several times, each for a part of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    pub passes: Passes,
    pub versions: Versions,
    pub bindings: Bindings,
}

/// Shadow bindings get webhooks of their own, which fail open and leave those of the others as they were.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bindings {
    #[default]
    All,
    Enforced,
    Shadow,
    /// For the webhook that only warns of workloads.
    Neither,
}

/// The API server cannot say whether a call is a reinvocation, so each pass of mutation may get a webhook of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Passes {
    #[default]
    Both,
    /// Every policy mutates once. A second pass only evaluates conditions.
    First,
    /// Those with `reinvocationPolicy: IfNeeded` mutate once.
    IfNeeded,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Versions {
    /// Every policy. One that needs a conversion which celadon cannot do fails.
    #[default]
    All,
    /// Those with a rule for the version that the client used.
    Requested,
    /// The others, if the version they want is the one that the API server converted the objects to.
    Converted,
}
