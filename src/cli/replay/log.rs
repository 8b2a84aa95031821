//! Streams audit logs, and gives each request once, however many stages of it were logged.
//!
//! The stages are those of `staging/src/k8s.io/apiserver/pkg/endpoints/filters/audit.go` in Kubernetes v1.34.

use std::collections::HashSet;
use std::fs::File;
use std::hash::BuildHasher;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use foldhash::quality::RandomState;

use super::event::Event;
use crate::document::diagnostic::Diagnostic;
use crate::document::value::{Arena, json};
use crate::kubernetes::rbac::Attributes;

/// An event at the level RequestResponse holds whole objects, and a list's holds many.
const LONGEST_LINE: u64 = 32 << 20;
/// More than a cluster has watches open at once.
const OPEN_REQUESTS: usize = 200_000;
/// How many unreadable lines are named.
const NAMED: usize = 5;
const GZIP: [u8; 2] = [0x1f, 0x8b];

#[derive(Default)]
pub struct Lines {
    pub total: u64,
    pub unreadable: u64,
    /// Requests that ended before any authorizer was asked.
    pub never_authorized: u64,
    events: u64,
    requests: u64,
    problems: Vec<String>,
    /// The hashed IDs of the long requests that have started and not ended, in two generations.
    open: [HashSet<u64>; 2],
    hasher: RandomState,
}

/// Calls `visit` with each request, and whether it succeeded.
pub fn read(
    paths: &[PathBuf],
    mut visit: impl for<'a> FnMut(&'a Arena, &Attributes<'a>, bool),
) -> Result<Lines, Diagnostic> {
    let mut lines = Lines::default();
    for path in paths {
        let read = open(path).and_then(|file| lines.read(path, file, &mut visit));
        read.map_err(|error| Diagnostic::error(format!("cannot read {}: {error}", path.display())))?;
    }
    match lines.problems.first() {
        Some(problem) if lines.events == 0 => Err(Diagnostic::error(format!("no line is an audit event: {problem}"))
            .with_help("give the log that kube-apiserver writes with --audit-log-format=json")),
        _ => Ok(lines),
    }
}

fn open(path: &Path) -> io::Result<impl BufRead> {
    let bytes: Box<dyn Read> = if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    let mut file = BufReader::with_capacity(1 << 16, text);
    if file.fill_buf()?.starts_with(&GZIP) {
        return Err(io::Error::other("it is compressed; pipe it through zcat, and give `-`"));
    }
    Ok(file)
}

impl Lines {
    fn read(
        &mut self,
        path: &Path,
        mut file: impl BufRead,
        visit: &mut impl for<'a> FnMut(&'a Arena, &Attributes<'a>, bool),
    ) -> io::Result<()> {
        let (mut line, mut arena) = (Vec::new(), Arena::new());
        for number in 1_u64.. {
            line.clear();
            arena.reset();
            let length = file.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64;
            let result = match length {
                0 => break,
                LONGEST_LINE if !line.ends_with(b"\n") => {
                    file.skip_until(b'\n')?;
                    Err(format!("it is longer than {} MiB", LONGEST_LINE >> 20))
                }
                _ if line.trim_ascii().is_empty() => continue,
                _ => self.take(&arena, &line, visit),
            };
            self.total += 1;
            if let Err(problem) = result {
                self.unreadable += 1;
                self.problems
                    .extend((self.problems.len() < NAMED).then(|| format!("{}:{number}: {problem}", path.display())));
            }
        }
        Ok(())
    }

    fn take<'a>(
        &mut self,
        arena: &'a Arena,
        line: &'a [u8],
        visit: &mut impl FnMut(&'a Arena, &Attributes<'a>, bool),
    ) -> Result<(), String> {
        let value = json::parse(arena, line).map_err(|error| format!("it is not JSON: {error}"))?;
        // The webhook backend sends events in lists.
        let is_list = value.text_at(&["kind"]) == "EventList";
        for value in if is_list { value.at(&["items"]).items() } else { std::slice::from_ref(&value) } {
            let event = Event::new(*value).ok_or("it has no `verb` and `requestURI`")?;
            self.events += 1;
            if !self.is_first_outcome(event) {
                continue;
            }
            self.requests += 1;
            if event.reached_authorization() {
                visit(arena, &event.attributes(arena), event.succeeded());
            } else {
                self.never_authorized += 1;
            }
        }
        Ok(())
    }

    /// A watch counts when it starts, since it may not end within the log.
    fn is_first_outcome(&mut self, event: Event<'_>) -> bool {
        let id = self.hasher.hash_one(event.id());
        match event.stage() {
            // It lacks the impersonated user, and the result.
            "RequestReceived" => false,
            "ResponseStarted" => {
                if self.open[0].len() >= OPEN_REQUESTS {
                    self.open.swap(0, 1);
                    self.open[0].clear();
                }
                self.open[0].insert(id);
                true
            }
            _ => !self.open.iter_mut().any(|open| open.remove(&id)),
        }
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let unreadable = (self.unreadable > 0).then(|| {
            let warning =
                Diagnostic::warning(format!("{} line(s) could not be read, and are left out", self.unreadable));
            warning.with_note(self.problems.join("\n"))
        });
        let empty = (self.requests == 0).then(|| {
            Diagnostic::warning("the log holds no request").with_note("the stage RequestReceived is not enough")
        });
        unreadable.into_iter().chain(empty).collect()
    }
}
