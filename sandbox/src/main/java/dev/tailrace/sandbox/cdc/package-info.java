/**
 * Change Data Capture. Writes to tracked tables are journalled with their transaction, enter the {@code Log} when it
 * commits, and reach the change tables later, when the {@code Scanner} gets to them.
 */
package dev.tailrace.sandbox.cdc;
