//! Measures whole processes.

use std::ffi::{OsStr, OsString};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, io};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use wait4::Wait4;

const MOST_RUNS: usize = 15;
const ENOUGH_SECONDS: f64 = 0.3;

#[derive(Clone, Copy, ValueEnum)]
pub enum Clock {
    /// From its start to its end
    Wall,
    /// That of all its threads and children, which a busy machine disturbs less
    Cpu,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub megabytes: f64,
}

/// A command, with the exit codes by which it says that it did its work.
pub struct Job {
    command: Command,
    codes: &'static [i32],
}

impl Job {
    /// Settings in the environment are not passed on.
    pub fn new(mut command: Command, codes: &'static [i32]) -> Self {
        let prefixes = ["MURO_", "RAYON_", "RUST_TEST_", "NEXTEST_"];
        for (key, _) in env::vars_os() {
            if prefixes.iter().any(|prefix| key.to_string_lossy().starts_with(prefix)) {
                command.env_remove(key);
            }
        }
        Self { command, codes }
    }

    pub fn args(mut self, arguments: &[&str]) -> Self {
        self.command.args(arguments);
        self
    }

    pub fn env(mut self, key: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(key, value);
        self
    }

    /// Runs it unmeasured, for its standard output.
    pub fn output(mut self) -> Result<String> {
        let output = self.command.output().with_context(|| format!("{:?}", self.command))?;
        self.accept(output.status.code())
            .with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
        Ok(String::from_utf8(output.stdout)?)
    }

    /// The cost of its median run.
    pub fn cost(&self, clock: Clock) -> Result<Cost> {
        median(|| self.once(clock), |cost| cost.seconds)
    }

    /// A process's peak memory starts at its parent's, so a new, small process is the parent.
    pub fn once(&self, clock: Clock) -> Result<Cost> {
        let mut watcher = Command::new(env::current_exe()?);
        watcher.arg("--watch").arg(self.command.get_program()).args(self.command.get_args());
        if let Some(folder) = self.command.get_current_dir() {
            watcher.current_dir(folder);
        }
        for (key, value) in self.command.get_envs() {
            match value {
                Some(value) => watcher.env(key, value),
                None => watcher.env_remove(key),
            };
        }
        let answer = watcher.stderr(Stdio::inherit()).output()?.stdout;
        let (code, wall, cpu, bytes): Reading = serde_json::from_slice(&answer)
            .with_context(|| format!("could not time {:?}", self.command))?;
        self.accept(code)?;
        let seconds = match clock {
            Clock::Wall => wall,
            Clock::Cpu => cpu,
        };
        Ok(Cost { seconds, megabytes: bytes as f64 / 1e6 })
    }

    fn accept(&self, code: Option<i32>) -> Result<()> {
        let is_expected = code.is_some_and(|code| self.codes.contains(&code));
        ensure!(is_expected, "the exit code is {code:?} for {:?}", self.command);
        Ok(())
    }
}

/// The exit code, wall and processor seconds, and peak bytes.
type Reading = (Option<i32>, f64, f64, u64);

/// Runs a command with its output thrown away, and prints a [`Reading`].
pub fn watch(program: &OsStr, arguments: &[OsString]) -> Result<()> {
    let mut command = Command::new(program);
    command.args(arguments).stdout(Stdio::null()).stderr(Stdio::null());
    let start = Instant::now();
    let ended = command.spawn()?.wait4()?;
    let (wall, used) = (start.elapsed(), ended.rusage);
    let cpu = used.utime + used.stime;
    let reading: Reading =
        (ended.status.code(), wall.as_secs_f64(), cpu.as_secs_f64(), used.maxrss);
    Ok(serde_json::to_writer(io::stdout(), &reading)?)
}

/// Repeats a measurement while that is cheap, and gives the middle one.
pub fn median<T>(mut measure: impl FnMut() -> Result<T>, seconds: fn(&T) -> f64) -> Result<T> {
    let (start, mut runs) = (Instant::now(), vec![measure()?]);
    while runs.len() < MOST_RUNS && start.elapsed().as_secs_f64() < ENOUGH_SECONDS {
        runs.push(measure()?);
    }
    runs.sort_by(|a, b| seconds(a).total_cmp(&seconds(b)));
    Ok(runs.swap_remove(runs.len() / 2))
}
