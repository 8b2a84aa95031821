//! The signals that ask the server to stop.

use std::io;

#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};

pub struct Signals {
    #[cfg(unix)]
    streams: (Signal, Signal),
}

#[cfg(unix)]
impl Signals {
    pub fn listen() -> io::Result<Self> {
        Ok(Self { streams: (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?) })
    }

    pub async fn next(&mut self) {
        tokio::select! {
            _ = self.streams.0.recv() => {}
            _ = self.streams.1.recv() => {}
        }
    }
}

#[cfg(not(unix))]
impl Signals {
    pub fn listen() -> io::Result<Self> {
        Ok(Self {})
    }

    pub async fn next(&mut self) {
        if tokio::signal::ctrl_c().await.is_err() {
            std::future::pending().await
        }
    }
}
