//! From names to a machine.
//!
//! The user's choice comes first, then what the module says, then the host. Features are built up in this order: the
//! CPU's, the module's or the function's list, the user's list, the triple's own.

use super::{FeatureNames, Format, Linking, PLATFORMS, Platform, Triple};
use crate::Target;
use crate::assemble::{Assembler, Line};
use crate::ir::{Function, Module, Rules, Symbol, Text, Type, Verifier, VerifyError};
use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use arrayvec::ArrayString;
use core::fmt;

/// What the user asks for. Whatever is left out comes from the module, or else from the host.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Choice {
    /// The target triple.
    pub triple: Option<String>,
    /// The CPU, or `native` for the host's. It replaces the CPUs and features that a module names.
    pub cpu: Option<String>,
    /// Features to add and remove, such as `+popcnt,-bmi`.
    pub features: Option<String>,
    /// Whether code is position-independent.
    pub pic: Option<bool>,
    /// The targets to choose from.
    pub platforms: &'static [&'static Platform],
}

impl Default for Choice {
    fn default() -> Choice {
        Choice { triple: None, cpu: None, features: None, pic: None, platforms: PLATFORMS }
    }
}

/// Why names make no machine.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct MachineError(String);

impl MachineError {
    /// The name at fault: the first that the message quotes.
    #[cfg(feature = "driver")]
    pub(crate) fn culprit(&self) -> Option<&str> {
        self.0.split('`').nth(1)
    }
}

impl fmt::Display for MachineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for MachineError {}

type Result<T> = core::result::Result<T, MachineError>;

/// A target with its triple, CPU and features settled.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Machine {
    /// The target.
    pub platform: &'static Platform,
    /// The operating system and ABI.
    pub triple: &'static Triple,
    /// The CPU's name.
    pub cpu: &'static str,
    /// The bits of its instruction set's `Features`. [`Machine::has_feature`] asks by name.
    pub features: u32,
    /// Whether code is position-independent.
    pub pic: bool,
    /// Whether its target has each function verified before it is lowered.
    #[cfg(feature = "jit")]
    pub(crate) verifies: bool,
}

impl Machine {
    /// The machine that this program runs on, with all of its features. With the feature `jit`, a
    /// [`Context`](crate::Context) verifies each function for this machine that has not been verified, since it
    /// may be run.
    pub fn host() -> Result<Machine> {
        let machine = Choice { cpu: Some("native".into()), ..Choice::default() }.machine(&Module::new())?;
        #[cfg(feature = "jit")]
        let machine = Machine { verifies: true, ..machine };
        Ok(machine)
    }

    /// A triple's machine, with its default CPU.
    pub fn named(triple: &str) -> Result<Machine> {
        Choice { triple: Some(triple.into()), ..Choice::default() }.machine(&Module::new())
    }

    /// The target to lower functions for.
    #[inline]
    pub fn target(&self) -> Target {
        let own = (self.platform.target)(self);
        Target {
            assembler: Some(self.assembler()),
            relocations: self.format().relocations.map(|table| table.numbers()),
            features: self.features,
            abi: self.triple.abi,
            pic: self.pic,
            #[cfg(feature = "jit")]
            verifies: self.verifies,
            ..own
        }
    }

