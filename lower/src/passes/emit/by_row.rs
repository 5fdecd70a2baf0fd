//! Gives the commonest rows their own copies of a target's encoding function, each shrunk to what its row needs.

/// Declares `fn name(emitter, row, arguments..)`. It calls `own::<ROW>(emitter, arguments..)` for the listed rows, and
/// `any(emitter, row, arguments..)` for the others, or for all without the `speed` feature.
///
/// A family is listed with its sizes in brackets, or `_` if it has none. A second list is of its memory form.
#[allow(unused_macros)]
macro_rules! by_row {
    (
        $vis:vis fn $name:ident($($argument:ident: $ty:ty),*) = $own:ident or $any:ident;
        $($family:ident [$($size:tt)*] $([$($in_memory:tt)*])?)*
    ) => {
        #[cfg_attr(feature = "speed", inline(always))]
        $vis fn $name(e: &mut Emitter<'_>, row: u16, $($argument: $ty),*) -> Result<()> {
            #[cfg(feature = "speed")]
            {
                type Function = fn(&mut Emitter<'_>, u16, $($ty),*) -> Result<()>;
                fn own<const ROW: u16>(e: &mut Emitter<'_>, _: u16, $($argument: $ty),*) -> Result<()> {
                    $own::<ROW>(e, $($argument),*)
                }
                const LIST: &[(u16, Function)] = &[$(
                    $(by_row!(@entry own, rows::$family, $size),)*
                    $($(by_row!(@entry own, rows::$family.memory.unwrap(), $in_memory),)*)?
                )*];
                static TABLE: $crate::passes::emit::ByRow<Function, ROW_COUNT> = $crate::passes::emit::ByRow::new($any, LIST);
                TABLE.get(row)(e, row, $($argument),*)
            }
            #[cfg(not(feature = "speed"))]
            $any(e, row, $($argument),*)
        }
    };
    (@entry $own:ident, $family:expr, _) => { ($family.first, $own::<{ $family.first }>) };
    (@entry $own:ident, $family:expr, $size:ident) => { ($family.at($size), $own::<{ $family.at($size) }>) };
}

#[allow(unused_imports)]
pub(crate) use by_row;

/// A function for each row. Rows have only a byte, as a pointer would need relocating at start-up.
#[cfg(feature = "speed")]
#[allow(dead_code)]
pub(crate) struct ByRow<F, const ROWS: usize> {
    places: [u8; ROWS],
    functions: [F; 128],
}

#[cfg(feature = "speed")]
#[allow(dead_code)]
impl<F: Copy, const ROWS: usize> ByRow<F, ROWS> {
    pub const fn new(any: F, list: &[(u16, F)]) -> Self {
        let (mut this, mut at) = (ByRow { places: [0; _], functions: [any; _] }, 0);
        while at < list.len() {
            let (row, function) = list[at];
            at += 1;
            (this.places[row as usize], this.functions[at]) = (at as u8, function);
        }
        this
    }

    #[inline(always)]
    pub fn get(&self, row: u16) -> F {
        self.functions[self.places.get(usize::from(row)).map_or(0, |&place| usize::from(place) % 128)]
    }
}
