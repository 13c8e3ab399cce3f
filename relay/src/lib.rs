//! Wengu's relay: it serves the app, keeps the model's key, and holds class and sync data.
//!
//! The relay stores and guards. It does not link the engine, build prompts or analyse anything: all
//! that happens in the browser. A question enters at `routes`, is admitted by `traffic`,
//! `access` and `quota`, and leaves through `provider`. Whatever must last goes to `store`.

#[macro_use]
mod log;

// What the rest stands on.
mod clock;
mod config;
mod error;
mod json;
mod limits;
mod net;
mod secret;
mod server;
mod traffic;

// What the relay holds: its data, its model, and the two together.
mod class;
mod hub;
mod local;
mod provider;
mod state;
mod store;

// Who may ask, how much, and for what.
mod access;
mod quota;
mod routes;

// What an operator runs instead.
mod check;

use std::sync::Arc;

pub use config::Config;
use config::{Command, ProviderKind};
use provider::{Protocol, connect};
#[cfg(fuzzing)]
pub use provider::{fuzz_reply, fuzz_thinking};
#[cfg(fuzzing)]
pub use routes::fuzz_request;
use state::Relay;

/// Does what the command line asks.
pub async fn run(config: Config) -> anyhow::Result<()> {
    match config.command {
        None => serve(config).await,
        Some(Command::Check) => {
            net::choose_cryptography();
            tokio::select! {
                outcome = check::run(Arc::new(config)) => outcome,
                () = stop_signal()? => anyhow::bail!("the check was stopped"),
            }
        }
    }
}

/// Serves until the process is asked to stop.
pub async fn serve(config: Config) -> anyhow::Result<()> {
    net::choose_cryptography();
    let config = Arc::new(config);
    let hub = Arc::new(hub::Hub::new(&config)?);
    let listener = server::listen(&config).await?;
    let address = listener.local_addr()?;
    anyhow::ensure!(
        config.mmproj.is_none() || config.provider == ProviderKind::Local,
        "--mmproj is for the local model. Give it to your own llama-server instead"
    );
    let second_model = connect::transcriber(&config).await?;
    let provider = match config.provider {
        ProviderKind::Local => local::start(&config, &hub).await?,
        ProviderKind::Anthropic => connect::tutor(&config, Protocol::Anthropic).await?,
        ProviderKind::Openai => connect::tutor(&config, Protocol::Openai).await?,
    };
    let store = store::Store::open(&config).await?;
    let access_key = access::establish_key(&config, &store, address).await?;
    let teacher_key = access::chosen_key("WENGU_TEACHER_KEY")?;
    let traffic = traffic::Traffic::default();
    let relay =
        Arc::new(Relay { config, store, provider, second_model, hub, access_key, teacher_key, traffic });
    // The store logs its own failure, which is no reason not to answer questions.
    let _ = quota::storage::recount(&relay.store).await;
    tokio::spawn(quota::storage::keep_counting(relay.clone()));

    let stop = stop_signal()?;
    println!("Wengu is at http://{address}");
    tokio::select! {
        () = server::serve(listener, routes::router(relay.clone()), relay.config.stall) => {}
        () = stop => {}
    }
    relay.store.close().await;
    Ok(())
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