    /// Its object files.
    #[inline]
    pub fn format(&self) -> &'static Format {
        self.format_in(self.is_in_second_mode())
    }

    pub(crate) fn format_in(&self, is_second_mode: bool) -> &'static Format {
        let first = self.triple.format.unwrap_or(&self.platform.format);
        self.platform.mode(is_second_mode).map_or(first, |mode| &mode.format)
    }

    pub(crate) fn is_in_second_mode(&self) -> bool {
        self.platform.mode_for(self.features).is_some()
    }

    /// Its assembly language: the platform's, unless a feature such as `thumb-mode` selects another instruction set.
    pub fn assembly(&self) -> &'static crate::assemble::Dialect {
        self.platform.assembly_in(self.is_in_second_mode())
    }

    #[inline]
    pub(crate) fn assembler(&self) -> Assembler {
        let is_initial = |mode: &super::Mode| {
            let name = self.platform.features.names[mode.feature.trailing_zeros() as usize];
            self.triple.initial_features.contains(name)
        };
        Assembler {
            format: self.format(),
            starts_in_second_mode: self.platform.mode(true).is_some_and(is_initial),
            ..Assembler::of(self.platform)
        }
    }

    /// The integer type that is as wide as its pointers, for [`Builder::new`](crate::ir::Builder::new).
    pub fn pointer(&self) -> Type {
        self.platform.pointer
    }

    /// Whether it has the feature that LLVM gives this name, among those that the target tells apart.
    pub fn has_feature(&self, name: &str) -> bool {
        (self.platform.features.bits)(name).is_some_and(|bits| bits & !self.features == 0)
    }

    /// Whether its dynamic thread-locals are reached through descriptors.
    #[doc(hidden)]
    pub fn uses_tls_descriptors(&self) -> bool {
        let mut numbers = self.format().relocations.into_iter().flat_map(|table| table.numbers().0);
        numbers.any(|number| number.purpose == Some(crate::records::purpose::Purpose::DescriptorCall))
    }

    /// What [`Code::place`](crate::Code::place) needs.
    pub fn linking(&self) -> Linking {
        self.platform.linking_in(self.format())
    }

    /// The instructions in `code`, whose first byte has this address.
    pub fn disassemble<'a>(&self, code: &'a [u8], address: u64) -> impl Iterator<Item = Line<'a>> + use<'a> {
        crate::assemble::disassemble(self.assembly(), code, address)
    }

    /// How it lays out and passes C's types, if its platform says. Each built-in one does.
    pub fn c_abi(&self) -> Option<crate::abi::CAbi> {
        self.platform.extras.c_abi.map(|of| of(self))
    }

    /// Verifies a function for this machine's pointers, intrinsics and features.
    pub fn verify(
        &self,
        verifier: &mut Verifier,
        function: &Function,
        module: &Module,
    ) -> core::result::Result<(), VerifyError> {
        let platform = self.platform;
        // A feature that has no bit is always there, or else no rule lowers its intrinsics.
        let has_feature = |name: &str| (platform.features.bits)(name).is_none_or(|bits| bits & !self.features == 0);
        let mut rules = Rules::new(platform.pointer);
        (rules.prefix, rules.has_feature) = (Some(platform.intrinsic_prefix), &has_feature);
        verifier.verify(function, module, &rules)
    }

    /// The name of a symbol of the module, or of a run-time helper.
    #[inline]
    pub fn name<'a>(&self, module: &'a Module, symbol: Symbol) -> Name<'a> {
        match module.get(symbol) {
            Some(data) => Name(module.text(data.name), None),
            None => {
                let target = self.target();
                Name(&[], (target.backend.legality)(&target).helper_name(symbol))
            }
        }
    }

    /// Whether this program could call its code.
    pub fn is_host(&self) -> bool {
        self.platform.extras.host.is_some() && cfg!(target_os = "linux")
    }
}

/// The bytes of a symbol's name.
#[derive(Clone, Copy, Debug)]
pub struct Name<'a>(&'a [u8], Option<ArrayString<32>>);

impl core::ops::Deref for Name<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.1.as_ref().map_or(self.0, |helper| helper.as_bytes())
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        String::from_utf8_lossy(self).escape_debug().fmt(f)
    }
}

impl Triple {
    /// Its usual name.
    pub fn name(&self) -> &'static str {
        self.names.split(' ').next().unwrap_or_default()
    }
}

impl Choice {
    /// The machine for a module.
    pub fn machine(&self, module: &Module) -> Result<Machine> {
        self.resolve(module, module.cpu, module.features)
    }

