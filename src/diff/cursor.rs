//! Reading a `Content` through a window of fixed size.

use std::borrow::Cow;
use std::io::{self, Read};
use std::ops::Range;

use crate::content::Content;

/// How far a cursor can always see, unless the text ends first.
pub const LOOKAHEAD: usize = 4 << 10;
const BLOCK: usize = 64 << 10;

pub struct ContentCursor<'a> {
    content: &'a Content,
    /// The whole of a text in memory, or one block of a file.
    block: Cow<'a, [u8]>,
    block_offset: u64,
    at: usize,
}

impl<'a> ContentCursor<'a> {
    pub fn new(content: &'a Content, offset: u64) -> Self {
        let block = match content {
            Content::Memory(bytes) => &bytes[offset as usize..],
            Content::File { .. } => &[],
        };
        Self { content, block: block.into(), block_offset: offset, at: 0 }
    }

    pub fn offset(&self) -> u64 {
        self.block_offset + self.at as u64
    }

    /// What lies ahead: at least `LOOKAHEAD` bytes, or all that is left.
    #[inline]
    pub fn ahead(&mut self) -> io::Result<&[u8]> {
        let end = self.block_offset + self.block.len() as u64;
        if self.block.len() - self.at < LOOKAHEAD && end < self.content.len() {
            self.refill()?;
        }
        Ok(&self.block[self.at..])
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        (self.block_offset, self.at) = (self.offset(), 0);
        let block = self.block.to_mut();
        block.resize((self.content.len() - self.block_offset).min(BLOCK as u64) as usize, 0);
        self.content.reader_at(self.block_offset).read_exact(block)
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead()?.first().copied())
    }

    /// Steps over `count` of the bytes that `ahead` showed.
    pub fn advance(&mut self, count: usize) {
        self.at += count;
    }

    #[inline]
    pub fn skip_while(&mut self, skipped: impl Fn(u8) -> bool) -> io::Result<()> {
        while self.peek()?.is_some_and(&skipped) {
            self.at += 1;
        }
        Ok(())
    }
}

/// The bytes in `range`, as far as the text goes.
pub fn slice(content: &Content, range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; range.end.min(content.len()).saturating_sub(range.start) as usize];
    content.reader_at(range.start).read_exact(&mut bytes)?;
    Ok(bytes)
}

pub fn count_newlines(content: &Content, range: Range<u64>) -> io::Result<u64> {
    let mut cursor = ContentCursor::new(content, range.start);
    let mut count = 0;
    while cursor.offset() < range.end {
        let left = range.end - cursor.offset();
        let ahead = cursor.ahead()?;
        let length = left.min(ahead.len() as u64) as usize;
        count += memchr::memchr_iter(b'\n', &ahead[..length]).count() as u64;
        cursor.advance(length);
    }
    Ok(count)
}

/// The line that `offset` is on, without its newline.
pub fn line_around(content: &Content, offset: u64) -> io::Result<Range<u64>> {
    let start = after_last(content, offset, |block| memchr::memrchr(b'\n', block))?;
    let mut cursor = ContentCursor::new(content, offset);
    loop {
        let ahead = cursor.ahead()?;
        let length = memchr::memchr(b'\n', ahead).unwrap_or(ahead.len());
        if length == 0 {
            return Ok(start..cursor.offset());
        }
        cursor.advance(length);
    }
}

/// The offset just after the last byte before `end` that `find_last` picks in a block, or 0.
pub fn after_last(
    content: &Content,
    mut end: u64,
    find_last: impl Fn(&[u8]) -> Option<usize>,
) -> io::Result<u64> {
    while end > 0 {
        let start = end.saturating_sub(BLOCK as u64);
        if let Some(index) = find_last(&slice(content, start..end)?) {
            return Ok(start + index as u64 + 1);
        }
        end = start;
    }
    Ok(0)
}
