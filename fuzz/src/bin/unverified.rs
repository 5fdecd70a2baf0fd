//! What the builder accepts, through the lowerer with no verifier.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    tablature_tests::misuse::lower_unverified(bytes);
});
