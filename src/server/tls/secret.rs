//! A self-managed certificate, which replicas share and rotate through a Secret.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use k8s_openapi::api::core::v1::Secret;
use kube::api::{Api, ObjectMeta, PostParams};
use tokio::time::{Instant, sleep};

use super::rotation::{Generations, Schedule};
use super::{CertReloader, Error, RELOAD_INTERVAL, Tls, only_certificates};
use crate::cluster;

const LONGEST_POLL: Duration = Duration::from_secs(10);

pub struct ManagedSecret {
    api: Api<Secret>,
    name: String,
    schedule: Schedule,
    /// Whether this process also writes the webhook configurations, and so knows when they trust a new CA.
    registers: bool,
}

impl ManagedSecret {
    pub fn new(api: Api<Secret>, name: String, names: Vec<String>, lifetime: SignedDuration, registers: bool) -> Self {
        Self { api, name, schedule: Schedule { names, lifetime }, registers }
    }

    pub(super) async fn keep(self, mut keeper: CertReloader) {
        let poll = (self.schedule.overlap().unsigned_abs() / 4).min(LONGEST_POLL);
        loop {
            match self.reconcile(&keeper.tls).await {
                Ok(Some(state)) => {
                    // Offering the same certificate again picks up a new client CA between polls.
                    let polled = Instant::now();
                    while polled.elapsed() < poll {
                        keeper.update(Ok((state.identity().clone(), state.bundle())));
                        sleep(RELOAD_INTERVAL.min(poll)).await;
                    }
                }
                Ok(None) => sleep(Duration::from_millis(50)).await,
                Err(error) => {
                    keeper.update(Err(error));
                    sleep(Duration::from_secs(1)).await;
                }
            }
        }
    }

    /// Moves the Secret on if that is due. Gives nothing if another replica wrote first: its result then stands.
    async fn reconcile(&self, tls: &Tls) -> Result<Option<Generations>, Error> {
        let failed = |cause: cluster::Error| Error::Secret { name: self.name.clone(), cause: cause.to_string() };
        let found = cluster::call(self.api.get_opt(&self.name)).await.map_err(failed)?;
        let stored = found.as_ref().and_then(|secret| Generations::read(secret.data.as_ref()?));
        let registered = tls.registered_authorities.load_full();
        let bundle = stored.as_ref().map(|stored| only_certificates(&stored.bundle())).transpose()?;
        let trusted = !self.registers || registered.as_deref() == bundle.as_ref();
        let wanted = self.schedule.advance(stored.clone(), Timestamp::now(), trusted)?;
        if stored.as_ref() == Some(&wanted) {
            return Ok(stored);
        }
        let (data, options) = (Some(wanted.data()), PostParams::default());
        let written = match found {
            // The resourceVersion that was read makes this a compare-and-swap.
            Some(secret) => cluster::call(self.api.replace(&self.name, &options, &Secret { data, ..secret })).await,
            None => {
                let metadata = ObjectMeta { name: Some(self.name.clone()), ..ObjectMeta::default() };
                cluster::call(self.api.create(&options, &Secret { metadata, data, ..Secret::default() })).await
            }
        };
        match written {
            Ok(_) => Ok(Some(wanted)),
            Err(error) if error.is_conflict() => Ok(None),
            Err(error) => Err(failed(error)),
        }
    }
}
