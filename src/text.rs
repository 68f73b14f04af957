//! Text as users save and paste it: decoding it, and showing it safely.

use std::fmt::Write as _;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::content::{Content, Spool};
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::sys::Slashed;
use crate::units::Bytes;

const BLOCK: usize = 64 << 10;

/// A case file as UTF-8 with LF and a final newline, however it was saved (CRLF, or any encoding that a BOM names).
/// A clean, empty or binary file is returned as it is. Memory does not grow with the file.
///
/// Bytes of an unmarked legacy encoding are kept, since a guess could change a verdict.
pub fn clean(content: Content) -> io::Result<Content> {
    if is_clean(&content)? {
        return Ok(content);
    }
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(content.reader());
    let is_utf16 = Encoding::for_bom(&content.head(2)?).is_some();
    Ok(with_line_feeds(decoded, is_utf16)?.unwrap_or(content))
}

/// Whether there is a NUL in its first 8 KiB.
pub fn is_binary(content: &Content) -> bool {
    content.head(8 << 10).is_ok_and(|head| head.contains(&0))
}

/// Most files are, and they are not copied.
fn is_clean(content: &Content) -> io::Result<bool> {
    let mut reader = BufReader::with_capacity(BLOCK.min(content.len() as usize), content.reader());
    let mut last = b'\n';
    while let block @ &[.., end] = reader.fill_buf()? {
        if memchr::memchr(b'\r', block).is_some() {
            return Ok(false);
        }
        let count = block.len();
        reader.consume(count);
        last = end;
    }
    Ok(last == b'\n' && Encoding::for_bom(&content.head(3)?).is_none())
}

/// `text` with LF for CRLF and CR, and at its end. `None` if it holds control codes that only binary data has, or if
/// it `was_decoded` and holds U+FFFD, which stands for bytes that were no text.
fn with_line_feeds(mut text: impl Read, was_decoded: bool) -> io::Result<Option<Content>> {
    let (mut spool, mut block, mut last) = (Spool::default(), vec![0; BLOCK], [b'\n'; 2]);
    while let count @ 1.. = text.read(&mut block)? {
        let mut lines = Vec::with_capacity(count);
        for &byte in &block[..count] {
            match byte {
                0..=6 | 14..=25 => return Ok(None),
                0xbd if was_decoded && last == [0xef, 0xbf] => return Ok(None),
                b'\r' => lines.push(b'\n'),
                b'\n' if last[1] == b'\r' => {}
                _ => lines.push(byte),
            }
            last = [last[1], byte];
        }
        spool.write_all(&lines)?;
    }
    if !matches!(last[1], b'\n' | b'\r') {
        spool.write_all(b"\n")?;
    }
    spool.finish().map(Some)
}

/// A whole config, spec, roster or source file as clean text. Refuses one larger than `most`.
pub fn read(path: &Path, most: Bytes) -> Result<String> {
    let content = Content::open(path).and_then(|content| {
        if content.len() <= most.0 {
            return clean(content).to_path("read", path);
        }
        let (size, most) = (Bytes(content.len()), most.exact());
        Err(Diagnostic::new(format!("{} is {size}, over the limit of {most}", path.slashed()))
            .help("check that this is the file that you meant"))
    })?;
    let bytes = content.head(usize::MAX).to_path("read", path)?;
    if bytes.contains(&0) {
        return Err(Diagnostic::new(format!("{} is not a text file", path.slashed()))
            .help("save it as plain text, in UTF-8"));
    }
    Ok(decode(&bytes))
}

/// `bytes` as text, in the encoding that their BOM names or that they look like.
pub fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A few accents fit many code pages. A western domain settles those for Windows-1252, as Excel writes it.
    detector.guess(Some(b"fr"), Utf8Detection::Allow).decode(bytes).0.into_owned()
}

