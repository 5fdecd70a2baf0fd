//! The options that Clang hands straight to its own back end, so that the IR does not show them.
//!
//! The jobs honour the target, `-mrelocation-model`, `-ffunction-sections`, `-fdata-sections`, `-fstack-usage`, `-masm`,
//! and the assembler's `-g`, `-I`, `--defsym` and warning options. This file has the rest.

use super::job::{Job, Kind, starts_with};
use crate::bitcode;
use crate::report::{Report, Reporter, Result, Stop};
use Verdict::*;
use tablature_lower::Machine;
use tablature_lower::driver::Diagnostic;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    /// It asks for what we do, permits something, or speaks to the optimiser.
    Taken,
    /// The program does the same without it.
    Ignored,
    Refused,
}

/// The options whose value is the next word. A row has both, with a space between.
const SEPARATE: [&str; 6] = ["-mllvm", "-mrelocation-model", "-target-abi", "-meabi", "-filetype", "-mfpmath"];

/// A job's options, with `|` between them and `*` for any ending; the verdict; and the user's name for them, if that is
/// another. The first row that fits wins.
#[rustfmt::skip]
static ROWS: &[(&str, Verdict, &str)] = &[
    // Code and data.
    ("-flto|-flto=*|-ffat-lto-objects|-fthinlto-index=*",              Refused, "-flto"),
    ("-fembed-bitcode=off",                                            Taken,   ""),
    ("-fembed-bitcode*|-fclangir|-fjmc|--dependent-lib=*",             Refused, ""),
    ("-mrelocation-model static|-mrelocation-model pic",               Taken,   ""),
    ("-mrelocation-model ropi*",                                       Refused, "-fropi"),
    ("-mrelocation-model rwpi",                                        Refused, "-frwpi"),
    ("-mcmodel=small|-mcmodel=default",                                Taken,   ""),
    ("-mrelocation-model *|-mcmodel=*",                                Refused, ""),
    ("-target-abi aapcs|-target-abi aapcs-linux|-meabi default",       Taken,   ""),
    ("-target-abi *",                                                  Refused, "-mabi"),
    ("-meabi *|-mfpmath 387|-msse2avx",                                Refused, ""),
    ("-exception-model=sjlj",                                          Refused, "-fsjlj-exceptions"),
    ("-exception-model=dwarf",                                         Refused, "-fdwarf-exceptions"),
    ("-exception-model*|-femulated-tls|-mtls-size=*",                  Refused, ""),
    ("-mrecord-mcount|-mnop-mcount",                                   Refused, ""),
    ("-falign-loops=*|-fsplit-machine-functions",                      Ignored, ""),
    // Sections, symbols and relocations.
    ("-fbasic-block-sections=none|-filetype obj",                      Taken,   ""),
    ("-fbasic-block-*|-fstack-size-section|-filetype *",               Refused, ""),
    ("-fcall-graph-section|-fexperimental-call-graph-section",         Refused, ""),
    ("-fno-use-init-array|-fno-zero-initialized-in-bss",               Refused, ""),
    ("-fno-unique-section-names|-fseparate-named-sections",            Refused, ""),
    ("-msave-temp-labels",                                             Refused, "-Wa,-L"),
    ("-mrelax-relocations=no|--crel|--gsframe|-mmapsyms=implicit|-n",  Refused, ""),
    ("-fpartition-static-data-sections",                               Ignored, ""),
    ("-record-command-line",                                           Ignored, "-frecord-command-line"),
    // Debug information.
    ("-split-dwarf-file|-split-dwarf-output",                          Refused, "-gsplit-dwarf"),
    ("-gdwarf64|-gcodeview|-fforce-dwarf-frame",                       Refused, ""),
    ("-dwarf-version=2",                                               Ignored, "-gdwarf-2"),
    ("-dwarf-version=3",                                               Ignored, "-gdwarf-3"),
    ("--compress-debug-sections=none",                                 Taken,   ""),
    ("--compress-debug-sections*|-compress-debug-sections*",           Ignored, "-gz"),
    ("-debug-info-macro",                                              Ignored, "-fdebug-macro"),
    ("-gembed-source|-gpubnames|-ggnu-pubnames|-gcall-site-info",      Ignored, ""),
    ("-mllvm -generate-arange-section",                                Ignored, "-gdwarf-aranges"),
    ("-mllvm -generate-type-units",                                    Ignored, "-fdebug-types-section"),
    // LLVM's own, of which an unknown one may well be for its code generator.
    ("-mllvm -x86-asm-syntax=*|-mllvm -arm-add-build-attributes",      Taken,   ""),
    ("-mllvm -arm-implicit-it=*|-mllvm -enable-machine-outliner*",     Taken,   ""),
    ("-mllvm -arm-global-merge*|-mllvm -aarch64-enable-global-merge*", Taken,   ""),
    ("-mllvm -treat-scalable-fixed-error-as-warning",                  Taken,   ""),
    ("-mllvm -asan-*|-mllvm -msan-*|-mllvm -tsan-*",                   Taken,   ""),
    ("-mllvm -instrprof-*|-mllvm -pgo-*|-mllvm -runtime-counter-*",    Taken,   ""),
    ("-mllvm -inline*|-mllvm -unroll-*|-mllvm -force-vector-*",        Taken,   ""),
    ("-mllvm -enable-matrix|-mllvm -matrix-*",                         Taken,   ""),
    ("-mllvm *",                                                       Refused, ""),
];

