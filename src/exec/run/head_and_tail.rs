//! The start and the end of a stream.

#[derive(Default)]
pub struct HeadAndTail {
    bytes: Vec<u8>,
    dropped: usize,
}

impl HeadAndTail {
    const EACH: usize = 32 * 1024;

    pub fn keep(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() > 8 * Self::EACH {
            self.trim();
        }
    }

    pub fn total(&self) -> u64 {
        (self.bytes.len() + self.dropped) as u64
    }

    fn trim(&mut self) {
        if self.bytes.len() > 2 * Self::EACH {
            self.dropped += self.bytes.drain(Self::EACH..self.bytes.len() - Self::EACH).len();
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.trim();
        if self.dropped > 0 {
            let gap = format!("\n[{} left out]\n", crate::units::Bytes(self.dropped as u64));
            self.bytes.splice(Self::EACH..Self::EACH, gap.into_bytes());
        }
        self.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_keeps_its_start_and_its_end() {
        let mut ends = HeadAndTail::default();
        ends.keep(b"first");
        (0..1024).for_each(|_| ends.keep(&[b'.'; 1024]));
        ends.keep(b"last");
        assert_eq!(ends.total(), 9 + (1 << 20));
        let kept = String::from_utf8(ends.finish()).unwrap();
        assert!(kept.starts_with("first") && kept.ends_with("last") && kept.contains("[961 KiB left out]"));
        assert!(kept.len() < 66_000);
    }
}
