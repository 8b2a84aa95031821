//! A certificate that someone else, such as cert-manager, keeps in files.

use std::path::PathBuf;

use super::{Error, Identity, Offer, read};

#[derive(Debug)]
pub struct CertificateFiles {
    pub certificate: PathBuf,
    pub key: PathBuf,
    pub authority: PathBuf,
}

impl CertificateFiles {
    /// Reads by path each time, which follows a Secret volume's link swap where a file watch would not.
    pub(super) fn read(&self) -> Result<Offer, Error> {
        let identity = Identity { chain: read(&self.certificate)?, key: read(&self.key)? };
        Ok((identity, read(&self.authority)?))
    }
}
