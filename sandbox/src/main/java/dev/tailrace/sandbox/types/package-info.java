/** SQL Server's types: their conversions, their order and their sizes. */
package dev.tailrace.sandbox.types;
