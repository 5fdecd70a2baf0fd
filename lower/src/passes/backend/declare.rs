//! The macro that gathers a target's rows into its record.

/// A [`Backend`](crate::authoring::backend::Backend), from a target's rows. Use it as the base of a literal to give
/// [`Extras`](crate::authoring::backend::Extras), or to replace a field.
///
/// ```text
/// pub static BACKEND: Backend = backend! {
///     frames: FRAMES, legality: LEGALITY, rules: [RULES], integers: GPR,
///     unit: 4, jump: J, invert: |branch| branch.slots[0] ^= 1, relocations: ELF,
/// };
/// ```
///
/// `integers` are all the registers of the first bank. `unit` is the bytes that all instructions are a multiple of, and
/// that `nop` emits. A closing `prologue: function` replaces the frames' own.
///
/// The calling file brings into scope the instruction set's `rows`, with `Marker` and `Return`, and its `ROLES`,
/// `REGISTER_SETS` and `fits`; the functions `call`, `is_costly`, `emit`, `copy`, `load`, `store`, `constant` and `nop`;
/// and the two that `branches!` declares.
///
/// An operation that is legal at some type, and has no rule there, is a compile error. To refuse it, make it `Custom`.
#[macro_export]
#[doc(hidden)]
macro_rules! __backend {
    (
        frames: $frames:path, legality: $legality:path, rules: [$($rules:tt)*], integers: $integers:expr,
        unit: $unit:literal, jump: $jump:ident, invert: $invert:expr, relocations: $relocations:path
        $(, prologue: $prologue:path)? $(,)?
    ) => {{
        use $crate::authoring::backend::{Backend, Extras, Place, Placement, Rules, Side, private};
        use $crate::authoring::{Result, body::MachineInst, macros::machine::RoleTable};
        use $crate::ir::{Buffer, Signature};

        const ALL_RULES: &[Rules] = &[$($rules)*];
        #[allow(long_running_const_eval)]
        const _: () = if let Some(fault) = private::find_unselected(&$legality, ALL_RULES) {
            panic!("{}", fault.text())
        };
        const _: () = assert!($legality.pointer.is($frames.convention.word), "legality and convention differ in their word");

        #[inline(never)]
        fn assign(signature: &Signature<'_>, side: Side, put: &mut dyn FnMut(Place)) -> Placement {
            $frames.convention.assign(signature, side, put)
        }
        #[inline(never)]
        fn place_any(signature: &Signature<'_>, side: Side, places: &mut Buffer<Place>) -> Result<Placement> {
            $frames.convention.place_by(signature, places, |put| assign(signature, side, put))
        }
        Backend {
            word: $frames.convention.word,
            unit_log2: u32::ilog2($unit) as u8,
            integer_registers: $integers as u64,
            roles: RoleTable::new(ROLES),
            register_sets: REGISTER_SETS,
            fits,
            legality: |_| &$legality,
            rules: ALL_RULES,
            marker_row: rows::Marker.first,
            return_row: rows::Return.first,
            widest_float: |target| $legality.widest_float(target.features),
            registers: |_, body| $frames.registers(body, 0),
            place: |_, signature, side, places| {
                let plain = $frames.convention.place_plain(signature, side, places);
                plain.map_or_else(|| place_any(signature, side, places), Ok)
            },
            call,
            is_costly,
            prologue: |e| {
                e.use_relocations(const { $relocations.numbers() });
                $crate::__backend!(@prologue e [$($prologue)?] $frames, assign)
            },
            emit,
            copy,
            load,
            store,
            constant,
            jump: MachineInst::new(rows::$jump.first, []),
            invert: $invert,
            reaches,
            branch,
            pad: |e, bytes| (0..bytes.div_euclid($unit)).try_for_each(|_| nop(e)),
            extras: Extras { relocations: $relocations.numbers(), ..Extras::NONE },
        }
    }};
    (@prologue $e:ident [$own:path] $($rest:tt)*) => { $own($e) };
    (@prologue $e:ident [] $frames:path, $assign:ident) => {
        $frames.prologue($e, |e| $assign(&e.func.own_signature(), $crate::authoring::backend::Side::Params, &mut drop))
    };
}