    /// The machine for one function of a module whose machine is `usual`.
    #[inline]
    pub fn machine_for(&self, usual: &Machine, module: &Module, function: &Function) -> Result<Machine> {
        match (function.cpu, function.features) {
            (None, None) => Ok(*usual),
            (cpu, features) => self.resolve(module, cpu.or(module.cpu), features.or(module.features)),
        }
    }

    fn resolve(&self, module: &Module, cpu: Option<Text>, features: Option<Text>) -> Result<Machine> {
        let text = |text: Option<Text>| -> Option<Cow<'_, str>> {
            text.map(|text| String::from_utf8_lossy(module.text(text))).filter(|text| !text.is_empty())
        };
        let own = text(module.triple).map(|name| self.find_triple(&name));
        let (platform, triple) = match (&self.triple, &own) {
            (Some(name), _) => self.find_triple(name)?,
            (None, Some(own)) => own.clone()?,
            (None, None) => self.host_triple()?,
        };
        if let Some(layout) = text(module.data_layout) {
            check_layout(&layout, platform, triple)?;
        }

        // What a module asks of another CPU or architecture says nothing of this one's instructions.
        let same_platform = own.as_ref().is_none_or(|own| own.as_ref().is_ok_and(|own| core::ptr::eq(own.0, platform)));
        let same_architecture = own.is_none_or(|own| {
            own.is_ok_and(|(_, own)| own.name().split('-').next() == triple.name().split('-').next())
        });
        let follows_module = same_architecture && self.cpu.is_none();
        let asked = text(cpu).filter(|cpu| same_architecture && cpu != "generic");
        let named = self.cpu.as_deref().or(asked.as_deref());
        let (cpu, list) = find_cpu(platform, triple, named.unwrap_or(triple.cpu))?;

        let (mut set, features) = (FeatureSet { platform, bits: 0 }, text(features).unwrap_or_default());
        set.apply(list, Unknown::Skip)?;
        set.apply(triple.initial_features, Unknown::Skip)?;
        if named.is_none() {
            set.apply(triple.default_features, Unknown::Skip)?;
        }
        if follows_module {
            set.apply(&features, Unknown::Skip)?;
        } else {
            let own_cpu = asked.and_then(|cpu| find_cpu(platform, triple, &cpu).ok());
            let lists = [own_cpu.map_or("", |(_, list)| list), triple.initial_features, &features];
            let taken = set.take_policies(lists.into_iter().flat_map(entries));
            taken.or_else(|refusal| if same_platform { Err(refusal) } else { Ok(()) })?;
        }
        set.apply(self.features.as_deref().unwrap_or_default(), Unknown::Refuse)?;
        set.apply(triple.features, Unknown::Skip)?;
        Ok(Machine {
            platform,
            triple,
            cpu,
            features: set.bits,
            pic: self.pic.or(module.pic.filter(|_| same_platform)).unwrap_or(triple.pic),
            #[cfg(feature = "jit")]
            verifies: false,
        })
    }

    /// The feature list that gives a machine's features, when a module names it with the machine's triple and CPU.
    #[cfg(feature = "driver")]
    pub(crate) fn feature_list(&self, machine: &Machine) -> Result<String> {
        let (mut set, mut list) = (FeatureSet { platform: machine.platform, bits: 0 }, Vec::new());
        set.apply(find_cpu(machine.platform, machine.triple, machine.cpu)?.1, Unknown::Skip)?;
        set.apply(machine.triple.initial_features, Unknown::Skip)?;
        set.apply(machine.triple.features, Unknown::Skip)?;
        // A feature may bring a policy with it, and take one away.
        for sign in ['+', '-', '+'] {
            let bits = if sign == '+' { machine.features & !set.bits } else { set.bits & !machine.features };
            for (_, name) in machine.platform.features.names.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 != 0)
            {
                list.push(format!("{sign}{name}"));
                set.apply(&list[list.len() - 1], Unknown::Skip)?;
            }
        }
        Ok(list.join(","))
    }

    fn triples(&self) -> impl Iterator<Item = (&'static Platform, &'static Triple)> {
        self.platforms.iter().flat_map(|&platform| platform.triples.iter().map(move |triple| (platform, triple)))
    }

    fn known_triples(&self) -> String {
        join(self.triples().map(|(_, triple)| triple.name()))
    }

    fn host_triple(&self) -> Result<(&'static Platform, &'static Triple)> {
        self.triples().find(|(platform, _)| platform.extras.host.is_some() && cfg!(target_os = "linux")).ok_or_else(
            || MachineError(format!("this host is no supported target; name one of: {}", self.known_triples())),
        )
    }

    fn find_triple(&self, name: &str) -> Result<(&'static Platform, &'static Triple)> {
        let lower = name.to_ascii_lowercase();
        let matches = |known: &str| without_vendor(known).eq(without_vendor(&lower));
        self.triples().find(|(_, triple)| triple.names.split(' ').any(matches)).ok_or_else(|| {
            let systems = [("apple darwin macos", "macOS"), ("windows win32 mingw cygwin uefi", "Windows")];
            let system = lower.split('-').find_map(|part| relative(&systems, part));
            let what =
                system.or_else(|| self.platforms.iter().find_map(|each| relative(each.extras.relatives, &lower)));
            let (name, known) = (name.escape_debug(), self.known_triples());
            MachineError(match what {
                Some(what) => format!("{what} (`{name}`) is not supported; the known targets are: {known}"),
                None => format!("unknown target `{name}`; the known ones are: {known}"),
            })
        })
    }
}

