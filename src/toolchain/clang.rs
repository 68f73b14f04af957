//! What Clang, which is `g++` on a Mac, needs beyond what GCC does.

use std::ffi::OsString;

use std::path::Path;

use super::{environment, folder, inputs};
use crate::diagnostic::Result;

const VARIABLE: &str = "CPLUS_INCLUDE_PATH";

/// What GCC's `<bits/stdc++.h>` includes: up to C++11, and in each later standard.
const HEADERS: [(&str, &str); 5] = [
    (
        "199711L",
        "cassert cctype cerrno cfenv cfloat cinttypes climits clocale cmath csetjmp csignal cstdarg cstddef cstdint \
         cstdio cstdlib cstring ctime cwchar cwctype algorithm array atomic bitset chrono complex condition_variable \
         deque exception forward_list fstream functional future initializer_list iomanip ios iosfwd iostream istream \
         iterator limits list locale map memory mutex new numeric ostream queue random ratio regex scoped_allocator \
         set sstream stack stdexcept streambuf string system_error thread tuple type_traits typeindex typeinfo \
         unordered_map unordered_set utility valarray vector",
    ),
    ("201402L", "shared_mutex"),
    ("201703L", "any charconv filesystem memory_resource optional string_view variant"),
    ("202002L", "bit compare concepts format numbers ranges source_location span version"),
    ("202302L", "expected flat_map flat_set mdspan print"),
];

/// A `<bits/stdc++.h>` for Clang's own library, which has none. It gives way to any other.
fn all_headers() -> String {
    let mut text =
        String::from("#if __has_include_next(<bits/stdc++.h>)\n#include_next <bits/stdc++.h>\n#else\n");
    for (standard, names) in HEADERS {
        for name in names.split_whitespace() {
            text += &format!(
                "#if __cplusplus >= {standard} && __has_include(<{name}>)\n#include <{name}>\n#endif\n"
            );
        }
    }
    text + "#endif\n"
}

/// Writes that header under `scratch`, and has a compiler that gets `variables` find it.
pub fn supply_header(scratch: &Path, variables: &mut Vec<OsString>) -> Result<()> {
    let include = scratch.join("include");
    folder::write(&include.join("bits/stdc++.h"), all_headers())?;
    let mut list = std::env::var_os(VARIABLE).unwrap_or_default();
    list.push(if list.is_empty() { "" } else { crate::sys::LIST_SEPARATOR });
    list.push(include);
    environment::set(variables, VARIABLE, list);
    Ok(())
}

/// The flags that have it list what it reads, in the build's `folder`. Each file's list would replace the last.
pub fn listing_flags(folder: &Path, files: usize) -> Vec<OsString> {
    if files == 1 { vec!["-MD".into(), "-MF".into(), folder.join(inputs::LIST).into()] } else { Vec::new() }
}
