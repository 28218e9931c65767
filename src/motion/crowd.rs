//! Many followers in one call.
