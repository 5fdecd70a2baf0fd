//! The solver, Z3, as a process that answers one query after another. One that overruns its time is killed.

use crate::smt::{self, Query};
use crate::term::{Term, Terms};
use crate::{Reason, Result};
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

/// The most megabytes that the solver may take.
const MEMORY: u32 = 2000;

/// How often a solver that is at work is asked for its CPU time.
const POLL: Duration = Duration::from_millis(20);
/// A solver that hangs uses no CPU time, so a second of waiting counts as this share of one.
const WAITING: u32 = 30;

/// Most queries are so easy that preparing them, as `qfbv` does, takes longer than solving them.
const BITS: &str =
    "(or-else (then simplify solve-eqs bit-blast (using-params sat :max_conflicts 1500) fail-if-undecided) qfbv)";

struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<String>,
}

impl Process {
    /// Its CPU time so far, where the system tells that as Linux does: in hundredths of a second.
    fn cpu_time(&self) -> Option<Duration> {
        let status = std::fs::read_to_string(format!("/proc/{}/stat", self.child.id())).ok()?;
        let user_and_system = status.rsplit_once(") ")?.1.split(' ').skip(11).take(2);
        user_and_system.map(|ticks| Some(Duration::from_millis(10) * ticks.parse().ok()?)).sum()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub struct Solver {
    program: PathBuf,
    process: Option<Process>,
    /// The CPU time that is left for the proof at hand.
    pub time_left: Duration,
}

/// The value of each watched term, as bytes from the lowest.
pub type Model = Vec<Vec<u8>>;

/// The low 64 bits of such a value.
pub fn number(bytes: &[u8]) -> u64 {
    bytes.iter().take(8).rfold(0, |number, &byte| number << 8 | u64::from(byte))
}

impl Solver {
    pub fn new(program: PathBuf) -> io::Result<Solver> {
        let mut solver = Solver { program, process: None, time_left: Duration::from_secs(10) };
        let terms = Terms::default();
        let problem = match solver.ask(&smt::query(terms.truth(false), &[], true), 0) {
            Ok(None) => return Ok(solver),
            Ok(Some(_)) => "it gives a wrong answer".into(),
            Err(reason) => reason.to_string(),
        };
        let program = solver.program.display();
        Err(io::Error::other(format!("cannot run `{program}`: {problem}; proofs need Z3, which is Debian's `z3`")))
    }

    fn start(&self) -> io::Result<Process> {
        let mut command = Command::new(&self.program);
        command.args(["-in", &format!("-memory:{MEMORY}")]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (mut to, from) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let ((input, texts), (lines, output)) = (channel::<String>(), channel());
        let process = Process { child, input, output };
        // A pipe may block either way, and the timeout must hold all the same.
        std::thread::Builder::new().spawn(move || texts.iter().try_for_each(|text| to.write_all(text.as_bytes())))?;
        std::thread::Builder::new()
            .spawn(move || BufReader::new(from).lines().map_while(io::Result::ok).try_for_each(|it| lines.send(it)))?;
        Ok(process)
    }

    /// All that it prints for some commands.
    fn exchange(&mut self, process: &Process, commands: &str) -> Result<String> {
        let (start, before, allowed) = (Instant::now(), process.cpu_time(), self.time_left);
        let time_left = || {
            let used = process.cpu_time().zip(before).map(|(now, before)| now.saturating_sub(before));
            allowed.saturating_sub(used.map_or(start.elapsed(), |used| used.max(start.elapsed() / WAITING)))
        };
        _ = process.input.send(format!("{commands}(echo \"end\")\n"));
        let mut answer = String::new();
        while !self.time_left.is_zero() {
            match process.output.recv_timeout(POLL) {
                Ok(line) if line == "end" => {
                    self.time_left = time_left();
                    return Ok(answer);
                }
                Ok(line) => answer += &line,
                Err(RecvTimeoutError::Timeout) => self.time_left = time_left(),
                Err(_) => return Err(Reason::Solver("it stopped".into())),
            }
        }
        Err(Reason::Timeout)
    }

    pub fn ask(&mut self, query: &Query, watched: usize) -> Result<Option<Model>> {
        let process = self.process.take().map_or_else(|| self.start(), Ok);
        let process = process.map_err(|error| Reason::Solver(error.to_string()))?;
        let tactic = if query.has_floats { "qffpbv" } else { BITS };
        let model = match &*self.exchange(&process, &format!("(push)\n{}(check-sat-using {tactic})\n", query.text))? {
            "unsat" => None,
            "sat" if watched == 0 => Some(Vec::new()),
            "sat" => {
                let names: String = (0..watched).map(|at| format!(" w{at}")).collect();
                let answer = self.exchange(&process, &format!("(get-value ({names}))\n"))?;
                let model: Option<Model> = answer.split('#').skip(1).map(literal).collect();
                Some(model.filter(|model| model.len() == watched).ok_or(Reason::Solver(answer))?)
            }
            answer => return Err(Reason::Solver(format!("it answers `{answer:.200}`"))),
        };
        _ = process.input.send("(pop)\n".into());
        self.process = Some(process);
        Ok(model)
    }

    /// Whether a truth value can hold.
    pub fn is_possible(&mut self, goal: Term<'_>) -> Result<bool> {
        if let Some(known) = goal.constant() {
            return Ok(known != 0);
        }
        let first = smt::query(goal, &[], false);
        Ok(self.ask(&first, 0)?.is_some() && (!first.is_abstract || self.example(goal, &[])?.is_some()))
    }

    /// The values of some terms where a truth value holds, if it can.
    pub fn example<'t>(&mut self, goal: Term<'t>, watched: &[Term<'t>]) -> Result<Option<Model>> {
        // A solver is slow to find inputs for a divider, though nearly any would do. So a few are tried first.
        let inputs = smt::hard_inputs(goal);
        for seed in [-3, 0x1234_5678_9abc_def1_0fed_cba9_8765_4321_i128].into_iter().filter(|_| !inputs.is_empty()) {
            let pins =
                (1..).zip(&inputs).map(|(at, input)| input.equals(input.like(seed.wrapping_mul(at * at + 1) / 3)));
            let pinned = pins.fold(goal, |goal, pin| goal & pin);
            if let Some(model) = self.ask(&smt::query(pinned, watched, true), watched.len())? {
                return Ok(Some(model));
            }
        }
        self.ask(&smt::query(goal, watched, true), watched.len())
    }

    /// A value that a term may have where a truth value holds. With none, that is impossible.
    pub fn guess<'t>(&mut self, goal: Term<'t>, term: Term<'t>) -> Result<Option<u64>> {
        Ok(self.ask(&smt::query(goal, &[term], false), 1)?.map(|model| number(&model[0])))
    }
}

/// The bytes of a literal that has lost its `#`.
fn literal(text: &str) -> Option<Vec<u8>> {
    let (radix, each) = if text.starts_with('x') { (16, 2) } else { (2, 8) };
    let digits = text.get(1..text.find(')')?)?.as_bytes();
    digits.rchunks(each).map(|byte| u8::from_str_radix(str::from_utf8(byte).ok()?, radix).ok()).collect()
}
