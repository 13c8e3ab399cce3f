//! The `wengu` command.

use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use wengu_server::Config;

fn main() -> ExitCode {
    let config = Config::parse();
    let runtime = tokio::runtime::Runtime::new().expect("the system can start threads");
    let outcome = runtime.block_on(wengu_server::run(config));
    // Dropping the tasks stops llama-server. A model being converted is not worth waiting for.
    runtime.shutdown_timeout(Duration::from_secs(3));
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("wengu: {error:#}");
            ExitCode::FAILURE
        }
    }
}
