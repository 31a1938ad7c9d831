/** What drivers ask in order to describe tables. */
package dev.tailrace.sandbox.odbc;
