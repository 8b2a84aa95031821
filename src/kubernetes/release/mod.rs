//! The releases of Kubernetes that celadon can answer as, and their feature gates.

mod emulation;
mod gate;

use std::fmt;
use std::str::FromStr;

pub use emulation::Emulation;
pub use gate::{FeatureGates, Gate};

use crate::document::diagnostic::Diagnostic;

/// The minor version: 34 stands for 1.34.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release(pub u8);

impl Release {
    pub const OLDEST: Self = Self(32);
    /// The one that the data of the others are differences from, and that is assumed if none is stated.
    pub const BASE: Self = Self(34);
    pub const NEWEST: Self = Self(37);

    pub fn known() -> impl DoubleEndedIterator<Item = Self> {
        (Self::OLDEST.0..=Self::NEWEST.0).map(Self)
    }

    #[inline]
    pub fn nearest_known(self) -> Self {
        self.clamp(Self::OLDEST, Self::NEWEST)
    }

    /// The warning for a release that another has to stand in for.
    pub fn if_unknown(self) -> Option<Diagnostic> {
        let (known, end) = (self.nearest_known(), if self < Self::OLDEST { "oldest" } else { "newest" });
        let message = format!("Kubernetes {self} is treated as {known}, the {end} release that celadon knows");
        (known != self).then(|| Diagnostic::warning(message))
    }
}

/// Takes what `kubectl version` prints too, such as `v1.34.3-eks-1`.
impl FromStr for Release {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let minor = text.strip_prefix('v').unwrap_or(text).strip_prefix("1.");
        let minor = minor.and_then(|rest| rest.split(['.', '-', '+']).next()?.parse().ok());
        minor.map(Self).ok_or("expected a Kubernetes version, such as 1.34")
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_versions_as_tools_print_them() {
        for text in ["1.34", "v1.34", "1.34.3", "v1.34.3-eks-1", "1.34+"] {
            assert_eq!(text.parse(), Ok(Release(34)), "{text}");
        }
        for text in ["", "34", "2.0", "1.", "1.x", "1.999", "latest"] {
            assert!(text.parse::<Release>().is_err(), "{text}");
        }
    }
}
