//! Finds the meanings of the built-in targets.

use crate::Meanings;
use tablature_lower::authoring::platform::Platform;

static BUILT_IN: &[(&Platform, &Meanings)] = &[
    #[cfg(feature = "x86-64")]
    (&tablature_lower::x86_64::PLATFORM, &crate::x86_64::MEANINGS),
    #[cfg(feature = "i686")]
    (&tablature_lower::i686::PLATFORM, &crate::i686::MEANINGS),
    #[cfg(feature = "aarch64")]
    (&tablature_lower::aarch64::PLATFORM, &crate::aarch64::MEANINGS),
    #[cfg(feature = "thumb")]
    (&tablature_lower::thumb::PLATFORM, &crate::thumb::MEANINGS),
    #[cfg(feature = "thumb1")]
    (&tablature_lower::thumb1::PLATFORM, &crate::thumb::MEANINGS),
    #[cfg(feature = "armv7")]
    (&tablature_lower::armv7::PLATFORM, &crate::armv7::MEANINGS),
];

/// The meanings of a built-in target, if this crate's features include it.
pub fn of(platform: &Platform) -> Option<&'static Meanings> {
    BUILT_IN.iter().find(|(known, _)| known.name == platform.name).map(|&(_, meanings)| meanings)
}
