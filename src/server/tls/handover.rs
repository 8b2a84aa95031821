//! Overlapping the CAs when certificate files change to a new one, as they do at each renewal by a self-signed issuer.

use std::time::{Duration, Instant};

use super::{Error, Offer, only_certificates, server_config};

/// How long a new CA is only published, before its certificate is also served.
const NOTICE: Duration = Duration::from_secs(3);
/// How long an old CA stays published. The kubelet updates each replica's files within about 90 seconds.
const OVERLAP: Duration = Duration::from_secs(300);

#[derive(Default)]
pub struct Handover {
    serving: Option<Offer>,
    /// Oldest first.
    published: Vec<Authority>,
}

struct Authority {
    pem: String,
    since: Instant,
    last_needed: Instant,
}

impl Handover {
    /// Given what the files hold now: the certificate to serve, and the CAs to publish.
    pub fn smooth(&mut self, (identity, authority): Offer, now: Instant) -> Result<Offer, Error> {
        let offer = (identity, only_certificates(&authority)?);
        let serving = match &mut self.serving {
            Some(serving) if *serving == offer => serving,
            serving => {
                // Files caught halfway through a change must leave no trace.
                server_config(&offer.0, None)?;
                serving.get_or_insert_with(|| offer.clone())
            }
        };
        if !self.published.iter().any(|known| known.pem == offer.1) {
            self.published.push(Authority { pem: offer.1.clone(), since: now, last_needed: now });
        }
        for known in self.published.iter_mut().filter(|known| known.pem == offer.1 || known.pem == serving.1) {
            known.last_needed = now;
        }
        self.published.retain(|known| now - known.last_needed < OVERLAP);
        if offer.1 == serving.1 || self.published.iter().any(|it| it.pem == offer.1 && now - it.since >= NOTICE) {
            *serving = offer;
        }
        Ok((serving.0.clone(), self.published.iter().map(|known| known.pem.as_str()).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::super::Identity;
    use super::super::issue::{OWN_LIFETIME, issue};
    use super::*;

    fn offer() -> Offer {
        let issued = issue(&["celadon.example".into()], jiff::Timestamp::now(), OWN_LIFETIME).unwrap();
        (issued.identity, only_certificates(&issued.authority).unwrap())
    }

    #[test]
    fn a_new_ca_is_published_before_it_is_used_and_the_old_one_lingers() {
        let (old, new, start, mut handover) = (offer(), offer(), Instant::now(), Handover::default());
        let (both, change) = (format!("{}{}", old.1, new.1), start + 10 * OVERLAP);
        assert!(handover.smooth(old.clone(), start).unwrap() == old);
        assert!(handover.smooth(new.clone(), change).unwrap() == (old.0, both.clone()));
        assert!(handover.smooth(new.clone(), change + NOTICE).unwrap() == (new.0.clone(), both));
        assert!(handover.smooth(new.clone(), change + NOTICE + OVERLAP).unwrap() == new);
    }

    #[test]
    fn a_renewal_under_one_ca_is_served_at_once_and_a_mismatch_never() {
        let (old, other, now, mut handover) = (offer(), offer(), Instant::now(), Handover::default());
        handover.smooth(old.clone(), now).unwrap();
        let mismatched = Identity { key: old.0.key, ..other.0.clone() };
        assert!(handover.smooth((mismatched, other.1), now).is_err());
        let renewed = (other.0, old.1);
        assert!(handover.smooth(renewed.clone(), now).unwrap() == renewed);
    }
}
