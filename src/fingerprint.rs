//! The keys under which results are stored. Each part is named and written out here, so that renaming a type
//! or a field never changes a key.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::units::Bytes;

/// A hash of named parts, in the order that they are added.
#[derive(Clone)]
pub struct Fingerprint(blake3::Hasher);

/// A value that can be part of a fingerprint. No two values of a type may write the same bytes.
pub trait Part {
    fn write(&self, fingerprint: &mut Fingerprint);
}

impl Fingerprint {
    /// `kind` says what the key is for.
    pub fn of(kind: &str) -> Self {
        Self(blake3::Hasher::new()).with("kind", kind)
    }

    pub fn with(mut self, name: &str, part: impl Part) -> Self {
        self.add(name, part);
        self
    }

    pub fn add(&mut self, name: &str, part: impl Part) {
        name.write(self);
        part.write(self);
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.0.update(&(bytes.len() as u64).to_le_bytes()).update(bytes);
    }

    /// 32 hexadecimal digits.
    pub fn finish(&self) -> String {
        self.0.finalize().to_hex()[..32].to_owned()
    }
}

/// The same on every system. Text would lose the bytes that are no UTF-8.
fn with_slashes(path: &Path) -> Vec<u8> {
    let slash = |&byte: &u8| if std::path::is_separator(byte.into()) { b'/' } else { byte };
    path.as_os_str().as_encoded_bytes().iter().map(slash).collect()
}

macro_rules! parts {
    ($($type:ty: $value:ident => $bytes:expr;)*) => {$(
        impl Part for $type {
            fn write(&self, fingerprint: &mut Fingerprint) {
                let $value = self;
                fingerprint.bytes($bytes);
            }
        }
    )*};
}

parts! {
    str: it => it.as_bytes();
    String: it => it.as_bytes();
    OsStr: it => it.as_encoded_bytes();
    OsString: it => it.as_encoded_bytes();
    Path: it => &with_slashes(it);
    PathBuf: it => &with_slashes(it);
    blake3::Hash: it => it.as_bytes();
    bool: it => &[u8::from(*it)];
    u64: it => &it.to_le_bytes();
    f64: it => &it.to_le_bytes();
    Duration: it => &it.as_nanos().to_le_bytes();
    Bytes: it => &it.0.to_le_bytes();
    Fingerprint: it => it.0.finalize().as_bytes();
}

impl<T: Part + ?Sized> Part for &T {
    fn write(&self, fingerprint: &mut Fingerprint) {
        T::write(self, fingerprint);
    }
}

impl<T: Part> Part for [T] {
    fn write(&self, fingerprint: &mut Fingerprint) {
        (self.len() as u64).write(fingerprint);
        self.iter().for_each(|part| part.write(fingerprint));
    }
}

impl<T: Part> Part for Vec<T> {
    fn write(&self, fingerprint: &mut Fingerprint) {
        self[..].write(fingerprint);
    }
}

impl<T: Part> Part for Option<T> {
    fn write(&self, fingerprint: &mut Fingerprint) {
        self.as_slice().write(fingerprint);
    }
}

impl<A: Part, B: Part> Part for (A, B) {
    fn write(&self, fingerprint: &mut Fingerprint) {
        self.0.write(fingerprint);
        self.1.write(fingerprint);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_cannot_run_together() {
        let keys = [
            Fingerprint::of("k").with("a", vec!["x", "y"]),
            Fingerprint::of("k").with("a", vec!["xy"]),
            Fingerprint::of("k").with("a", vec!["xy", ""]),
            Fingerprint::of("k").with("b", vec!["xy"]),
            Fingerprint::of("j").with("a", vec!["xy"]),
            Fingerprint::of("k").with("a", None::<&str>),
            Fingerprint::of("k").with("a", Some("")),
        ];
        let distinct: std::collections::HashSet<String> = keys.iter().map(Fingerprint::finish).collect();
        assert_eq!(distinct.len(), keys.len());
    }
}
