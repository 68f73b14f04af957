//! `STEM.testcases`, in which competitest.nvim keeps a Lua table of cases as MessagePack.

use std::path::Path;

use rmpv::Value;

use super::contents::{LARGEST, SavedCase, SavedCases};
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};

pub fn read(path: &Path, name: &str) -> Result<SavedCases> {
    let content = Content::open(path)?;
    let refuse = |why: &str| {
        Diagnostic::new(format!("cannot read {name}: {why}")).help("save the cases in competitest again")
    };
    if content.len() > LARGEST.0 {
        return Err(refuse(&format!("it is larger than {}", LARGEST.exact())));
    }
    let bytes = content.head(usize::MAX).to_path("read", path)?;
    let tests = tests(&bytes).ok_or_else(|| refuse("it is cut short, or no table of cases"))?;
    Ok(SavedCases { tests, ..SavedCases::default() })
}

fn tests(mut bytes: &[u8]) -> Option<Vec<SavedCase>> {
    // Lua writes a table whose keys are 1 to n as an array.
    let mut entries: Vec<(u64, Value)> = match rmpv::decode::read_value_with_max_depth(&mut bytes, 16).ok()? {
        _ if !bytes.is_empty() => return None,
        Value::Array(cases) => (1..).zip(cases).collect(),
        Value::Map(cases) => {
            cases.into_iter().map(|(key, case)| Some((key.as_u64()?, case))).collect::<Option<_>>()?
        }
        _ => return None,
    };
    entries.sort_by_key(|(number, _)| *number);
    let mut tests = Vec::new();
    for (number, case) in entries.iter().filter(|(_, case)| !case.is_nil()) {
        let fields = case.as_map()?;
        let text = |key: &str| match fields.iter().find(|(name, _)| name.as_str() == Some(key)) {
            Some((_, text)) => text.as_slice().map(<[u8]>::to_vec),
            None => Some(Vec::new()),
        };
        tests.extend(SavedCase::of_boxes(number, text("input")?, text("output")?));
    }
    Some(tests)
}

#[cfg(test)]
mod tests {
    use super::tests;

    #[test]
    fn a_map_and_an_array_are_read_and_a_part_of_one_is_not() {
        let map = b"\x82\x02\x81\xa5input\xa1b\x00\x82\xa6output\xc4\x01y\xa5input\xa1a";
        let read = tests(map).unwrap();
        let read: Vec<_> = read.iter().map(|it| (&*it.name, &it.input[..], it.answer.as_deref())).collect();
        assert_eq!(read, [("0", &b"a"[..], Some(&b"y"[..])), ("2", b"b", None)]);
        assert_eq!(tests(b"\x91\x81\xa5input\xa1a").unwrap()[0].name, "1");
        assert!((0..map.len()).all(|length| tests(&map[..length]).is_none()));
        assert!(tests(b"\xdd\xff\xff\xff\xff").is_none() && tests(&[0x91; 100_000]).is_none());
    }
}
