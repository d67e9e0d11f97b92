//! `planewright bootstrap` against a real API server.
