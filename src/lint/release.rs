//! A release of Kubernetes.

use std::fmt;
use std::str::FromStr;

/// The minor version: 34 stands for 1.34.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release(pub u8);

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
