//! When a self-managed certificate is replaced, as a pure function of the stored state and the time.
//!
//! Halfway through a certificate's life its successor is staged, which only adds a CA to the bundle. The successor
//! takes over once callers have had time to trust it, and the old CA stays until the next one is staged. So at every
//! moment the bundle covers whatever any replica may be serving.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use k8s_openapi::ByteString;

use super::issue::{Facts, Issued, issue};
use super::{Error, Identity, server_config};

/// The Secret's keys for the certificate, key and CA of each generation.
const CURRENT: [&str; 3] = ["tls.crt", "tls.key", "current-ca.crt"];
const NEXT: [&str; 3] = ["next.crt", "next.key", "next-ca.crt"];
const PREVIOUS_AUTHORITY: &str = "previous-ca.crt";
/// All the CAs together, for whoever else calls the server.
const BUNDLE: &str = "ca.crt";
const LONGEST_OVERLAP: SignedDuration = SignedDuration::from_hours(1);

pub type Data = BTreeMap<String, ByteString>;

#[derive(Debug)]
pub struct Schedule {
    pub names: Vec<String>,
    pub lifetime: SignedDuration,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Generations {
    previous_authority: Option<String>,
    current: Issued,
    next: Option<Issued>,
}

impl Generations {
    /// Reads a Secret's data. What cannot be served counts as absent, and so is replaced.
    pub fn read(data: &Data) -> Option<Self> {
        let text = |key: &str| String::from_utf8(data.get(key)?.0.clone()).ok();
        let generation = |[chain, key, authority]: [&str; 3]| {
            let identity = Identity { chain: text(chain)?, key: text(key)? };
            let authority = text(authority).filter(|pem| Facts::of(pem).is_ok())?;
            server_config(&identity, None).is_ok().then_some(Issued { identity, authority })
        };
        let previous_authority = text(PREVIOUS_AUTHORITY).filter(|pem| Facts::of(pem).is_ok());
        Some(Self { previous_authority, current: generation(CURRENT)?, next: generation(NEXT) })
    }

    pub fn data(&self) -> Data {
        let mut entries = vec![(BUNDLE, self.bundle())];
        entries.extend(self.previous_authority.clone().map(|pem| (PREVIOUS_AUTHORITY, pem)));
        for (keys, generation) in [(CURRENT, Some(&self.current)), (NEXT, self.next.as_ref())] {
            if let Some(Issued { identity, authority }) = generation.cloned() {
                entries.extend(keys.into_iter().zip([identity.chain, identity.key, authority]));
            }
        }
        entries.into_iter().map(|(key, text)| (key.to_owned(), ByteString(text.into_bytes()))).collect()
    }

    pub fn identity(&self) -> &Identity {
        &self.current.identity
    }

    /// Oldest first, so that a takeover leaves the text as it was.
    pub fn bundle(&self) -> String {
        let next = self.next.as_ref().map_or("", |next| &next.authority);
        [self.previous_authority.as_deref().unwrap_or_default(), &self.current.authority, next].concat()
    }
}

impl Schedule {
    /// How long a staged CA is only trusted, before it is also used.
    pub fn overlap(&self) -> SignedDuration {
        (self.lifetime / 4).min(LONGEST_OVERLAP)
    }

    /// The state that `stored` should be in at `now`. `trusted` says whether callers have been given its bundle.
    pub fn advance(&self, stored: Option<Generations>, now: Timestamp, trusted: bool) -> Result<Generations, Error> {
        let fresh = || issue(&self.names, now, self.lifetime);
        let Some(stored) = stored else {
            return Ok(Generations { previous_authority: None, current: fresh()?, next: None });
        };
        let current = Facts::of(&stored.current.identity.chain)?;
        let useless = now >= current.not_after || !current.covers(&self.names);
        let take_over = |successor| Generations {
            previous_authority: Some(stored.current.authority.clone()),
            current: successor,
            next: None,
        };
        if let Some(next) = &stored.next {
            let staged = Facts::of(&next.identity.chain)?;
            if now < staged.not_after && (!useless || staged.covers(&self.names)) {
                let due = useless || (trusted && now.duration_since(staged.issued) >= self.overlap());
                return Ok(if due { take_over(next.clone()) } else { stored });
            }
        }
        if now >= current.not_after {
            return Ok(take_over(fresh()?));
        }
        let half_life = current.not_after.duration_since(current.issued).min(self.lifetime) / 2;
        if useless || now.duration_since(current.issued) >= half_life {
            return Ok(Generations { previous_authority: None, next: Some(fresh()?), ..stored });
        }
        Ok(stored)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn schedule(name: &str) -> Schedule {
        Schedule { names: vec![name.into(), "127.0.0.1".into()], lifetime: SignedDuration::from_hours(24) }
    }

    fn hour(hour: i64) -> Timestamp {
        Timestamp::from_second(1_800_000_000 + hour * 3600).unwrap()
    }

    #[test]
    fn a_replica_one_step_behind_or_ahead_is_always_trusted() {
        let schedule = schedule("celadon.example");
        let mut state = schedule.advance(None, hour(0), true).unwrap();
        let mut takeovers = 0;
        for now in (1..60).map(hour) {
            let next = schedule.advance(Generations::read(&state.data()), now, true).unwrap();
            assert!(next.bundle().contains(&state.current.authority), "{now}");
            assert!(state.bundle().contains(&next.current.authority), "{now}");
            assert!(Facts::of(&next.identity().chain).unwrap().not_after > now);
            takeovers += usize::from(next.current != state.current);
            state = next;
        }
        assert_eq!(takeovers, 4);
    }

    #[test]
    fn a_successor_waits_until_it_is_trusted_or_needed() {
        let schedule = schedule("celadon.example");
        let first = schedule.advance(None, hour(0), false).unwrap();
        let staged = schedule.advance(Some(first.clone()), hour(12), false).unwrap();
        assert!(schedule.advance(Some(staged.clone()), hour(23), false).unwrap() == staged);
        assert!(Some(schedule.advance(Some(staged.clone()), hour(24), false).unwrap().current) == staged.next);
    }

    #[test]
    fn an_expired_misnamed_or_damaged_certificate_is_replaced() {
        let first = schedule("old.example").advance(None, hour(0), true).unwrap();
        let late = schedule("old.example").advance(Some(first.clone()), hour(100), true).unwrap();
        assert_eq!(Facts::of(&late.identity().chain).unwrap().issued, hour(100));

        let renamed = schedule("new.example");
        let staged = renamed.advance(Some(first.clone()), hour(1), true).unwrap();
        let state = renamed.advance(Some(staged), hour(1), true).unwrap();
        assert!(Facts::of(&state.identity().chain).unwrap().covers(&renamed.names));

        let mut data = first.data();
        data.insert("tls.key".into(), late.data()["tls.key"].clone());
        assert!(Generations::read(&data).is_none());
    }
}
