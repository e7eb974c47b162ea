//! Carries messages between the worker's script and this module's memory.

// Rust counts `no_mangle` exports and `extern` imports as unsafe code.
#![allow(unsafe_code)]

use std::cell::RefCell;

use bestpath_base::memory;
use serde_json::json;

use crate::fault::Fault;
use crate::{Reply, Session};

thread_local! {
    static REQUEST: RefCell<Vec<u8>> = RefCell::default();
    static SESSION: RefCell<Session> = RefCell::default();
}

#[link(wasm_import_module = "bestpath")]
unsafe extern "C" {
    /// The script copies both parts before it returns.
    safe fn post(is_last: bool, json: *const u8, json_length: usize, bytes: *const u8, length: usize);
}

/// Allocates a buffer for the script to write a request into. Returns null if memory has run out.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    let Ok(buffer) = memory::zeroed(length) else { return std::ptr::null_mut() };
    REQUEST.set(buffer);
    REQUEST.with_borrow_mut(Vec::as_mut_ptr)
}

/// Answers the request in that buffer, whose first `json_length` bytes are JSON.
#[unsafe(no_mangle)]
extern "C" fn call(json_length: usize) {
    let request = REQUEST.take();
    let (json, bytes) = request.split_at(json_length);
    let reply = SESSION.with_borrow_mut(|session| session.answer(json, bytes));
    send(true, &reply.unwrap_or_else(|error| (json!({"fault": Fault::of(error)}), Vec::new())));
}

pub fn send(is_last: bool, (json, bytes): &Reply) {
    let json = json.to_string();
    post(is_last, json.as_ptr(), json.len(), bytes.as_ptr(), bytes.len());
}
