//! wengu-server
