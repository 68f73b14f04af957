//! All of a spec's valid tests, where they are few enough to list.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::diagnostic::Result;
use crate::spec::{Spec, Test};

/// The spec's valid tests, listed once for all searches.
#[derive(Debug, Default)]
pub struct ValidTests {
    tests: OnceLock<Vec<Test>>,
    known_to_exceed: AtomicUsize,
}

impl ValidTests {
    pub fn up_to(&self, spec: &Spec, most: usize) -> Result<Option<&[Test]>> {
        if self.tests.get().is_none() && most > self.known_to_exceed.load(Ordering::Relaxed) {
            match spec.enumerate(most)? {
                Some(tests) => drop(self.tests.set(tests)),
                None => self.known_to_exceed.store(most, Ordering::Relaxed),
            }
        }
        Ok(self.tests.get().map(Vec::as_slice).filter(|tests| tests.len() <= most))
    }
}