fn has(names: &str, name: &str) -> bool {
    names.split_ascii_whitespace().any(|known| known == name)
}

fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|entry| !entry.is_empty())
}

fn join<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.collect::<Vec<_>>().join(", ")
}

fn relative(relatives: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    let found = relatives.iter().find(|(starts, _)| starts.split(' ').any(|start| name.starts_with(start)));
    found.map(|&(_, what)| what)
}

/// The parts of a triple that count. The second is the vendor unless it is the last, or names a system.
fn without_vendor(triple: &str) -> impl Iterator<Item = &str> {
    let count = triple.split('-').count();
    let counts = move |at: usize, part: &str| at != 1 || count == 2 || matches!(part, "linux" | "none");
    triple.split('-').enumerate().filter(move |&(at, part)| part != "unknown" && counts(at, part)).map(|(_, part)| part)
}

/// A CPU's name and feature list.
#[cfg_attr(not(target_has_atomic = "ptr"), allow(unused_variables))]
fn find_cpu(platform: &Platform, triple: &Triple, name: &str) -> Result<(&'static str, &'static str)> {
    #[cfg(target_has_atomic = "ptr")]
    if name == "native" {
        static HOST: once_cell::race::OnceBox<String> = once_cell::race::OnceBox::new();
        let wrong = || MachineError(format!("the CPU `native` is the host's, which is not {}", platform.name));
        let detect = platform.extras.host.ok_or_else(wrong)?;
        return Ok((triple.cpu, HOST.get_or_init(|| detect().into())));
    }
    let cpus =
        || platform.cpus.iter().flat_map(|&(names, list)| names.split_ascii_whitespace().map(move |name| (name, list)));
    cpus().find(|(known, _)| known.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let (shown, known) = (name.escape_debug(), join(cpus().map(|(name, _)| name)));
        MachineError(match relative(platform.extras.relatives, name) {
            Some(what) => format!("{what} (`{shown}`) is not supported; the known CPUs are: {known}"),
            None => format!("unknown CPU `{shown}` for {}; the known ones are: {known}", platform.name),
        })
    })
}