/// Whether a toolchain would choke on how a source was saved.
pub fn misencoded(bytes: &[u8], any_encoding: bool) -> bool {
    let wide = bytes.starts_with(b"\xff\xfe")
        || bytes.starts_with(b"\xfe\xff")
        || bytes.iter().take(2).any(|byte| *byte == 0);
    let declares = || {
        bytes.split(|byte| *byte == b'\n').take(2).any(|line| memchr::memmem::find(line, b"coding").is_some())
    };
    wide || !any_encoding && str::from_utf8(bytes).is_err() && !declares()
}

/// For a character that web pages and word processors put in, its name and what to do about it.
fn lookalike(character: char) -> Option<(&'static str, &'static str)> {
    Some(match character {
        '\u{a0}' | '\u{202f}' => ("a no-break space", "type a plain space"),
        '\u{2000}'..='\u{200a}' | '\u{3000}' => ("a typographic space", "type a plain space"),
        '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => ("an invisible character", "delete it"),
        '‘' | '’' => ("a curly quote", "type ' instead"),
        '“' | '”' | '„' => ("a curly quote", "type \" instead"),
        '…' => ("an ellipsis", "type ... instead"),
        '‐' | '‑' | '–' | '—' | '−' => ("a typographic dash", "type - instead"),
        '（' | '）' | '，' | '；' => ("full-width punctuation", "type its ASCII form"),
        _ => return None,
    })
}

/// One line that names the first character that looks pasted from a web page, and its place.
pub fn pasted(text: &[u8]) -> Option<String> {
    if text.is_ascii() {
        return None;
    }
    let (text, _) = UTF_8.decode_with_bom_removal(text);
    text.lines().zip(1..).find_map(|(line, number)| {
        line.chars().zip(1..).find_map(|(character, column)| {
            let (name, remedy) = lookalike(character)?;
            let shown = if character.is_whitespace() || is_unsafe(character) {
                String::new()
            } else {
                format!("{character}, ")
            };
            Some(format!(
                "line {number}, column {column} has {name} ({shown}U+{:04X}), \
                 probably pasted from a web page: {remedy}",
                character as u32
            ))
        })
    })
}

