/** Compiles queries and expressions into code that streams rows. */
package dev.tailrace.sandbox.query;
