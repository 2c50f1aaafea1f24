//! `cargo muro completions`

use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::output::{self, Exit};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo muro completions bash > ~/.local/share/bash-completion/completions/cargo-muro
  cargo muro completions zsh > ~/.zfunc/_cargo-muro
  cargo muro completions fish > ~/.config/fish/completions/cargo-muro.fish")]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "cargo-muro", &mut script);
        // For bash, clap_complete spells the hyphen of the name in two ways, and so never finds
        // a subcommand's flags.
        let script = String::from_utf8(script)?.replace("cargo__subcmd__muro", "cargo__muro");
        output::print(script).map(|()| Exit::Fine)
    }
}
