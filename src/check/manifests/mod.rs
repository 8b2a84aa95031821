//! Checks the manifests in files and folders. They are read twice: first for what policies read beside an object,
//! so that order does not matter, and then to be judged. Neither pass holds more than a few pieces for each thread.

mod exclude;
mod skip;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read as _;
use std::path::PathBuf;
use std::sync::Arc;

pub use exclude::Exclusions;
use rayon::iter::{ParallelBridge, ParallelIterator};
use skip::Repository;

use super::judge::Subject;
use super::panel::{Panel, Worker};
use super::surroundings::Interest;
use super::tally::{Skip, Tally};
use crate::document::diagnostic::{Diagnostic, Location};
use crate::document::input::{self, Object, Piece};
use crate::document::value::Document;
use crate::engine::load::Role;
use crate::kubernetes::schema::split_api_version;

const BATCH_BYTES: usize = 8 << 10;
const WINDOW_BYTES: u64 = 64 << 10;
const LONGEST_KIND: usize = 64;

type Read = Result<Arc<Piece>, Diagnostic>;

enum Input {
    File(PathBuf),
    /// Standard input or a pipe, which can be read only once and so is kept.
    Stream(Vec<Read>),
}

impl Input {
    fn pieces(&self) -> Box<dyn Iterator<Item = Read> + Send + '_> {
        match self {
            Self::File(path) => Box::new(input::pieces(path).map(|piece| piece.map(Arc::new))),
            Self::Stream(pieces) => Box::new(pieces.iter().cloned()),
        }
    }

    /// Whether `test` could hold for a piece. Searching the bytes is ten times as quick as cutting them into pieces,
    /// which only one thread can do.
    fn may_hold(&self, test: impl Fn(&[u8]) -> bool) -> bool {
        let Self::File(path) = self else { return true };
        let Ok(mut file) = File::open(path) else { return false };
        let mut window = Vec::new();
        while matches!(file.by_ref().take(WINDOW_BYTES).read_to_end(&mut window), Ok(1..)) {
            // Zero bytes mean UTF-16, in which no word would be found.
            if test(&window) || window.contains(&0) {
                return true;
            }
            window.drain(..window.len().saturating_sub(LONGEST_KIND));
        }
        false
    }
}

pub struct Manifests {
    inputs: Vec<Input>,
    /// The files that were left out.
    tally: Tally,
}

/// What the first pass found.
#[derive(Default)]
pub struct Survey {
    pub of_interest: Vec<Document>,
    /// The manifests' API groups, if those were asked for.
    pub groups: BTreeSet<String>,
}

impl Manifests {
    pub fn find(paths: &[PathBuf], exclusions: &Exclusions) -> Result<Self, Vec<Diagnostic>> {
        let (files, mut tally) = (input::files_with_tests(paths)?, Tally::default());
        let (repository, mut inputs) = (Repository::around(&files), Vec::new());
        for file in files {
            let is_stream = file.as_os_str() == "-" || !file.is_file();
            match exclusions.covers(&file, paths).then_some(Skip::Excluded).or_else(|| repository.skips(&file)) {
                Some(why) => tally.skip(why, &file.to_string_lossy()),
                None if is_stream => {
                    inputs.push(Input::Stream(input::pieces(&file).map(|it| it.map(Arc::new)).collect()))
                }
                None => inputs.push(Input::File(file)),
            }
        }
        Ok(Self { inputs, tally })
    }

    /// Errors wait for the second pass. Unless `needs_groups`, most pieces are not even parsed.
    pub fn survey(&self, interest: &Interest<'_>, needs_groups: bool) -> Survey {
        let kinds = interest.kinds();
        let finders: Vec<_> = kinds.iter().map(memchr::memmem::Finder::new).collect();
        let may_matter = |text: &[u8]| {
            let starts_word = |at: usize| at == 0 || text.get(at - 1).is_some_and(|byte| !byte.is_ascii_alphanumeric());
            needs_groups || finders.iter().any(|finder| finder.find_iter(text).any(starts_word))
        };
        let pieces = self
            .inputs
            .iter()
            .filter(|input| input.may_hold(may_matter))
            .flat_map(Input::pieces)
            .flatten()
            .filter(|piece| may_matter(piece.bytes()))
            .enumerate();
        let surveyed = pieces.par_bridge().map(|(position, piece)| {
            let mut survey = Survey::default();
            for object in piece.objects().into_iter().flatten().filter(|object| skip::document(object).is_none()) {
                survey.groups.extend(needs_groups.then(|| split_api_version(object.api_version()).0.to_owned()));
                let document =
                    kinds.contains(object.kind()).then(|| Document::build(|arena| object.node.to_value(arena)));
                let document = document.filter(|document| interest.covers(document.value()));
                survey.of_interest.extend(document);
            }
            (position, survey)
        });
        let mut parts: Vec<_> =
            surveyed.filter(|(_, it)| !(it.of_interest.is_empty() && it.groups.is_empty())).collect();
        parts.sort_by_key(|(position, _)| *position);
        parts.into_iter().fold(Survey::default(), |mut all, (_, part)| {
            all.of_interest.extend(part.of_interest);
            all.groups.extend(part.groups);
            all
        })
    }

    pub fn judge(self, panel: &Panel<'_>) -> [Tally; 2] {
        let mut pieces = self.inputs.iter().flat_map(Input::pieces);
        // One thread reads at a time, and small turns would keep the others waking and sleeping.
        let batches = std::iter::from_fn(|| {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while bytes < BATCH_BYTES
                && let Some(piece) = pieces.next()
            {
                bytes += piece.as_ref().map_or(0, |piece| piece.bytes().len());
                batch.push(piece);
            }
            (!batch.is_empty()).then_some(batch)
        });
        let [mut tally, old] = panel.share(batches, |worker, batch| {
            for piece in batch {
                match piece {
                    Ok(piece) => judge_piece(worker, &piece),
                    Err(error) => worker.tally.fail(error),
                }
            }
        });
        tally.merge(self.tally);
        [tally, old]
    }
}

fn judge_piece(worker: &mut Worker<'_>, piece: &Piece) {
    for document in piece.documents() {
        let skipped = match &document {
            Ok(document) => skip::document(document).map(|why| (why, Some(document.location()))),
            Err(error) => skip::is_template(piece.bytes()).then(|| (Skip::UnrenderedChart, error.location.clone())),
        };
        if let Some((why, location)) = skipped {
            worker.tally.skip(why, location.as_ref().map_or("", Location::file));
            continue;
        }
        for object in Object::expand(document) {
            match object.and_then(Object::checked) {
                Ok(object) => judge_object(worker, &object),
                Err(error) => worker.tally.fail(error),
            }
        }
    }
}

fn judge_object(worker: &mut Worker<'_>, object: &Object) {
    if Role::of(object).is_policy() {
        worker.tally.assume("policies among the manifests were checked as objects, and not run; -p runs them".into());
    }
    for note in object.notes.iter().filter(|note| note.drops_a_value()) {
        worker.tally.warn(note.diagnostic(&object.source));
    }
    worker.judge(Subject::Manifest(object), object, |arena, object| object.node.to_value(arena));
}
