//! Applies the fixes of findings to files that are held in memory.

use std::io::Cursor;
use std::path::PathBuf;

use foldhash::HashMap;

use super::{Options, Report};
use crate::document::diagnostic::{Diagnostic, Edit, Safety};
use crate::document::input::{self, Object};
use crate::engine::load::load;
use crate::kubernetes::release::{Emulation, Release};

/// One fix often uncovers the next finding, and fixes that overlap wait for a later round.
const MAX_ROUNDS: usize = 100;

pub struct File {
    pub path: PathBuf,
    pub original: String,
    pub text: String,
    /// How to save a code unit, if the file is in UTF-16.
    utf16: Option<fn(u16) -> [u8; 2]>,
}

impl File {
    pub fn read(path: PathBuf) -> Result<Self, Diagnostic> {
        let error =
            |cause: &dyn std::fmt::Display| Diagnostic::error(format!("cannot read {}: {cause}", path.display()));
        let bytes = std::fs::read(&path).map_err(|cause| error(&cause))?;
        // As the loader tells it: by the mark, or else by the zero in the first character.
        let utf16: Option<fn(u16) -> [u8; 2]> = match bytes[..] {
            [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => Some(u16::to_le_bytes),
            [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => Some(u16::to_be_bytes),
            _ => None,
        };
        let text = match (utf16, bytes.as_chunks()) {
            (Some(order), (units, [])) => {
                let units: Vec<_> =
                    units.iter().map(|unit| u16::from_le_bytes(order(u16::from_le_bytes(*unit)))).collect();
                String::from_utf16(&units).map_err(|cause| error(&cause))?
            }
            (Some(_), _) => return Err(error(&"it ends in the middle of a UTF-16 character")),
            (None, _) => String::from_utf8(bytes).map_err(|cause| error(&cause))?,
        };
        Ok(Self { path, original: text.clone(), text, utf16 })
    }

    /// The text, in the encoding that the file had.
    pub fn bytes(&self) -> Vec<u8> {
        self.utf16.map_or_else(|| self.text.clone().into(), |order| self.text.encode_utf16().flat_map(order).collect())
    }

    fn objects(&self, text: &str) -> impl Iterator<Item = Result<Object, Diagnostic>> + use<> {
        let pieces = input::pieces_from(&self.path.to_string_lossy(), Cursor::new(text.to_owned()));
        pieces.flat_map(|piece| piece.map_or_else(|error| vec![Err(error)], |piece| piece.objects()))
    }

    /// How many objects this text would give, and how many of them would not load.
    fn health(&self, text: &str) -> (usize, usize) {
        let objects: Vec<_> = self.objects(text).collect();
        let any_cel = Emulation::default().tolerating(Release::NEWEST);
        (objects.iter().flatten().count(), load(objects.into_iter().map(|it| it?.checked()), any_cel).rejections.len())
    }

    /// Makes the fixes that leave the file loading as well as it did, and gives their number.
    fn apply(&mut self, fixes: &[Vec<Edit>]) -> usize {
        let (objects, rejected) = self.health(&self.text);
        let attempt = |fixes: &[&Vec<Edit>]| {
            let mut edits: Vec<_> = fixes.iter().copied().flatten().collect();
            edits.sort_by_key(|edit| edit.span);
            let text = Edit::apply(&self.text, edits).filter(|text| *text != self.text)?;
            let health = self.health(&text);
            (health.0 == objects && health.1 <= rejected).then_some((text, fixes.len()))
        };
        let mut apart: Vec<&Vec<Edit>> = Vec::new();
        for fix in fixes {
            if !apart.iter().copied().flatten().any(|taken| fix.iter().any(|edit| edit.overlaps(taken))) {
                apart.push(fix);
            }
        }
        let done = attempt(&apart).or_else(|| fixes.iter().find_map(|fix| attempt(&[fix])));
        done.map_or(0, |(text, count)| {
            self.text = text;
            count
        })
    }
}

/// Lints and edits until no fix is left that is at most as bold as `boldest`. Gives what is still found then, and the
/// number of fixes made.
pub fn fix(files: &mut [File], options: &Options, boldest: Safety) -> Result<(Report, usize), Vec<Diagnostic>> {
    let lint = |files: &[File]| super::run(files.iter().flat_map(|file| file.objects(&file.text)), options);
    let (mut report, mut count) = (lint(files)?, 0);
    for _ in 0..MAX_ROUNDS {
        let mut by_file = HashMap::<_, Vec<_>>::default();
        for (location, fix) in report.findings.iter().filter_map(|it| it.location.as_ref().zip(it.fix.as_ref())) {
            let in_file = |edit: &Edit| {
                let [start, end] = [edit.span.start, edit.span.end].map(|at| location.source.place(at).offset);
                Edit { span: (start..end).into(), ..edit.clone() }
            };
            if fix.safety <= boldest {
                by_file.entry(location.file()).or_default().push(fix.edits.iter().map(in_file).collect());
            }
        }
        let apply = |file: &mut File| Some(file.apply(by_file.get(&*file.path.to_string_lossy())?));
        match files.iter_mut().filter_map(apply).sum() {
            0 => break,
            made => (report, count) = (lint(files)?, count + made),
        }
    }
    Ok((report, count))
}
