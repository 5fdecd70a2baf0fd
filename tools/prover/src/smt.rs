//! Terms as SMT-LIB text. Each term's name is its number, so no name of the user's reaches the solver.
//!
//! Solvers are slow to see that two multipliers or float units with equal inputs agree. So each such operation is a
//! variable, with lemmas that say just that, and only an *exact* query also says what the variable is. What is
//! impossible without that is impossible with it.

use crate::float::Format;
use crate::term::{Float, Op, Term};
use std::fmt::Write;

/// The most operations of one kind between which lemmas are stated. Memory needs all of its own.
const MOST_RELATED: usize = 48;

pub struct Query {
    pub text: String,
    /// Whether it leaves out what some operation does.
    pub is_abstract: bool,
    pub has_floats: bool,
}

fn is_hard(op: Op) -> bool {
    matches!(op, Op::Mul | Op::Div | Op::Float(_))
}

/// That two uses of one operation agree if their operands do, as far as they can be compared.
pub fn lemma<'t>(a: Term<'t>, b: Term<'t>) -> Option<Term<'t>> {
    let (mut ours, theirs) = (a.args(), b.args());
    let (narrow, wide) = (ours[0].width.min(theirs[0].width), ours[0].width.max(theirs[0].width));
    let width = match a.op {
        // The low bits of a product come of the low bits of its factors.
        Op::Mul => narrow,
        Op::Div => wide,
        Op::Float(Float::FromUnsigned) if a.width == b.width => wide,
        _ if a.width == b.width && narrow == wide => wide,
        _ => return None,
    };
    let agree =
        |ours: &[Term<'t>]| !a.terms.any(ours.iter().zip(&theirs).map(|(x, y)| !x.zext(width).equals(y.zext(width))));
    let mut same = agree(&ours);
    if matches!(a.op, Op::Mul | Op::Float(Float::Add | Float::Mul | Float::Fma)) {
        ours.swap(0, 1);
        same = same | agree(&ours);
    }
    let width = if matches!(a.op, Op::Mul | Op::Div) { width } else { a.width };
    (!same.is_zero()).then(|| !same | a.zext(width).equals(b.zext(width)))
}

/// What is plain about one product or quotient.
pub fn bounds(term: Term<'_>) -> Option<Term<'_>> {
    let [a, b] = matches!(term.op, Op::Mul | Op::Div).then(|| [term.arg(0), term.arg(1)])?;
    let by_one = !b.equals(b.like(1)) | term.equals(a);
    Some(if term.op == Op::Div { by_one & !a.ult(term) } else { by_one })
}

/// All that some terms are made of, each after its operands.
fn used<'t>(truths: &[Term<'t>], watched: &[Term<'t>]) -> Vec<Term<'t>> {
    let reached = truths[0].terms.reached(truths.iter().chain(watched).map(|term| term.id));
    (0..).zip(reached).filter(|it| it.1).map(|it| truths[0].terms.get(it.0)).collect()
}

/// The variables and bytes of memory that the products, quotients and float operations within a term depend on.
pub fn hard_inputs(goal: Term<'_>) -> Vec<Term<'_>> {
    let hard: Vec<_> = used(&[goal], &[]).into_iter().filter(|term| is_hard(term.op)).collect();
    let all = if hard.is_empty() { hard } else { used(&hard, &[]) };
    all.into_iter().filter(|term| matches!(term.op, Op::Variable(_) | Op::Byte)).collect()
}

/// Asserts a truth value. The constants `w0`, `w1` and so on are the watched terms.
pub fn query<'t>(goal: Term<'t>, watched: &[Term<'t>], is_exact: bool) -> Query {
    let (mut truths, mut opaque) = (vec![goal], used(&[goal], watched));
    opaque.retain(|term| term.op == Op::Byte || is_hard(term.op));
    for (at, &term) in opaque.iter().enumerate() {
        let most = if term.op == Op::Byte { usize::MAX } else { MOST_RELATED };
        let earlier = opaque[..at].iter().filter(|other| other.op == term.op).take(most);
        let may_meet = |other: &&Term<'t>| term.op != Op::Byte || term.arg(0).split().0 != other.arg(0).split().0;
        truths.extend(bounds(term));
        truths.extend(earlier.filter(may_meet).filter_map(|&other| lemma(term, other)));
    }
    without_lemmas(&truths, watched, is_exact)
}

pub fn without_lemmas<'t>(truths: &[Term<'t>], watched: &[Term<'t>], is_exact: bool) -> Query {
    let all = used(truths, watched);
    let (mut text, mut body, mut claims, mut depth) = (String::new(), String::new(), String::new(), 0);
    for &term in &all {
        match term.op {
            Op::Const(_) => {}
            Op::Variable(_) | Op::Byte | Op::Float(_) | Op::Mul | Op::Div
                if !is_exact || !matches!(term.op, Op::Mul | Op::Div) =>
            {
                _ = writeln!(text, "(declare-const {} (_ BitVec {}))", name(term), term.width);
                if let (Op::Float(operation), true) = (term.op, is_exact) {
                    _ = write!(claims, " (= {} {})", as_float(term), float(operation, term));
                }
            }
            _ => {
                _ = writeln!(body, "(let (({} {}))", name(term), expression(term));
                depth += 1;
            }
        }
    }
    for (at, &term) in watched.iter().enumerate() {
        _ = writeln!(text, "(declare-const w{at} (_ BitVec {}))", term.width);
        _ = write!(claims, " (= w{at} {})", name(term));
    }
    truths.iter().for_each(|&truth| _ = write!(claims, " (= {} #b1)", name(truth)));
    _ = writeln!(text, "(assert {body}(and true{claims}){})", ")".repeat(depth));
    Query {
        text,
        is_abstract: !is_exact && all.iter().any(|term| is_hard(term.op)),
        has_floats: is_exact && all.iter().any(|term| matches!(term.op, Op::Float(_))),
    }
}

fn name(term: Term<'_>) -> String {
    term.constant().map_or_else(|| format!("t{}", term.id), |number| format!("(_ bv{number} {})", term.width))
}

fn expression(term: Term<'_>) -> String {
    let mut args: Vec<String> = term.args().into_iter().map(name).collect();
    let head = match term.op {
        Op::Extract(from) => &format!("(_ extract {} {from})", from + term.width - 1),
        Op::SExt => &format!("(_ sign_extend {})", term.width - term.arg(0).width),
        Op::Eq => return format!("(ite (= {}) #b1 #b0)", args.join(" ")),
        Op::Ult => return format!("(ite (bvult {}) #b1 #b0)", args.join(" ")),
        Op::Ite => return format!("(ite (= {} #b1) {} {})", args[0], args[1], args[2]),
        Op::Div => return format!("(ite (= {1} (_ bv0 {2})) {1} (bvudiv {0} {1}))", args[0], args[1], term.width),
        Op::Concat => (args.reverse(), "concat").1,
        op => &format!("bv{op:?}").to_lowercase(),
    };
    format!("({head} {})", args.join(" "))
}

fn conversion(width: u32, from: &str) -> String {
    let Format { exponent, fraction } = Format::of(width);
    format!("(_ {from} {exponent} {})", fraction + 1)
}

fn as_float(term: Term<'_>) -> String {
    format!("({} {})", conversion(term.width, "to_fp"), name(term))
}

fn float(operation: Float, term: Term<'_>) -> String {
    let arg = |index| as_float(term.arg(index));
    match operation {
        Float::Add => format!("(fp.add RNE {} {})", arg(0), arg(1)),
        Float::Mul => format!("(fp.mul RNE {} {})", arg(0), arg(1)),
        Float::Div => format!("(fp.div RNE {} {})", arg(0), arg(1)),
        Float::Fma => {
            let first = format!("(ite (= {} #b1) (fp.neg {1}) {1})", name(term.arg(3)), arg(0));
            format!("(fp.fma RNE {first} {} {})", arg(1), arg(2))
        }
        Float::Sqrt => format!("(fp.sqrt RNE {})", arg(0)),
        Float::Round(mode) => format!("(fp.roundToIntegral {mode} {})", arg(0)),
        Float::Convert => format!("({} RNE {})", conversion(term.width, "to_fp"), arg(0)),
        Float::FromUnsigned => format!("({} RNE {})", conversion(term.width, "to_fp_unsigned"), name(term.arg(0))),
    }
}
