use super::*;

const fn operand(name: &'static str, slot: u8, bits: u8) -> Placed {
    Placed { name: name.as_bytes(), slot, field: Field { bits, ..Field::NONE } }
}

const OFFSET: Placed = Placed { name: b"i", slot: 1, field: Field { bits: 8, shift: 1, signed: true, ..Field::NONE } };
const MINUS_ONE: Placed = Placed { name: b"i", slot: 1, field: Field { bits: 4, codec: 1, ..Field::NONE } };
const D: Placed = operand("d", 0, 4);

struct Bias;

impl Codecs for Bias {
    fn pack(_: u8, slots: &Slots, at: usize) -> u32 {
        slots[at] - 1
    }

    fn unpack(_: u8, slots: &mut Slots, at: usize) -> bool {
        slots[at] += 1;
        true
    }
}

const fn second_size(text: &'static str, operands: &[Placed]) -> Result<Pattern, Error> {
    let (constants, order) = ("tsz=00 sz=10", Order::HighHalfFirst);
    match parse(&Source { text, operands, size: 1, sizes: 2, constants, order, widths: &[16, 32] }) {
        Ok([word]) => Ok(word),
        Err(error) => Err(error),
    }
}

const fn row(text: &'static str, operands: &[Placed]) -> Pattern {
    let Ok(pattern) = second_size(text, operands) else { panic!("bad pattern") };
    pattern
}

static PATTERNS: [Pattern; 8] = [
    row("11110 i[11] 100100 i[15:12] 0 i[10:8] d i[7:0]", &[D, operand("i", 1, 16)]),
    row("1101 d i", &[D, OFFSET]),
    row("1101 1111 i", &[OFFSET]),
    row("0000 sz {00|11} d i", &[D, MINUS_ONE]),
    row("0001 0000 d n", &[D, operand("n", 1, 4)]),
    row("0001 0000 d d alias", &[D]),
    row("0001 0000 d n synonym", &[D, operand("n", 1, 4)]),
    Pattern::NONE,
];
static ENCODER: Encoder<8, { count_layouts(&PATTERNS) }> = Encoder::new(&PATTERNS);
static DECODER: Decoder<8> = Decoder::new(&PATTERNS);

fn decode(bytes: &[u8]) -> Option<(usize, [u32; 2])> {
    DECODER.decode::<Bias, _, _>(&ENCODER, bytes).next().map(|(row, slots)| (row, [slots[0], slots[1]]))
}

#[test]
fn words_are_encoded_and_decoded() {
    let cases: [(usize, [u32; 2], &[u8]); 6] = [
        (0, [3, 0xabcd], &[0x4a, 0xf6, 0xcd, 0x33]),
        (1, [2, -4i32 as u32], &[0xfe, 0xd2]),
        (2, [0, 254], &[0x7f, 0xdf]),
        (3, [1, 16], &[0x1f, 0x0b]),
        (4, [1, 2], &[0x12, 0x10]),
        (5, [7, 0], &[0x77, 0x10]),
    ];
    for (row, [first, second], bytes) in cases {
        let word = ENCODER.encode::<Bias>(row, &[first, second, 0, 0, 0, 0, 0, 0]);
        assert_eq!(&word.bits.to_le_bytes()[..word.bytes as usize], bytes);
        assert_eq!(decode(bytes), Some((row, [first, second])));
        assert_eq!(decode(&bytes[..bytes.len() - 1]), None);
    }
    assert_eq!(decode(&[0x12, 0x10, 0xff, 0xff]), Some((4, [1, 2])));
    assert_eq!(decode(&[0, 0x20]), None);
    assert_eq!(DECODER.overlap(), None);
}

#[test]
fn rows_share_layouts() {
    assert_eq!(count_layouts(&PATTERNS[4..7]), 2);
}

#[test]
fn a_bad_pattern_names_its_fault() {
    let cases = [
        ("0000 d", Problem::Width(8), "0000 d"),
        ("d d d d d d d d 0", Problem::Width(33), "d d d d d d d d 0"),
        ("0000 0000 0000 0000 0000 d", Problem::Width(24), "0000 0000 0000 0000 0000 d"),
        ("0000 0000 0000 e", Problem::Unknown, "e"),
        ("0000 0000 0000 d[4:1]", Problem::Slice, "d[4:1]"),
        ("0000 0000 0000 0 d[3:1]", Problem::Unplaced, "d"),
        ("0000 0000 0000 d[0:3]", Problem::Syntax, "d[0:3]"),
        ("0000 0000 000é d", Problem::Syntax, "0000 0000 000é d"),
        ("0000 0000 0002 d", Problem::Syntax, "2"),
        ("0000 0000 000 {0|1|1} d", Problem::Choices, "{0|1|1}"),
        ("0000 0000 000 d {0|1", Problem::Syntax, "{0|1"),
    ];
    for (text, problem, subject) in cases {
        assert_eq!(second_size(text, &[D]).err(), Some(Error { problem, subject }), "{text}");
    }
}

#[test]
fn rows_overlap_unless_one_holds_the_other() {
    let overlap = |text| Decoder::<3>::new(&[Pattern::NONE, row("0000 0000 1111 d", &[D]), row(text, &[D])]).overlap();
    assert_eq!(overlap("0000 0000 1111 d"), Some(Overlap { rows: [1, 2] }));
    assert_eq!(overlap("0000 0000 d 1111"), Some(Overlap { rows: [1, 2] }));
    assert_eq!(overlap("0000 0000 d 1111 alias"), None);
    assert_eq!(overlap("0000 0000 d d"), None);
    assert_eq!(overlap("0000 0000 1110 d"), None);
}

#[test]
fn a_third_row_may_decide_between_two() {
    let (one, other) = (row("0000 0000 1111 d", &[D]), row("0000 0000 d 1111", &[D]));
    let overlap = |third| Decoder::<3>::new(&[one, other, row(third, &[])]).overlap();
    assert_eq!(overlap("0000 0000 1111 1111"), None);
    assert_eq!(overlap("0000 0000 1111 1110"), Some(Overlap { rows: [0, 1] }));
}

/// The words of two rows of 48 bits, as a decoder takes them.
fn long_rows(texts: [&'static str; 2]) -> [Pattern; 4] {
    let source = Source {
        text: "",
        operands: &[D],
        size: 0,
        sizes: 1,
        constants: "",
        order: Order::HighByteFirst,
        widths: &[48],
    };
    let [[a, b], [c, d]] = texts.map(|text| parse(&Source { text, ..source }).unwrap());
    [a, c, b, d]
}

#[test]
fn overlap_is_judged_on_all_words() {
    let overlap =
        |other| Decoder::<2>::new(&long_rows(["11100011 00000000 00000000 00000000 00000000 0001 d", other])).overlap();
    assert_eq!(overlap("11100011 00000000 00000000 00000000 00000000 0010 d"), None);
    assert_eq!(overlap("11100011 00000000 00000000 00000000 00000000 d 0010"), Some(Overlap { rows: [0, 1] }));
}

#[test]
fn an_operand_has_at_most_32_bits() {
    let error = second_size("i", &[operand("i", 0, 64)]).err();
    assert_eq!(error, Some(Error { problem: Problem::Long, subject: "i" }));
}