/// Whether a character steers the terminal, reorders the text around it, or cannot be seen.
fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// One line that is safe in a terminal: control codes, bidirectional marks and stray bytes are escaped.
pub fn escape(text: impl AsRef<[u8]>) -> String {
    let mut safe = String::new();
    for chunk in text.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                _ if !is_unsafe(character) => safe.push(character),
                '\n' | '\r' | '\t' => safe.extend(character.escape_default()),
                '\0'..='\x7f' => _ = write!(safe, "\\x{:02x}", character as u32),
                _ => safe.extend(character.escape_unicode()),
            }
        }
        chunk.invalid().iter().for_each(|byte| _ = write!(safe, "\\x{byte:02x}"));
    }
    safe
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn cleaned(bytes: &[u8]) -> Vec<u8> {
        clean(bytes.to_vec().into()).unwrap().head(usize::MAX).unwrap()
    }

    fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(order).collect()
    }

    #[test]
    fn a_case_reads_the_same_however_it_was_saved() {
        let saved = [
            "1 é\n\n2\n".into(),
            "1 é\n\n2".into(),
            "1 é\r\n\r\n2\r\n".into(),
            "1 é\r\r2\r".into(),
            "\u{feff}1 é\r\n\n2".into(),
            utf16("\u{feff}1 é\r\n\r\n2\r\n", u16::to_le_bytes),
            utf16("\u{feff}1 é\n\n2", u16::to_be_bytes),
        ];
        for bytes in saved {
            assert_eq!(cleaned(&bytes), "1 é\n\n2\n".as_bytes(), "{bytes:?}");
        }
        assert_eq!(cleaned("\u{feff}".as_bytes()), b"");
        assert_eq!(cleaned(b"\xff\xfe"), b"");
        assert_eq!(cleaned(b"\xef\xbb\xbfcaf\xe9"), b"caf\xe9\n");
        assert_eq!(cleaned(b"caf\xe9\r\n"), b"caf\xe9\n");
    }

    #[test]
    fn empty_and_binary_files_are_left_alone() {
        for bytes in [
            &b""[..],
            b"\x00\x01\r\n\x02",
            b"\x89PNG\r\n\x1a\n\0",
            b"\xff\xfe\0\0x",
            b"\xff\xfe\x00\xd8x",
            b"\xfe\xffA",
        ] {
            assert_eq!(cleaned(bytes), bytes);
        }
    }

    #[test]
    fn line_ends_and_characters_may_straddle_blocks() {
        let (saved, wanted) = ("𝄞é\r\nx".repeat(50_000), "𝄞é\nx".repeat(50_000) + "\n");
        assert!(cleaned(saved.as_bytes()) == wanted.as_bytes());
        assert!(cleaned(&utf16(&format!("\u{feff}x{saved}"), u16::to_le_bytes))[1..] == *wanted.as_bytes());
    }

    #[test]
    fn reading_decodes_windows_text_and_refuses_the_huge_and_the_binary() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let read_back = |bytes: &[u8]| {
            std::fs::write(&file, bytes).unwrap();
            read(file.path(), Bytes(16)).map_err(|error| error.message)
        };
        assert_eq!(read_back(b"Zo\xeb\r\n\x93x\x94").unwrap(), "Zoë\n“x”\n");
        assert!(read_back(&[b'x'; 17]).unwrap_err().ends_with("is 17 B, over the limit of 16 B"));
        assert!(read_back(b"PK\x03\x04\0").unwrap_err().ends_with("is not a text file"));
    }

    #[test]
    fn western_text_reads_the_same_in_utf_8_and_windows_1252() {
        let texts = [
            "Name\nZoë\n",
            "Name\nJosé Muñoz\n",
            "Name\nSøren Åberg\n",
            "Name;ID\nMüller, Jürgen;1\nWeiß, Jörg;2\n",
            "Name\nJoão Gonçalves\n",
            "Name\nFrançois Lefèvre\nAnaïs Noël\n",
            "Name\nNiccolò\n",
            "Name\nÞórður Guðmundsson\n",
            "Name\nSeán O’Brien\n",
            "# café – 5 €\n",
            "puts(\"£5\"); // ±1°\n",
            "puts(“x”);\n",
            "int\u{a0}x;\n",
            "print('¿qué?')\n",
            "print('é')\n",
            "// n ² × ½\n",
        ];
        let misread = |text: &&str| {
            decode(text.as_bytes()) != *text || decode(&encoding_rs::WINDOWS_1252.encode(text).0) != *text
        };
        assert_eq!(texts.into_iter().filter(misread).collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn a_pasted_character_is_named_with_its_place() {
        assert_eq!(
            pasted("4\né…\n".as_bytes()).unwrap(),
            "line 2, column 2 has an ellipsis (…, U+2026), probably pasted from a web page: type ... instead"
        );
        assert!(pasted("\u{a0}int".as_bytes()).unwrap().contains("a no-break space (U+00A0)"));
        assert_eq!(pasted("\u{feff}naïve 世界".as_bytes()), None);
    }

    #[test]
    fn escaping_keeps_words_and_disarms_the_rest() {
        assert_eq!(escape("é 世\x1b[0m\t\n\u{202e}\u{9b}"), r"é 世\x1b[0m\t\n\u{202e}\u{9b}");
        assert_eq!(escape(b"a\xff\0"), r"a\xff\x00");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_bytes_can_be_cleaned_and_shown(
            mark in prop::sample::select(vec![&b""[..], b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf"]),
            rest in prop::collection::vec(any::<u8>(), 0..12),
        ) {
            let bytes = [mark, &rest].concat();
            let text = cleaned(&bytes);
            prop_assert!(text == bytes || !text.contains(&b'\r'));
            prop_assert!(!escape(&bytes).chars().any(is_unsafe));
            pasted(&bytes);
        }
    }
}
