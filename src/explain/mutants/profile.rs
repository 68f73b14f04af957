//! How an edited program is compiled.

use crate::language::{Traits, template};
use crate::toolchain::Program;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BuildProfile {
    /// As the original is.
    Usual,
    /// As fast as can be, to run on small inputs.
    Quick,
    /// With the language's run-time checks.
    Checked,
}

impl BuildProfile {
    pub fn flags(self, traits: &Traits) -> Vec<String> {
        template::words(match self {
            Self::Usual => "",
            Self::Quick => traits.profiles.quick_flags,
            Self::Checked => traits.profiles.checked_flags,
        })
    }

    pub(super) fn ready(self, built: Program) -> Program {
        if self == Self::Checked { built.with_checks() } else { built }
    }

    pub(super) fn preamble(self, traits: &Traits) -> &'static str {
        if self == Self::Quick { traits.profiles.quick_preamble } else { "" }
    }
}
