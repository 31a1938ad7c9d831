/** A small stand-in for SQL Server with Change Data Capture, for the demo, tests and benchmarks. */
package dev.tailrace.sandbox;
