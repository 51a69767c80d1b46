//! Queues that keep only their latest items.

use std::collections::VecDeque;

/// Adds an item, and drops the oldest if there would be more than `limit`.
pub fn push_within<T>(queue: &mut VecDeque<T>, item: T, limit: usize) {
    if queue.len() == limit {
        queue.pop_front();
    }
    queue.push_back(item);
}
