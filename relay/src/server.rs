//! The listening socket, and the connections that it accepts.

use std::time::Duration;

use anyhow::Context;
use axum::Router;
use axum::extract::ConnectInfo;
use axum::http::Request;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpSocket};
use tokio_io_timeout::TimeoutWriter;

use crate::config::Config;
use crate::limits::KIB;

/// The most that a connection reads ahead, and so the limit on a request's headers.
const BUFFER_BYTES: usize = 64 * KIB;

pub async fn listen(config: &Config) -> anyhow::Result<TcpListener> {
    // Each student holds a few connections, and a process usually starts with room for only 256 or 1,024.
    if let Err(error) = rlimit::increase_nofile_limit(1 << 16) {
        log!("The limit on open connections could not be raised: {error}");
    }
    let (host, port) = (config.host, config.port);
    let socket = if host.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    // The backlog has room for a whole class connecting in the same instant.
    socket.bind((host, port).into()).and_then(|()| socket.listen(2048)).with_context(|| {
        format!("cannot listen on port {port} of {host} (choose another with --port or --host)")
    })
}

/// Hangs up on a peer that takes longer than `stall` to send its headers, or to take any of an answer.
pub async fn serve(mut listener: TcpListener, routes: Router, stall: Duration) {
    return_freed_memory();
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(stall).max_buf_size(BUFFER_BYTES);
    loop {
        let (socket, peer) = Listener::accept(&mut listener).await;
        // Nagle's algorithm would hold back each small piece of a streamed reply.
        let _ = socket.set_nodelay(true);
        let mut socket = TimeoutWriter::new(socket);
        socket.set_timeout(Some(stall));
        let routes = TowerToHyperService::new(routes.clone());
        let answer = service_fn(move |mut request: Request<_>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            routes.call(request)
        });
        tokio::spawn(http.serve_connection(TokioIo::new(Box::pin(socket)), answer));
    }
}

/// Once it has freed one large block, glibc keeps all such blocks for reuse, separately for each thread.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the standard library has no safe way to ask for this")]
fn return_freed_memory() {
    // SAFETY: the call takes two integers, and only sets a threshold of the allocator under its lock.
    unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, 256 * KIB as i32) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn return_freed_memory() {}
