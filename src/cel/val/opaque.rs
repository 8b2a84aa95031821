//! The values that Kubernetes' own libraries make.

use std::net::IpAddr;

use crate::kubernetes::quantity::Quantity;
use crate::kubernetes::rbac::User;

pub const IP: &str = "net.IP";
pub const CIDR: &str = "net.CIDR";
pub const QUANTITY: &str = "kubernetes.Quantity";
pub const SEMVER: &str = "kubernetes.Semver";
pub const URL: &str = "kubernetes.URL";
pub const FORMAT: &str = "kubernetes.NamedFormat";
pub const AUTHORIZER: &str = "kubernetes.authorization.Authorizer";
pub const PATH_CHECK: &str = "kubernetes.authorization.PathCheck";
pub const GROUP_CHECK: &str = "kubernetes.authorization.GroupCheck";
pub const RESOURCE_CHECK: &str = "kubernetes.authorization.ResourceCheck";
pub const DECISION: &str = "kubernetes.authorization.Decision";

#[derive(Clone, Copy, Debug)]
pub enum Opaque<'a> {
    Ip(IpAddr),
    /// An address, as written, and the length of its prefix.
    Cidr(IpAddr, u8),
    Quantity(&'a Quantity),
    Semver(&'a Semver<'a>),
    Url(&'a Url<'a>),
    Format(&'static str),
    Check(&'a Check<'a>),
    Decision {
        allowed: bool,
        reason: &'a str,
        error: Option<&'a str>,
    },
    /// The error that stands in an optional for a value that the API server drops from it.
    Lost(&'a str),
}

#[derive(Clone, Copy, Debug)]
pub struct Semver<'a> {
    pub text: &'a str,
    pub numbers: [u64; 3],
    /// Empty for a release.
    pub prerelease: &'a str,
}

#[derive(Clone, Copy, Debug)]
pub struct Url<'a> {
    /// The whole URL in its normal form.
    pub text: &'a str,
    pub scheme: &'a str,
    pub host: &'a str,
    pub escaped_path: &'a str,
    pub raw_query: &'a str,
}

/// An access question, as far as a chain of `authorizer` calls has spelt it out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Check<'a> {
    pub type_name: &'static str,
    pub user: User<'a>,
    pub path: &'a str,
    pub group: &'a str,
    pub resource: &'a str,
    pub subresource: &'a str,
    pub namespace: &'a str,
    pub name: &'a str,
    pub field_selector: &'a str,
    pub label_selector: &'a str,
}

impl Opaque<'_> {
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Ip(_) => IP,
            Self::Cidr(..) => CIDR,
            Self::Quantity(_) => QUANTITY,
            Self::Semver(_) => SEMVER,
            Self::Url(_) => URL,
            Self::Format(_) => FORMAT,
            Self::Check(check) => check.type_name,
            Self::Decision { .. } => DECISION,
            Self::Lost(_) => "error",
        }
    }

    pub fn go_type(&self) -> &'static str {
        match self {
            Self::Ip(_) => "cel.IP",
            Self::Cidr(..) => "cel.CIDR",
            Self::Quantity(_) => "cel.Quantity",
            Self::Semver(_) => "cel.Semver",
            Self::Url(_) => "cel.URL",
            Self::Format(_) => "cel.Format",
            Self::Check(_) => "library.authorizerVal",
            Self::Decision { .. } => "library.decisionVal",
            Self::Lost(_) => "*types.Err",
        }
    }

    /// The work of reading the value once.
    pub fn scan_work(&self) -> usize {
        match self {
            Self::Semver(Semver { text, .. }) | Self::Url(Url { text, .. }) => text.len() / 4,
            Self::Quantity(_) => 16,
            _ => 0,
        }
    }

    /// None if the two cannot be compared, which goes for all of the authorizer's values.
    pub fn equal(a: &Self, b: &Self) -> Option<bool> {
        Some(match (a, b) {
            (Self::Ip(a), Self::Ip(b)) => a == b,
            (Self::Cidr(a, a_bits), Self::Cidr(b, b_bits)) => (a, a_bits) == (b, b_bits),
            (Self::Quantity(a), Self::Quantity(b)) => a == b,
            (Self::Semver(a), Self::Semver(b)) => (a.numbers, a.prerelease) == (b.numbers, b.prerelease),
            (Self::Url(a), Self::Url(b)) => a.text == b.text,
            (Self::Format(a), Self::Format(b)) => a == b,
            _ => return None,
        })
    }
}
