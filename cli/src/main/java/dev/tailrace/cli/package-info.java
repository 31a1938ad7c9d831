/** The {@code tailrace} command. */
package dev.tailrace.cli;
