//! The length of any instruction, whether or not a row has it, so that a disassembler can skip it whole.

/// What follows each opcode of the first two maps, in lines of 16 as the manuals draw them.
///
/// | Letter | What follows |
/// |---|---|
/// | `.` | Nothing, or the opcode is not in use. |
/// | `b`, `w`, `e`, `d` | An immediate of 1, 2, 3 or 4 bytes. |
/// | `z`, `v` | An immediate of the operand's size: at most 4 bytes, or up to 8. |
/// | `a`, `f` | An address; one with a segment, which only 32-bit mode has. |
/// | `m`, `B`, `Z`, `D` | ModRM, alone or with such an immediate. |
/// | `t`, `T` | ModRM, and for `test` an immediate as with `b` or `z`. |
/// | `r` | ModRM that names registers, whatever its mode. |
/// | `p` | The opcode is a prefix. |
#[rustfmt::skip]
static MAPS: [[&[u8; 16]; 16]; 2] = [
    [
        b"mmmmbz..mmmmbz..", b"mmmmbz..mmmmbz..", b"mmmmbzp.mmmmbzp.", b"mmmmbzp.mmmmbzp.",
        b"pppppppppppppppp", b"................", b"...mppppzZbB....", b"bbbbbbbbbbbbbbbb",
        b"BZ.Bmmmmmmmmmmmm", b"................", b"aaaa....bz......", b"bbbbbbbbvvvvvvvv",
        b"BBw...BZe.w..b..", b"mmmm....mmmmmmmm", b"bbbbbbbbdd.b....", b"p.pp..tT......mm",
    ],
    [
        b"mmmm.........m.B", b"mmmmmmmmmmmmmmmm", b"rrrr....mmmmmmmm", b"................",
        b"mmmmmmmmmmmmmmmm", b"mmmmmmmmmmmmmmmm", b"mmmmmmmmmmmmmmmm", b"BBBBmmm.mmmmmmmm",
        b"dddddddddddddddd", b"mmmmmmmmmmmmmmmm", b"...mBmmm...mBmmm", b"mmmmmmmmmmBmmmmm",
        b"mmBmBBBm........", b"mmmmmmmmmmmmmmmm", b"mmmmmmmmmmmmmmmm", b"mmmmmmmmmmmmmmmm",
    ],
];

const LONGEST: usize = 15;

/// The letter for an opcode. Maps 2 to 7 are those of `0F 38`, `0F 3A`, VEX and EVEX, and 8 to 10 are XOP's.
fn shape(map: u8, opcode: u8) -> u8 {
    match (map, opcode) {
        (0 | 1, _) => MAPS[usize::from(map)][usize::from(opcode >> 4)][usize::from(opcode & 15)],
        (3 | 8, _) | (4, 0x24 | 0x2c) => b'B',
        (4, 0x69 | 0x6b | 0x80..=0x83 | 0xc0 | 0xc1 | 0xf6 | 0xf7) => shape(0, opcode),
        (7 | 10, _) => b'D',
        _ => b'm',
    }
}

/// The length of the instruction that starts `bytes`. It is more than theirs if they end too soon.
/// `LONG` says whether the mode has 64 bits, and not 32.
pub fn length<const LONG: bool>(bytes: &[u8]) -> usize {
    let is_prefix = |&&byte: &&u8| shape(0, byte) == b'p' && (LONG || byte >> 4 != 4);
    let start = bytes.iter().take(LONGEST - 1).take_while(is_prefix).count();
    let (prefixes, byte) = (&bytes[..start], |at: usize| bytes.get(at).copied().unwrap_or(0));
    let mut is_wide = matches!(prefixes.last(), Some(0x48..=0x4f));
    let mut is_half = prefixes.contains(&0x66);
    let (map, escape) = match (byte(start), byte(start + 1)) {
        (0x0f, 0x38) => (2, 2),
        (0x0f, 0x3a) => (3, 2),
        (0x0f, _) => (1, 1),
        (0x62 | 0xc4 | 0xc5, ..0xc0) | (0xd5, _) if !LONG => (0, 0),
        (0xc5, _) => (1, 2),
        (0xc4, next) => (next & 31, 3),
        (0x8f, next) if next & 31 >= 8 => (next & 31, 3),
        (0x62, next) => {
            (is_wide, is_half) = (byte(start + 2) & 0x80 != 0, byte(start + 2) & 3 == 1);
            (next & 7, 4)
        }
        // REX2.
        (0xd5, next) => {
            is_wide = next & 8 != 0;
            (next >> 7, 2)
        }
        _ => (0, 0),
    };
    let at = start + escape + 1;
    let (opcode, modrm, sized) = (byte(at - 1), byte(at), if is_half && !is_wide { 2 } else { 4 });
    let (letter, is_test) = (shape(map, opcode), modrm >> 3 & 7 < 2);
    let letter = match opcode {
        _ if LONG || escape != 0 => letter,
        0x62 | 0xc4 | 0xc5 => b'm',
        0x82 => b'B',
        0x9a | 0xea => b'f',
        0xd4 | 0xd5 => b'b',
        0xe8 | 0xe9 => b'z',
        _ => letter,
    };
    let has_short_address = prefixes.contains(&0x67);
    let immediate = match letter {
        // `extrq` and `insertq` have two.
        _ if (escape, opcode) == (1, 0x78) && (is_half || prefixes.contains(&0xf2)) => 2,
        b'b' | b'B' => 1,
        b'w' => 2,
        b'e' => 3,
        b'd' | b'D' => 4,
        b'v' if is_wide => 8,
        b'z' | b'Z' | b'v' => sized,
        b'f' => sized + 2,
        b'a' => (if LONG { 8 } else { 4 }) >> u8::from(has_short_address),
        b't' if is_test => 1,
        b'T' if is_test => sized,
        _ => 0,
    };
    let has_sib = modrm & 7 == 4;
    let address = match modrm >> 6 {
        _ if !b"mBZDtT".contains(&letter) => usize::from(letter == b'r'),
        3 => 1,
        mode if !LONG && has_short_address => 1 + if modrm & 0xc7 == 6 { 2 } else { usize::from(mode) },
        0 if (if has_sib { byte(at + 1) } else { modrm }) & 7 == 5 => 5 + usize::from(has_sib),
        mode => 1 + usize::from(has_sib) + usize::from(mode * mode),
    };
    (at + address + immediate).min(LONGEST)
}
