//! Books that are held to a model's traces, or to Rust code.

use std::fs;

use anyhow::Result;

use crate::site::{self, Site};
use crate::table::{heading, row, time};
use crate::user_crate::{EXAMPLES, UserCrate};

pub fn print(site: &Site) -> Result<()> {
    traces(site)?;
    rust_code(site)
}

fn rust_code(site: &Site) -> Result<()> {
    heading(
        "Rust oracles",
        &[
            "Example",
            "Oracle",
            "Test binary",
            "Without the profile lines",
            "`cargo test`",
            "nextest",
        ],
    );
    let [user, plain] = UserCrate::both(site)?;
    for (name, oracle) in EXAMPLES {
        let cargo = |command| user.cargo(command, name, &[0]);
        let cells = [
            format!("`{oracle}`"),
            site.time(user.test(&user.binary(name)?))?,
            site.time(plain.test(&plain.binary(name)?))?,
            site.time(cargo(&["test"]))?,
            if site.has_nextest() {
                time(cargo(&["nextest", "run"]).once(site.clock)?.seconds)
            } else {
                String::new()
            },
        ];
        row(name, &cells);
    }
    Ok(())
}

fn traces(site: &Site) -> Result<()> {
    heading("Traces", &["Traces", "`--operators classic`", "`report`"]);
    let (example, project) = (site::checkout().join("examples/bank"), site.folder.join("oracles"));
    let traces: Vec<_> = fs::read_dir(example.join("bank.traces"))?.collect::<Result<_, _>>()?;
    for copies in [0, 1, 10] {
        site::clear(&project)?;
        fs::create_dir(project.join("bank.traces"))?;
        fs::copy(example.join("bank.muro"), project.join("bank.muro"))?;
        let settings =
            if copies > 0 { fs::read(example.join("muro-mutants.toml"))? } else { Vec::new() };
        fs::write(project.join("muro-mutants.toml"), settings)?;
        for copy in 0..copies {
            for trace in &traces {
                let name = format!("bank.traces/{copy}-{}", trace.file_name().display());
                fs::copy(trace.path(), project.join(name))?;
            }
        }
        let report = |operators| {
            let arguments = ["report", "--out", "out", "--operators", operators];
            site.time(site.muro_in(&project, &[1]).args(&arguments))
        };
        row(&(copies * traces.len()).to_string(), &[report("classic")?, report("all")?]);
    }
    Ok(())
}
