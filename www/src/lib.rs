//! wengu-app
