//! Issuing a serving certificate, and reading back what one says.

use std::net::IpAddr;

use jiff::{SignedDuration, Timestamp};
use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DnType, ExtendedKeyUsagePurpose, IsCa, KeyPair,
    KeyUsagePurpose,
};
use time::OffsetDateTime;
use x509_parser::extensions::GeneralName;

use super::{Error, Identity, certificates, not_pem};

/// A certificate that lives in memory is never renewed, so it outlasts any process.
pub const OWN_LIFETIME: SignedDuration = SignedDuration::from_hours(10 * 365 * 24);
/// Certificates start this early, for callers whose clocks are behind.
const BACKDATE: SignedDuration = SignedDuration::from_hours(1);

/// A certificate, and the CA that was made to sign it and nothing else.
#[derive(Clone, PartialEq, Eq)]
pub struct Issued {
    pub identity: Identity,
    pub authority: String,
}

/// The CA's key is dropped here, so nobody can use it to sign for another name.
pub fn issue(names: &[String], now: Timestamp, lifetime: SignedDuration) -> Result<Issued, Error> {
    let at = |offset: SignedDuration| {
        OffsetDateTime::from_unix_timestamp(now.as_second().saturating_add(offset.as_secs()))
            .map_err(|_| rcgen::Error::Time)
    };
    let mut authority = CertificateParams::default();
    authority.distinguished_name.push(DnType::CommonName, format!("celadon CA {}", now.as_millisecond()));
    authority.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
    authority.key_usages = vec![KeyUsagePurpose::KeyCertSign];
    (authority.not_before, authority.not_after) = (at(-BACKDATE)?, at(lifetime)?);

    let mut leaf = CertificateParams::new(names)?;
    leaf.distinguished_name.push(DnType::CommonName, "celadon");
    leaf.key_usages = vec![KeyUsagePurpose::DigitalSignature];
    leaf.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    leaf.use_authority_key_identifier_extension = true;
    (leaf.not_before, leaf.not_after) = (authority.not_before, authority.not_after);

    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate()?)?;
    let key = KeyPair::generate()?;
    let identity = Identity { chain: leaf.signed_by(&key, &authority)?.pem(), key: key.serialize_pem() };
    Ok(Issued { identity, authority: authority.pem() })
}

/// What the first certificate of a chain says.
pub struct Facts {
    pub issued: Timestamp,
    pub not_after: Timestamp,
    hosts: Vec<String>,
    addresses: Vec<IpAddr>,
}

impl Facts {
    pub fn of(chain: &str) -> Result<Self, Error> {
        let invalid = |cause: &dyn ToString| not_pem("certificate", cause.to_string());
        let chain = certificates(chain, "certificate")?;
        let first = chain.first().map_or(&[][..], |der| der);
        let (_, parsed) = x509_parser::parse_x509_certificate(first).map_err(|cause| invalid(&cause))?;
        // Certificates that never expire say 9999-12-31, which is past jiff's range.
        let time = |seconds| Timestamp::from_second(seconds).unwrap_or(Timestamp::MAX);
        let mut facts = Self {
            issued: time(parsed.validity().not_before.timestamp().saturating_add(BACKDATE.as_secs())),
            not_after: time(parsed.validity().not_after.timestamp()),
            hosts: Vec::new(),
            addresses: Vec::new(),
        };
        let names = parsed.subject_alternative_name().map_err(|cause| invalid(&cause))?;
        for name in names.iter().flat_map(|extension| &extension.value.general_names) {
            match *name {
                GeneralName::DNSName(host) => facts.hosts.push(host.to_owned()),
                GeneralName::IPAddress(bytes) => {
                    let v4 = <[u8; 4]>::try_from(bytes).map(IpAddr::from);
                    facts.addresses.extend(v4.or_else(|_| <[u8; 16]>::try_from(bytes).map(IpAddr::from)));
                }
                _ => {}
            }
        }
        Ok(facts)
    }

    pub fn covers(&self, names: &[String]) -> bool {
        names.iter().all(|name| name.parse().map_or(self.hosts.contains(name), |ip| self.addresses.contains(&ip)))
    }
}
