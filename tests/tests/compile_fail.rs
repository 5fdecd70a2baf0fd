//! Declarations and calls that must not compile. `TRYBUILD=overwrite` writes the expected messages anew.

#[test]
fn each_mistake_is_a_compile_error_that_names_it() {
    trybuild::TestCases::new().compile_fail("tests/compile_fail/*.rs");
}