fn judge(option: String) -> Option<(Verdict, String)> {
    let fits = |pattern: &str| pattern.strip_suffix('*').map_or(option == pattern, |start| option.starts_with(start));
    let &(_, verdict, name) = ROWS.iter().find(|(patterns, ..)| patterns.split('|').any(fits))?;
    (verdict != Taken).then(|| (verdict, if name.is_empty() { option } else { name.into() }))
}

fn options(job: &Job) -> impl Iterator<Item = String> {
    let mut words = job.arguments.iter().map(|word| word.to_string_lossy().into_owned());
    std::iter::from_fn(move || {
        let word = words.next()?;
        Some(if SEPARATE.contains(&&*word) { word + " " + &words.next()? } else { word })
    })
}

/// Reports each option that is not honoured, once, and fails if any is refused.
pub(super) fn check(jobs: &[Job], report: &mut Reporter<'_>) -> Result {
    let mut found = Vec::new();
    for job in jobs {
        let asks_for_lto = |start| job.arguments.iter().any(|argument| starts_with(argument, start));
        match job.kind() {
            Kind::Compile | Kind::Assemble => {
                let triple = job.value("-triple").unwrap_or_default().to_string_lossy();
                let machine = Machine::named(&triple).map_err(Stop::new)?;
                // On such a triple it changes only the routine that `-pg` calls, which the IR names.
                let is_implied = |option: &String| option == "-meabi gnu" && triple.contains("-gnueabi");
                found.extend(options(job).filter(|option| !is_implied(option)).filter_map(judge));
                if job.has("-enable-tlsdesc") && !machine.uses_tls_descriptors() {
                    found.push((Refused, "-mtls-dialect".into()));
                }
            }
            Kind::FrontEnd if job.has("-E") || job.has("-fsyntax-only") || !asks_for_lto("-flto=") => {}
            Kind::Other if !asks_for_lto("-plugin-opt=") => {
                let mut inputs = job.arguments.iter().filter(|&argument| argument != job.output());
                inputs.try_for_each(|input| bitcode::check(input.as_ref()))?;
            }
            Kind::FrontEnd | Kind::Other => found.push((Refused, "-flto".into())),
        }
    }
    let is_quiet = jobs.iter().any(|job| job.has("-w"));
    let mut told = Vec::new();
    for entry @ (verdict, name) in &found {
        if !(told.contains(&entry) || is_quiet && *verdict == Ignored) {
            told.push(entry);
            let fate = if *verdict == Ignored { "has no effect" } else { "is not supported" };
            let diagnostic = &Diagnostic::new(None, format_args!("the option `{name}` {fate}"));
            report(Report { is_warning: *verdict == Ignored, file: None, diagnostic });
        }
    }
    if found.iter().any(|&(verdict, _)| verdict == Refused) { Err(Stop::Status(1)) } else { Ok(()) }
}
