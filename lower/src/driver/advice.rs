//! The flags of a front end that avoid what is refused.

use super::Diagnostic;

/// Parts of an error's cause, with `|` between them, and what to do. The first row that fits wins.
#[rustfmt::skip]
static ADVICE: &[(&str, &str)] = &[
    ("`safestack`",                                      "build without `-fsanitize=safe-stack`"),
    ("`shadowcallstack`",                                "build without `-fsanitize=shadow-call-stack`"),
    ("`sanitize_memtag`|`+tagged-globals`",              "build without `-fsanitize=memtag` and `-fsanitize=hwaddress`"),
    ("`!kcfi_type`|`\"kcfi\"`",                          "build without `-fsanitize=kcfi`"),
    ("`!pcsections`",                                    "build without `-fexperimental-sanitize-metadata`"),
    ("`@llvm.type.|`@llvm.public.type.",                 "build without `-fsanitize=cfi` and `-fwhole-program-vtables`"),
    ("`speculative_load_hardening`",                     "build with `-mno-speculative-load-hardening`"),
    ("`fn_ret_thunk_extern`",                            "build with `-mfunction-return=keep`"),
    ("`+retpoline",                                      "build with `-mno-retpoline`"),
    ("`+harden-sls-",                                    "build with `-mharden-sls=none`"),
    ("`+lvi-|`+seses`",                                  "build without `-mlvi-cfi`, `-mlvi-hardening` and `-mseses`"),
    ("control-flow protection",                          "build with `-fcf-protection=none`"),
    ("-address-key|-with-bkey|-pauth-lr",                "build without `b-key` and `pc` in `-mbranch-protection`"),
    ("sign-return-address|branch-target-enforcement",    "build with `-mbranch-protection=none`"),
    ("`\"ptrauth-|`@llvm.ptrauth.|-pauthabi-",           "build without `-fptrauth-calls` and its kin"),
    ("`\"stack-protector-guard",                         "build without `-mstack-protector-guard` and its kin"),
    ("`\"split-stack\"`",                                "build with `-fno-split-stack`"),
    ("`\"patchable-function-",                           "build with `-fpatchable-function-entry=0`"),
    ("`\"patchable-function\"`",                         "build without `-fms-hotpatch`"),
    ("`\"fentry-call\"`",                                "build without `-mfentry`"),
    ("`\"instrument-function-",                          "build without `-finstrument-functions-after-inlining`"),
    ("`__gnu_mcount_nc`",                                "build without `-pg`"),
    ("`\"function-instrument\"`|`\"xray-|`@llvm.xray.",  "build with `-fno-xray-instrument`"),
    ("`@llvm.pseudoprobe",                               "build with `-fno-pseudo-probe-for-profiling`"),
    ("`\"trap-func-name\"`",                             "build without `-ftrap-function`"),
    ("`\"stack-probe-size\"`",                           "build without `-mstack-probe-size`"),
    ("`\"override-stack-alignment\"`",                   "build without `-mstack-alignment`"),
    ("`\"NumRegisterParameters\"`",                      "build without `-mregparm`"),
    ("`\"indirect-tls-seg-refs\"`",                      "build with `-mtls-direct-seg-refs`"),
    ("`+read-tp-|`+tpidr",                               "build without `-mtp`"),
    ("`+reserve-",                                       "build without that register's `-ffixed-` option"),
    ("`+call-saved-",                                    "build without that register's `-fcall-saved-` option"),
    ("`+aapcs-frame-chain`",                             "build with `-mframe-chain=none`"),
    ("`+no-movt`",                                       "build without `-mno-movt`"),
    ("`-hwdiv`",                                         "build without `-mhwdiv=none`"),
    ("execute-only",                                     "build with `-mno-execute-only`"),
    ("`-sse|`-x87`|`-neon`|`-fp-armv8`|`+soft-float`",   "build without `-mgeneral-regs-only`, `-mno-sse` and `-msoft-float`"),
    ("position-independent code",                        "build with `-fno-pic -fno-pie`"),
    ("`eabihf` triple",                                  "name the unit with `-mfpu`, or build with `-mfloat-abi=soft`"),
    ("big-endian",                                       "build with `-mlittle-endian`"),
    (".constrained.",                                    "build with `-fno-rounding-math -ffp-exception-behavior=ignore`"),
    ("`@llvm.matrix.",                                   "build without `-fenable-matrix`"),
    (".fix.",                                            "build without `-ffixed-point`"),
    ("`presplitcoroutine`|`@llvm.coro.",                 "let LLVM's passes run: build without `-disable-llvm-passes`"),
    ("AVX-512|.avx512",                                  "build with `-mno-avx512f`, or in Rust with `-C target-feature=-avx512f`"),
    ("vscale|.sve.|.mve.",                               "add `+nosve` or `+nomve` to `-march` or `-mcpu`"),
    ("needs the target feature",                         "choose a CPU that has it, with `-march`, `-mcpu` or `-C target-cpu`"),
    ("typed pointers",                                   "use Clang 15 or later"),
];

impl Diagnostic {
    /// The flag of Clang or rustc that avoids this error, as a sentence. There is none for what the source itself asks for.
    pub fn advice(&self) -> Option<&'static str> {
        let cause = self.cause();
        let is_refusal = ["not supported", "no lowering", "needs the target"].iter().any(|it| cause.contains(it));
        let row = ADVICE.iter().find(|(signs, _)| is_refusal && signs.split('|').any(|sign| cause.contains(sign)));
        row.map(|&(_, advice)| advice)
    }
}
