/**
 * Judges what a subscriber saw against what a workload wrote. It knows nothing of the service, the wire or SQL Server,
 * so the simulation and the tests of real processes share it. An LSN is text that sorts as the LSN does.
 */
package dev.tailrace.testing;