/// Refuses a layout whose byte order, pointers, names, native integers or stack are not the target's. The alignments
/// of types differ between versions of LLVM, and the reader has already turned them into offsets.
fn check_layout(layout: &str, platform: &Platform, triple: &Triple) -> Result<()> {
    fn item<'a>(layout: &'a str, start: &str) -> Option<&'a str> {
        layout.split('-').filter(|item| !item.starts_with("ni:")).find_map(|item| item.strip_prefix(start))
    }
    fn pointer(layout: &str) -> Option<&str> {
        item(layout, "p:").or(item(layout, "p0:")).unwrap_or("64").split(':').next()
    }
    let own = platform.data_layout;
    if pointer(own).and_then(|bits| Type::int(bits.parse().ok()?)) != Some(platform.pointer) {
        return Err(MachineError(format!("the data layout of {} contradicts its pointer's width", platform.name)));
    }
    let differs = |start| item(layout, start).is_some_and(|given| Some(given) != item(own, start));
    if pointer(layout) != pointer(own) || ["E", "m:", "n", "S"].into_iter().any(differs) {
        let (layout, name) = (layout.escape_debug(), triple.name());
        return Err(MachineError(format!(
            "the module's data layout `{layout}` contradicts {name}, whose layout is `{own}`; make the IR for that target"
        )));
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum Unknown {
    Skip,
    Refuse,
}

struct FeatureSet {
    platform: &'static Platform,
    bits: u32,
}

impl FeatureSet {
    fn apply(&mut self, list: &str, unknown: Unknown) -> Result<()> {
        let FeatureNames { names, synonyms, refused, .. } = self.platform.features;
        for entry in entries(list) {
            let entry: Cow<'_, str> =
                if entry.starts_with(['+', '-']) { entry.into() } else { format!("+{entry}").into() };
            let target = self.platform.name;
            if has(refused, &entry) {
                return Err(MachineError(format!("the feature `{entry}` is not supported on {target}")));
            }
            let mut known = self.change(&entry);
            for (others, meaning) in synonyms {
                for other in others.split_ascii_whitespace().filter(|other| other[1..] == entry[1..]) {
                    known = true;
                    entries(meaning).filter(|_| other == entry).for_each(|entry| _ = self.change(entry));
                }
            }
            if !known && unknown == Unknown::Refuse {
                let (name, known) =
                    (entry[1..].escape_debug(), join(names.iter().copied().filter(|it| !it.is_empty())));
                return Err(MachineError(format!(
                    "unknown feature `{name}` for {target}; the known ones are: {known}"
                )));
            }
        }
        Ok(())
    }

    /// Makes its policies those that these entries give, whatever else they ask for. Fails if any entry is refused.
    fn take_policies<'a>(&mut self, entries: impl Iterator<Item = &'a str>) -> Result<()> {
        let (FeatureNames { names, policies, .. }, mut own) = (self.platform.features, FeatureSet { bits: 0, ..*self });
        // What the module turns off is part of its CPU, which another replaces.
        let apply = |entry: &str| {
            own.apply(entry, Unknown::Skip).or_else(|it| if entry.starts_with('-') { Ok(()) } else { Err(it) })
        };
        let outcome = entries.map(apply).fold(Ok(()), Result::and);
        let mask = names.iter().enumerate().fold(0, |mask, (bit, name)| mask | u32::from(has(policies, name)) << bit);
        self.bits = self.bits & !mask | own.bits & mask;
        outcome
    }

    /// Adds a feature with those that it implies, or removes it with those that imply it. Says whether it has a bit.
    fn change(&mut self, entry: &str) -> bool {
        let FeatureNames { names, bits, .. } = self.platform.features;
        let Some(bit) = names.iter().position(|&name| name == &entry[1..]) else { return false };
        if entry.starts_with('+') {
            self.bits |= bits(names[bit]).unwrap_or(0);
        } else {
            for (at, name) in names.iter().enumerate() {
                self.bits &= !((bits(name).unwrap_or(0) >> bit & 1) << at);
            }
        }
        true
    }
}
