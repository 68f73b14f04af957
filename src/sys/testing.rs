//! Lets unit tests run real programs, though their binary does not start in `blockhouse::main`.

/// Before the tests' own `main`, has `$serve` act as a launcher if it is asked to, and puts the cache beside the binary.
macro_rules! before_tests {
    ($serve:path) => {
        #[allow(unsafe_code)]
        const _: () = {
            #[used]
            #[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
            #[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
            #[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
            static HOOK: extern "C" fn() = hook;

            extern "C" fn hook() {
                if let Some(status) = $serve() {
                    std::process::exit(status.into());
                }
                let cache = std::env::current_exe().unwrap().with_file_name("cache");
                // SAFETY: there is no other thread yet.
                unsafe { std::env::set_var("BLOCKHOUSE_CACHE", cache) };
            }
        };
    };
}

pub(crate) use before_tests;
