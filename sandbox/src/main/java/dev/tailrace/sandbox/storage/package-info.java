/** Rows, indexes, transactions and locks, on H2's MVStore. */
package dev.tailrace.sandbox.storage;
