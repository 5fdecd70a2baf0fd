//! A target whose hooks misbehave. They may cause a panic, so one that is caught is no finding.

#![no_main]

libfuzzer_sys::fuzz_target!(init: std::panic::set_hook(Box::new(|_| {})), |bytes: &[u8]| {
    tablature_tests::misuse::lower_with_misbehaving_target(bytes);
});
