//! Strings that are built from parts.

use super::{Term, TermId, Terms, is_fixed};

impl Terms<'_> {
    pub fn printed(&mut self, value: TermId) -> Option<TermId> {
        if let Term::Int(number) = *self.get(value) { Some(self.string(&number.to_string())) } else { None }
    }

    pub fn formatted(&mut self, template: TermId, values: TermId) -> Option<TermId> {
        let (template, values) = (self.text_of(template)?, self.get(values));
        let Term::List(members) = &*values else { return None };
        let mut pieces = template.split('%');
        let mut parts = vec![self.string(pieces.next()?)];
        let mut members = Some(members).filter(|members| is_fixed(members))?.iter();
        for piece in pieces {
            let value = members.next()?.case.term;
            parts.extend([self.printed(value).unwrap_or(value), self.string(piece.strip_prefix(['s', 'd'])?)]);
        }
        Some(self.join(&parts))
    }

    pub fn join(&mut self, terms: &[TermId]) -> TermId {
        let mut parts: Vec<TermId> = Vec::new();
        for part in terms.iter().flat_map(|term| self.parts(*term)).collect::<Vec<_>>() {
            match (parts.last().and_then(|last| self.text_of(*last)), self.text_of(part)) {
                (_, Some(text)) if text.is_empty() => {}
                (Some(before), Some(text)) => {
                    parts.pop();
                    parts.push(self.string(&format!("{before}{text}")));
                }
                _ => parts.push(part),
            }
        }
        match parts.as_slice() {
            [] => self.string(""),
            [only] if self.text_of(*only).is_some() => *only,
            _ => self.intern(Term::Joined(parts)),
        }
    }

    /// The pieces that a string was joined from.
    pub fn parts(&self, term: TermId) -> Vec<TermId> {
        if let Term::Joined(parts) = &*self.get(term) { parts.clone() } else { vec![term] }
    }
}
